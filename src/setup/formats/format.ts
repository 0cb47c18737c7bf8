export type Value = string | number | boolean | readonly string[] | { readonly [key: string]: Value };

/** A config language, edited as text so that comments and layout survive. */
export interface Format {
  /** Undefined for a file with no value in it. Throws a `syntaxFault`. */
  parse(text: string): unknown;
  /** Adds or replaces the value at `path`, creating the tables above it. `text` has parsed. */
  set(text: string, path: readonly string[], value: Value): string;
  /** Takes out the key at `path`, which exists, with all that it holds. */
  remove(text: string, path: readonly string[]): string;
}

/** `cause` must not quote the file, which can hold other servers' keys. */
export function syntaxFault(line: number, cause: string): Error {
  return new Error(`line ${line}: ${cause}`);
}
