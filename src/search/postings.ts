import { chunksOf } from "./chunks.ts";
import { definitionKey, detached, eachKey, KEY_RANGE } from "./code-terms.ts";

/** A mark is a chunk's number, a flag for "part of a name defined here", and a count that stops at 15. */
const COUNT_MASK = 15;
const DEFINED = 16;
const CHUNK_SHIFT = 5;
/** While sorting, a key and its mark share one double. */
const MARK_RANGE = 2 ** 23;
const CHUNK_FIELDS = 3;
const HEADER_FIELDS = 2;
/** Enough to show what a file is about. */
const MAX_SYMBOLS = 40;

/**
 * One file's index in one array: the number of chunks, the number of terms, each chunk's first line, last line and
 * number of terms, then pairs of key and mark in order. An edit replaces one array, and nothing is ever merged.
 */
export type Postings = Uint32Array;

let scratch = new Float64Array(1 << 14);

export function indexText(text: string, isCode: boolean): { postings: Postings; symbols: string } {
  const lines = text.split("\n");
  const chunks = chunksOf(lines, isCode);
  const head = [chunks.length, 0];
  let used = 0;
  let mark = 0;
  let total = 0;
  const add = (key: number): void => {
    if (used === scratch.length) {
      const larger = new Float64Array(used * 2);
      larger.set(scratch);
      scratch = larger;
    }
    scratch[used++] = key * MARK_RANGE + mark;
  };
  chunks.forEach(({ startLine, endLine, names }, chunk) => {
    const before = used;
    mark = chunk << CHUNK_SHIFT;
    eachKey(lines.slice(startLine - 1, endLine).join("\n"), add);
    head.push(startLine, endLine, used - before);
    total += used - before;
    mark |= DEFINED;
    for (const name of names) {
      eachKey(name, add);
      add(definitionKey(name, "any"));
      add(definitionKey(name, "exact"));
    }
  });
  head[1] = total;
  const symbols = [...new Set(chunks.flatMap(({ names }) => names))].slice(0, MAX_SYMBOLS);
  // Positive doubles sort as their bits do, and integers compare faster.
  new BigUint64Array(scratch.buffer, 0, used).sort();
  return { postings: pack(head, scratch.subarray(0, used)), symbols: detached(symbols.join(" ")) };
}

function pack(head: readonly number[], sorted: Float64Array): Postings {
  const packed = new Uint32Array(head.length + 2 * sorted.length);
  packed.set(head);
  let end = head.length;
  let previous = -1;
  for (const value of sorted) {
    const key = Math.floor(value / MARK_RANGE);
    const mark = value - key * MARK_RANGE;
    const place = value - (mark & DEFINED);
    if (place === previous) {
      const known = packed[end - 1] ?? 0;
      packed[end - 1] = mark & DEFINED ? known | DEFINED : known + Number((known & COUNT_MASK) < COUNT_MASK);
    } else {
      packed[end++] = key;
      packed[end++] = mark + 1;
    }
    previous = place;
  }
  return packed.slice(0, end);
}

export function chunkCount(postings: Postings): number {
  return postings[0] ?? 0;
}

export function termCount(postings: Postings): number {
  return postings[1] ?? 0;
}

export function chunkAt(postings: Postings, chunk: number): { startLine: number; endLine: number; terms: number } {
  const at = HEADER_FIELDS + chunk * CHUNK_FIELDS;
  return { startLine: postings[at] ?? 1, endLine: postings[at + 1] ?? 1, terms: postings[at + 2] ?? 0 };
}

/** Visits each chunk that holds the key. */
export function eachPosting(
  postings: Postings,
  key: number,
  visit: (chunk: number, count: number, defined: boolean) => void,
): void {
  const first = HEADER_FIELDS + chunkCount(postings) * CHUNK_FIELDS;
  // Keys are spread evenly, so a guess lands near, and a short walk touches less memory than halving does.
  let at = first + 2 * Math.floor(((postings.length - first) >> 1) * (key / KEY_RANGE));
  while (at > first && (postings[at - 2] ?? 0) >= key) at -= 2;
  while (at < postings.length && (postings[at] ?? 0) < key) at += 2;
  for (; at < postings.length && postings[at] === key; at += 2) {
    const mark = postings[at + 1] ?? 0;
    visit(mark >> CHUNK_SHIFT, mark & COUNT_MASK, (mark & DEFINED) !== 0);
  }
}
