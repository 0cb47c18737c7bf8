// Texts are compared by their letters and digits alone, so quoting, spacing and a diff's marks change nothing.

/** Starts a line that holds a secret alone. No text keeps this sign. */
export const SECRET_MARK = "=";

const NEWLINE = 0x0a;
const BACKSLASH = 0x5c;
const IS_KEPT = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(byte >= 0x80 || /[A-Za-z0-9\n]/.test(String.fromCharCode(byte))),
);
const ESCAPED = new Set(Buffer.from("nrt"));
/** 8 slots for each character sought keep chance hits rare. This many take 4 MiB. */
const MAX_TABLE_BITS = 22;
const STARTS = 1;
const ENDS = 2;

/** One character a byte, so that a Korean syllable weighs as much as three letters. Line breaks stay. */
export function lettersOf(text: Buffer | string): string {
  const bytes = typeof text === "string" ? Buffer.from(text) : text;
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] ?? NEWLINE;
    if (byte === BACKSLASH && ESCAPED.has(bytes[at + 1] ?? 0)) at++;
    else if (IS_KEPT[byte]) kept[length++] = byte;
  }
  return kept.toString("latin1", 0, length);
}

/** Looks for many short strings in one pass over a text. */
export class StringSearch {
  /** Those not found yet. */
  readonly missing: Set<string>;
  /** By its hash, whether a string may start a sought one, or be one. */
  readonly #table: Uint8Array;
  readonly #shift: number;
  readonly #longest: number = 0;

  constructor(strings: Iterable<string>) {
    this.missing = new Set(strings);
    let chars = 1;
    for (const { length } of this.missing) {
      chars += length;
      this.#longest = Math.max(this.#longest, length);
    }
    const bits = Math.min(MAX_TABLE_BITS, Math.ceil(Math.log2(chars)) + 3);
    const table = new Uint8Array(2 ** bits);
    this.#table = table;
    this.#shift = 32 - bits;
    for (const text of this.missing) {
      for (let at = 0, hash = 1; at < text.length; at++) {
        hash = next(hash, text.charCodeAt(at));
        const slot = hash >>> this.#shift;
        table[slot] = (table[slot] ?? 0) | (at === text.length - 1 ? ENDS : STARTS);
      }
    }
  }

  /** The missing strings that `text` holds, which are then missing no more. */
  takeFrom(text: string): string[] {
    const [table, shift, found] = [this.#table, this.#shift, [] as string[]];
    for (let start = 0; start < text.length && this.missing.size > 0; start++) {
      const end = Math.min(text.length, start + this.#longest);
      for (let at = start, hash = 1; at < end; at++) {
        hash = next(hash, text.charCodeAt(at));
        const marks = table[hash >>> shift] ?? 0;
        if (marks & ENDS && this.missing.delete(text.slice(start, at + 1))) found.push(text.slice(start, at + 1));
        if (!(marks & STARTS)) break;
      }
    }
    return found;
  }
}

function next(hash: number, code: number): number {
  return Math.imul(hash ^ (hash >>> 15) ^ code, 0x9e3779b1);
}
