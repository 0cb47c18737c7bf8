import { termsOf } from "../lexical/terms.ts";

/** Longer runs are encoded data, unless they are a sentence in a script without spaces. */
const MAX_IDENTIFIER_LENGTH = 80;
/** Most words recur. The limit holds the table to some tens of megabytes. */
const MAX_REMEMBERED = 150_000;
const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
/** Keys of 30 bits are small integers in every engine, and need no allocation. */
const KEY_MASK = 0x3fffffff;

const WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
const remembered = new Map<number, { readonly word: string; readonly keys: readonly number[] }>();

/** The index keeps a term as this number, and so needs no dictionary. Among 100,000 terms, 1 in 10,000 shares its key. */
export function keyOf(term: string): number {
  let hash = FNV_OFFSET;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), FNV_PRIME);
  return hash & KEY_MASK;
}

/** The same for `parseUrl`, `parse_url` and `PARSE-URL`. */
export function flatten(name: string): string {
  return name.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/** The key that only a definition of this name has, in any case style or spelled just so. */
export function definitionKey(name: string, spelling: "any" | "exact"): number {
  return keyOf(spelling === "any" ? `~${flatten(name)}` : `=${name}`);
}

/** An identifier's parts and its whole, so that every case style meets every other. */
export function wordTerms(word: string): string[] {
  const terms = termsOf(word);
  return /[^_][_-]+[^_]/.test(word) ? [...new Set([...terms, ...termsOf(flatten(word))])] : terms;
}

/** Visits the key of every term of `text`. This loop is most of indexing, so a known word allocates nothing. */
export function eachKey(text: string, visit: (key: number) => void): void {
  let start = 0;
  let hash = FNV_OFFSET;
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    if (code > 127 || WORD_CHARACTER[code]) {
      hash = Math.imul(hash ^ code, FNV_PRIME);
      continue;
    }
    if (at - start > 1 || (at > start && text.charCodeAt(start) > 127)) {
      const known = remembered.get(hash & KEY_MASK);
      const same = known?.word.length === at - start && text.startsWith(known.word, start);
      for (const key of same ? known.keys : remember(text.slice(start, at), hash & KEY_MASK)) visit(key);
    }
    start = at + 1;
    hash = FNV_OFFSET;
  }
}

/** A slice keeps the whole file that it was cut from in memory. This copy does not. */
export function detached(slice: string): string {
  return ` ${slice}`.slice(1);
}

function remember(word: string, hash: number): readonly number[] {
  if (word.length > MAX_IDENTIFIER_LENGTH) return /^\w+$/.test(word) ? [] : termsOf(word).map(keyOf);
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const copy = detached(word);
  const keys = wordTerms(copy).map(keyOf);
  remembered.set(hash, { word: copy, keys });
  return keys;
}
