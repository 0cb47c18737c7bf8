export type Value = string | number | boolean | readonly string[] | { readonly [key: string]: Value };

/** A config language, edited as text so that comments and layout survive. */
export interface Format {
  /** Undefined for a file with no value in it. Throws `SyntaxFault`. */
  parse(text: string): unknown;
  /** Adds or replaces the value at `path`, creating the tables above it. `text` has parsed. */
  set(text: string, path: readonly string[], value: Value): string;
}

/** Never quotes the file, which can hold other servers' keys. */
export class SyntaxFault extends Error {
  constructor(line: number, cause: string) {
    super(`line ${line}: ${cause}`);
  }
}

export function nested(path: readonly string[], value: Value): Value {
  return path.reduceRight<Value>((inner, key) => ({ [key]: inner }), value);
}

export function newlineOf(text: string): string {
  return /\r\n|\r|\n/.exec(text)?.[0] ?? "\n";
}

export function splice(text: string, start: number, end: number, content: string): string {
  return text.slice(0, start) + content + text.slice(end);
}

/** What goes between the end of `text` and a new block. */
export function gapAfter(text: string): string {
  if (text.trim() === "") return "";
  return newlineOf(text).repeat(/[\r\n]$/.test(text) ? 1 : 2);
}
