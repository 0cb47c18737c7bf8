import * as z from "zod";
import { digest } from "../../../lib/text/digest.ts";
import type { LineRange } from "./ranges.ts";

/** 30 bits a line: two lines of one file hardly ever share them. */
const HASH_CHARS = 5;
/** Enough to reach past a blank line and a closing brace to the neighbouring code. */
const CONTEXT_LINES = 5;
/** Keeps the search short in a file of one repeated line. */
const MAX_COPIES = 1000;
/** Lines further apart than the pin's length and this many are no longer one piece of code. */
const MAX_GROWTH = 50;
/** How many new lines may stand before a line that proves little, such as a closing brace. */
const MAX_EDGE_GROWTH = 3;
/** Follows the hash of a line that has a word and occurs once in its file. Only such a line identifies edited text. */
const DISTINCTIVE = "!";
const WORD = /[\p{L}\p{N}]/u;

export const fingerprintSchema = z.object({
  /** The pin's `lines`. If someone changes those, the fingerprint no longer counts. */
  of: z.string(),
  above: z.string(),
  text: z.string().min(HASH_CHARS),
  below: z.string(),
  /** For text that its file had several times: which copy it is, and the most context that another copy shared. */
  copy: z.object({ index: z.int(), count: z.int(), shared: z.int() }).optional(),
});

/** Finds a range's text again without holding it: a short hash of each line, and of the lines around them. */
export type Fingerprint = z.output<typeof fingerprintSchema>;

export function rangeKey({ from, to }: LineRange): string {
  return `${from}-${to}`;
}

/** `lines` must start within `all`. */
export function fingerprintOf(all: readonly string[], lines: LineRange): Fingerprint {
  const file = all.map(hashOf);
  const once = singleLines(file);
  const marked = (start: number, end: number): string =>
    file
      .slice(start, end)
      .map((hash, at) => (once.has(hash) && WORD.test(all[start + at] ?? "") ? hash + DISTINCTIVE : hash))
      .join(" ");
  const [start, end] = [lines.from - 1, lines.to];
  const fingerprint = {
    of: rangeKey(lines),
    above: marked(Math.max(0, start - CONTEXT_LINES), start),
    text: marked(start, end),
    below: marked(end, end + CONTEXT_LINES),
  };
  const pinned = parse(fingerprint);
  const copies = copiesOf(pinned.text, file);
  const others = copies.filter((at) => at !== start);
  if (others.length === 0) return fingerprint;
  const shared = Math.max(...others.map((at) => sharedContext(pinned, file, at)));
  return { ...fingerprint, copy: { index: copies.indexOf(start), count: copies.length, shared } };
}

/** For a range of which only the text was kept, and not what stood around it. */
export function fingerprintOfText(text: readonly string[], lines: LineRange): Fingerprint {
  return { ...fingerprintOf(text, { from: 1, to: text.length }), of: rangeKey(lines) };
}

/** Where the text that was pinned at `lines` stands now. Undefined if it is gone, or cannot be told from other code. */
export function locate(all: readonly string[], lines: LineRange, fingerprint: Fingerprint): LineRange | undefined {
  const [file, pinned] = [all.map(hashOf), parse(fingerprint)];
  const start = findCopy(pinned, file, lines.from - 1, fingerprint.copy);
  return start === undefined ? findEdited(pinned, file) : { from: start + 1, to: start + pinned.text.length };
}

/** Hashes. `above` runs upwards, so both it and `below` start beside the text. */
interface PinnedHashes {
  readonly above: readonly string[];
  readonly text: readonly string[];
  readonly below: readonly string[];
  readonly distinctive: ReadonlySet<string>;
}

function parse({ above, text, below }: Fingerprint): PinnedHashes {
  const distinctive = new Set<string>();
  const hashes = (marked: string): string[] =>
    (marked.match(/\S+/g) ?? []).map((word) => {
      const hash = word.slice(0, HASH_CHARS);
      if (word.endsWith(DISTINCTIVE)) distinctive.add(hash);
      return hash;
    });
  return { above: hashes(above).reverse(), text: hashes(text), below: hashes(below), distinctive };
}

/** Ignores indentation, so that reformatting does not lose a pin. */
function hashOf(line: string): string {
  return digest(line.trim()).slice(0, HASH_CHARS);
}

/** The lines that occur once, and where. */
function singleLines(file: readonly string[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [at, hash] of file.entries()) places.set(hash, places.has(hash) ? -1 : at);
  return new Map([...places].filter(([, at]) => at >= 0));
}

function copiesOf(text: readonly string[], file: readonly string[]): number[] {
  const [whole, wanted] = [` ${file.join(" ")}`, ` ${text.join(" ")}`];
  const starts: number[] = [];
  for (let at = whole.indexOf(wanted); at >= 0 && starts.length < MAX_COPIES; at = whole.indexOf(wanted, at + 1))
    starts.push(at / (HASH_CHARS + 1));
  return starts;
}

/** How many of the lines around the pin also stand around the copy at `start`, up to the first that differs. */
function sharedContext({ above, text, below }: PinnedHashes, file: readonly string[], start: number): number {
  const run = (context: readonly string[], first: number, step: number): number => {
    const differs = context.findIndex((hash, at) => hash !== file[first + at * step]);
    return differs < 0 ? context.length : differs;
  };
  return run(above, start - 1, -1) + run(below, start + text.length, 1);
}

function findCopy(
  pinned: PinnedHashes,
  file: readonly string[],
  was: number,
  copy: Fingerprint["copy"],
): number | undefined {
  const { above, text, below } = pinned;
  const isInPlace = text.every((hash, at) => hash === file[was + at]);
  if (isInPlace && sharedContext(pinned, file, was) === above.length + below.length) return was;
  const copies = copiesOf(text, file);
  const [best] = copies
    .map((start) => ({ start, shared: sharedContext(pinned, file, start) }))
    .sort((one, other) => other.shared - one.shared || Math.abs(one.start - was) - Math.abs(other.start - was));
  if (!copy || (best && best.shared > copy.shared)) return best?.start;
  return copies.length === copy.count ? copies[copy.index] : undefined;
}

/** Text counts as edited, and not as replaced, while at least half of its distinctive lines still stand together. */
function findEdited({ above, text, below, distinctive }: PinnedHashes, file: readonly string[]): LineRange | undefined {
  const once = singleLines(file);
  const own = text.flatMap((hash, was) => (distinctive.has(hash) ? { was, now: once.get(hash) ?? -1 } : []));
  const neighbours = [...above, ...below].flatMap((hash) => (distinctive.has(hash) ? (once.get(hash) ?? []) : []));
  const groups: (typeof own)[] = [];
  for (const line of own.filter(({ now }) => now >= 0).sort((one, other) => one.now - other.now)) {
    const last = groups.at(-1)?.at(-1)?.now ?? -Infinity;
    const isApart = line.now - last > text.length + MAX_GROWTH || neighbours.some((at) => last < at && at < line.now);
    if (isApart) groups.push([]);
    groups.at(-1)?.push(line);
  }
  const [kept = []] = groups.sort((one, other) => other.length - one.length);
  const [first, last] = [kept[0], kept.at(-1)];
  if (!first || !last || kept.length * 2 < own.length) return undefined;
  const order = kept.map(({ was }) => was).sort((one, other) => one - other);
  const up = edgeLength(text.slice(0, order[0]).reverse(), above, file.slice(0, first.now).reverse());
  const down = edgeLength(text.slice((order.at(-1) ?? 0) + 1), below, file.slice(last.now + 1));
  return { from: first.now + 1 - up, to: last.now + 1 + down };
}

/**
 * How many of the lines `beyond` the outermost distinctive one belong to the pin, whose `rest` and then `context` stood
 * there. Changed lines count only while the context, or the file's edge, still shows where the pin ends.
 */
function edgeLength(rest: readonly string[], context: readonly string[], beyond: readonly string[]): number {
  const near = beyond.slice(0, rest.length + CONTEXT_LINES + MAX_EDGE_GROWTH);
  const outside = context.filter((hash) => hash !== hashOf("") && !rest.includes(hash));
  const found = near.findIndex((hash) => outside.includes(hash));
  const isAtEdge = outside.length === 0 && context.length < CONTEXT_LINES && near.length === beyond.length;
  const end = found < 0 && isAtEdge ? near.length : found;
  let [length, changed] = [0, 0];
  for (const hash of rest) {
    const reach = end < 0 ? length + 1 : Math.min(end, length + changed + MAX_EDGE_GROWTH + 1);
    const at = near.slice(length, reach).indexOf(hash);
    [length, changed] = at < 0 ? [length, changed + 1] : [length + at + 1, 0];
  }
  const isEditedInPlace = length + changed <= end && beyond[length + changed] === context[0];
  return isEditedInPlace ? length + changed : length;
}
