import { chunksOf } from "./chunks.ts";
import { definitionKey, eachKey, KEY_RANGE, standaloneCopy } from "./code-terms.ts";

/** A mark is a chunk's number, a flag for "part of a name defined here", and a count that stops at 15. */
const COUNT_MASK = 15;
const DEFINED = 16;
const CHUNK_SHIFT = 5;
/** While sorting, a key and its mark share one double. */
const MARK_RANGE = 2 ** 23;
const CHUNK_FIELDS = 3;
const HEADER_FIELDS = 2;
/** After these, a guess at a key's place is a few steps from it. */
const CORRECTIONS = 2;

/**
 * One file's index in one array: the number of chunks, the number of terms, each chunk's first line, last line and
 * number of terms, then pairs of key and mark in order. An edit replaces one array, and nothing is ever merged.
 */
export type Postings = Uint32Array;

/** The file being indexed. Reusing this spares the garbage collector, and a fixed `add` is inlined. */
let scratch = new Float64Array(1 << 14);
let used = 0;
let currentMark = 0;

function add(key: number): void {
  if (used === scratch.length) {
    const larger = new Float64Array(used * 2);
    larger.set(scratch);
    scratch = larger;
  }
  scratch[used++] = key * MARK_RANGE + currentMark;
}

export function indexText(text: string, isCode: boolean): { postings: Postings; symbols: string } {
  const lines = text.split("\n");
  const chunks = chunksOf(lines, isCode);
  const head = [chunks.length, 0];
  let total = 0;
  let line = 0;
  let offset = 0;
  used = 0;
  chunks.forEach(({ startLine, endLine, names }, chunk) => {
    const before = used;
    const start = offset;
    while (line < endLine) offset += (lines[line++]?.length ?? 0) + 1;
    currentMark = chunk << CHUNK_SHIFT;
    // Only blank lines lie between two chunks.
    eachKey(text, add, start, offset - 1);
    head.push(startLine, endLine, used - before);
    total += used - before;
    currentMark |= DEFINED;
    for (const name of names) {
      eachKey(name, add);
      add(definitionKey(name, "any"));
      add(definitionKey(name, "exact"));
    }
  });
  head[1] = total;
  const symbols = chunks.map(({ names }) => names.join(" ")).join("\n");
  // Positive doubles sort as their bits do, and integers compare faster.
  new BigUint64Array(scratch.buffer, 0, used).sort();
  return { postings: pack(head, scratch.subarray(0, used)), symbols: standaloneCopy(symbols.trimEnd()) };
}

/** Writes each pair over a double that it has already read. */
function pack(head: readonly number[], sorted: Float64Array): Postings {
  const pairs = new Uint32Array(sorted.buffer);
  let end = 0;
  let previous = -1;
  for (let at = 0; at < sorted.length; at++) {
    const value = sorted[at] ?? 0;
    const key = Math.floor(value / MARK_RANGE);
    const mark = value - key * MARK_RANGE;
    const place = value - (mark & DEFINED);
    if (place === previous) {
      const known = pairs[end - 1] ?? 0;
      pairs[end - 1] = mark & DEFINED ? known | DEFINED : known + Number((known & COUNT_MASK) < COUNT_MASK);
    } else {
      pairs[end++] = key;
      pairs[end++] = mark + 1;
    }
    previous = place;
  }
  const packed = new Uint32Array(head.length + end);
  packed.set(head);
  packed.set(pairs.subarray(0, end), head.length);
  return packed;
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

export function eachHeldKey(postings: Postings, visit: (key: number) => void): void {
  for (let at = firstPair(postings); at < postings.length; at += 2) visit(postings[at] ?? 0);
}

function firstPair(postings: Postings): number {
  return HEADER_FIELDS + chunkCount(postings) * CHUNK_FIELDS;
}

/** Visits each chunk that holds the key. */
export function eachPosting(
  postings: Postings,
  key: number,
  visit: (chunk: number, count: number, defined: boolean) => void,
): void {
  for (let at = seek(postings, key); at < postings.length && postings[at] === key; at += 2) {
    const mark = postings[at + 1] ?? 0;
    visit(mark >> CHUNK_SHIFT, mark & COUNT_MASK, (mark & DEFINED) !== 0);
  }
}

/** Visits each file that holds the key, with its place in the list and its totals. */
export function eachHolder(
  files: readonly Postings[],
  key: number,
  visit: (place: number, count: number, chunks: number, isDefined: boolean) => void,
): void {
  for (let place = 0; place < files.length; place++) {
    const postings = files[place] as Postings;
    let count = 0;
    let chunks = 0;
    let marks = 0;
    for (let at = seek(postings, key); at < postings.length && postings[at] === key; at += 2) {
      const mark = postings[at + 1] ?? 0;
      count += mark & COUNT_MASK;
      marks |= mark;
      chunks++;
    }
    if (chunks > 0) visit(place, count, chunks, (marks & DEFINED) !== 0);
  }
}

/** Where the key's pairs start, or would. */
function seek(postings: Postings, key: number): number {
  const first = firstPair(postings);
  const last = postings.length - 2;
  if (last < first) return first;
  // Keys are spread evenly, so a guess lands near, and each miss tells how far off it was.
  const pairsPerKey = (postings.length - first) / 2 / KEY_RANGE;
  let at = first + 2 * ((key * pairsPerKey) | 0);
  for (let guess = 0; guess < CORRECTIONS; guess++)
    at = Math.max(first, Math.min(last, at + 2 * (((key - (postings[at] ?? 0)) * pairsPerKey) | 0)));
  while (at > first && (postings[at - 2] ?? 0) >= key) at -= 2;
  while (at < postings.length && (postings[at] ?? 0) < key) at += 2;
  return at;
}
