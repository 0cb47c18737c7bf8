import { termsOf } from "../../lib/lexical/terms.ts";

/** Longer runs are encoded data, unless they are a sentence in a script without spaces. */
const MAX_IDENTIFIER_LENGTH = 80;
/** Most words recur, so their keys are remembered in a table of 16 MB. A new word takes over its slot. */
const SLOTS = 2 ** 18;
/** One cache line: two hashes that stand for the word, the number of its keys, then the keys. */
const SLOT_SIZE = 16;
const SLOT_HEAD = 3;
const CHECK_PRIME = 0x2c1b3c6d;
const FNV_OFFSET = 0x811c9dc5 | 0;
const FNV_PRIME = 0x01000193;
/** Keys of 30 bits are small integers in every engine, and need no allocation. */
export const KEY_RANGE = 2 ** 30;

const WORD_CHARACTER = Uint8Array.from({ length: 128 }, (_, code) => Number(/\w/.test(String.fromCharCode(code))));
const remembered = new Int32Array(SLOTS * SLOT_SIZE);

/** The index keeps a term as this number, and so needs no dictionary. Among 100,000 terms, 1 in 10,000 shares its key. */
export function keyOf(term: string): number {
  let hash = FNV_OFFSET;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), FNV_PRIME);
  return hash & (KEY_RANGE - 1);
}

/** The same for `parseUrl`, `parse_url` and `PARSE-URL`. */
export function flatten(name: string): string {
  return name.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
}

/** The key that only a definition of this name has, in any case style or spelled just so. */
export function definitionKey(name: string, spelling: "any" | "exact"): number {
  return keyOf(spelling === "any" ? `~${flatten(name)}` : `=${name}`);
}

/** An identifier's parts and its whole, so that `parseUrl` matches `parse_url`. */
export function wordTerms(word: string): string[] {
  const terms = termsOf(word);
  return /[^_][_-]+[^_]/.test(word) ? [...new Set([...terms, ...termsOf(flatten(word))])] : terms;
}

/** The words of a name, without its whole. */
export function nameParts(name: string): string[] {
  return termsOf(name.replace(/([a-z\d])([A-Z])/g, "$1 $2"));
}

/** Visits the key of every term of `text`. This loop is most of indexing, so a known word allocates nothing. */
export function eachKey(text: string, visit: (key: number) => void, from = 0, to = text.length): void {
  let start = from;
  let hash = FNV_OFFSET;
  let check = 0;
  for (let at = from; at <= to; at++) {
    const code = at < to ? text.charCodeAt(at) : 0;
    if (code > 127 || WORD_CHARACTER[code]) {
      hash = Math.imul(hash ^ code, FNV_PRIME);
      check = (Math.imul(check, CHECK_PRIME) + code) | 0;
      continue;
    }
    if (at - start > 1 || (at > start && text.charCodeAt(start) > 127)) {
      const slot = ((hash ^ (hash >>> 15)) & (SLOTS - 1)) * SLOT_SIZE;
      if (remembered[slot] === hash && remembered[slot + 1] === check) {
        const end = slot + SLOT_HEAD + (remembered[slot + 2] ?? 0);
        for (let key = slot + SLOT_HEAD; key < end; key++) visit(remembered[key] ?? 0);
      } else {
        const keys = keysOf(text.slice(start, at));
        if (keys.length <= SLOT_SIZE - SLOT_HEAD) remembered.set([hash, check, keys.length, ...keys], slot);
        for (const key of keys) visit(key);
      }
    }
    start = at + 1;
    hash = FNV_OFFSET;
    check = 0;
  }
}

/** A slice keeps the whole file that it was cut from in memory. This copy does not. */
export function standaloneCopy(slice: string): string {
  return ` ${slice}`.slice(1);
}

function keysOf(word: string): number[] {
  if (word.length <= MAX_IDENTIFIER_LENGTH) return wordTerms(standaloneCopy(word)).map(keyOf);
  return /^\w+$/.test(word) ? [] : termsOf(word).map(keyOf);
}
