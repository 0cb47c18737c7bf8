import type { Redact } from "../../lib/redaction/redact.ts";
import { LogDecoder } from "./decoder.ts";
import { KeyHider } from "./keys.ts";
import { boundLongLine, plainLine } from "./plain.ts";
import { HINT, SIGN, type Sign, shapeOf, signOf } from "./signs.ts";

/** The most lines that a summary may have. A log of no more is kept whole, however long its lines. */
export const MAX_LINES = 1000;
/** This much of a longer log's end is kept whole. Of what comes before, only the places that look like trouble. */
const TAIL_CHARS = 128 * 1024;
const TAIL_LINES = 5000;
const BLOCK_BYTES = 32 * 1024;
/** For each kind of sign, this many of the first matching places are kept, and as many of the latest. */
const PLACES = 100;
/** An error's details follow it. */
const LINES_AFTER = 4;
/** Classifying a line takes about 20 µs, so after the first ones only a few in each block are classified. */
const CLOSE_READS = { first: 20_000, perBlock: 8 };
const MAX_SHAPES = 5000;
/** Enough of a line to tell its shape. */
const SHAPE_CHARS = 200;

export interface LogLine {
  /** From 1, counting "\n". */
  readonly number: number;
  readonly text: string;
}

export interface Excerpt {
  /** Plain, in order, and none blank. */
  readonly lines: readonly LogLine[];
  readonly totalLines: number;
}

/** Whole lines, each with its "\n". */
interface Block {
  readonly firstLine: number;
  readonly text: string;
}

/** Takes a log of any size, piece by piece, and keeps a bounded part of it that key lines can be picked from. */
export class Excerpter {
  readonly #decoder = new LogDecoder();
  readonly #hints = new RegExp(HINT, "gi");
  readonly #keys = new KeyHider();
  readonly #tail: Block[] = [];
  readonly #places = new Map<Sign, LogLine[][]>();
  readonly #shapes = new Set<string>();
  readonly #redact: Redact | undefined;
  #closeReads = CLOSE_READS.first;
  #tailChars = 0;
  #unfinished = "";
  #lineCount = 0;

  /** `redact` is for the lines that are too long to keep whole. */
  constructor(redact?: Redact) {
    this.#redact = redact;
  }

  get lineCount(): number {
    return this.#lineCount;
  }

  /** The last line so far that is not blank, made plain. */
  get latest(): string {
    const states = ((this.#tail.at(-1)?.text ?? "") + this.#unfinished).split(/[\r\n]/);
    return plainLine(states.findLast((state) => plainLine(state) !== "") ?? "", this.#redact);
  }

  push(chunk: Buffer): void {
    for (let at = 0; at < chunk.length; at += BLOCK_BYTES) {
      const text = this.#unfinished + this.#decoder.write(chunk.subarray(at, at + BLOCK_BYTES));
      const end = text.lastIndexOf("\n") + 1;
      this.#unfinished = text.length - end > BLOCK_BYTES ? boundLongLine(text.slice(end)) : text.slice(end);
      if (end > 0) this.#add(text.slice(0, end));
    }
  }

  end(): Excerpt {
    const last = this.#unfinished + this.#decoder.end();
    if (last !== "") this.#add(last.endsWith("\n") ? last : `${last}\n`);
    const earlier = new Map([...this.#places.values()].flat(2).map((line) => [line.number, line]));
    const tail = this.#tail.flatMap(({ firstLine, text }) => linesOf(text.split("\n"), firstLine, this.#redact));
    const lines = [...[...earlier.values()].sort((a, b) => a.number - b.number), ...tail];
    return { lines, totalLines: this.#lineCount };
  }

  #add(lines: string): void {
    const text = this.#keys.hide(lines);
    this.#tail.push({ firstLine: this.#lineCount + 1, text });
    this.#tailChars += text.length;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) this.#lineCount++;
    if (this.#lineCount <= MAX_LINES) return;
    for (let [old, next] = this.#tail; old && next; [old, next] = this.#tail) {
      if (this.#tailChars - old.text.length < TAIL_CHARS && this.#lineCount - next.firstLine < TAIL_LINES) break;
      this.#tail.shift();
      this.#tailChars -= old.text.length;
      this.#keepSuspectLines(old);
    }
  }

  #keepSuspectLines({ firstLine, text }: Block): void {
    let start = 0;
    let number = firstLine;
    this.#closeReads += CLOSE_READS.perBlock;
    this.#hints.lastIndex = 0;
    while (this.#closeReads > 0 && this.#hints.test(text)) {
      let end = text.indexOf("\n", start);
      for (; end < this.#hints.lastIndex; end = text.indexOf("\n", start)) [start, number] = [end + 1, number + 1];
      this.#hints.lastIndex = end;
      const raw = text.slice(start, end);
      if (!this.#isNew(raw)) continue;
      this.#closeReads--;
      const sign = signOf(plainLine(raw).trim());
      if (sign === SIGN.none) continue;
      const following = sign === SIGN.error ? text.slice(end + 1).split("\n", LINES_AFTER) : [];
      const places = this.#places.get(sign) ?? [];
      // Copied, because a slice would hold on to its whole block.
      places.push(structuredClone(linesOf([raw, ...following], number, this.#redact)));
      if (places.length > 2 * PLACES) places.splice(PLACES, 1);
      this.#places.set(sign, places);
    }
  }

  #isNew(raw: string): boolean {
    const shape = shapeOf(raw.slice(0, SHAPE_CHARS));
    if (this.#shapes.has(shape)) return false;
    if (this.#shapes.size >= MAX_SHAPES) this.#shapes.clear();
    this.#shapes.add(structuredClone(shape));
    return true;
  }
}

function linesOf(raw: readonly string[], firstLine: number, redact: Redact | undefined): LogLine[] {
  return raw
    .map((line, index) => ({ number: firstLine + index, text: plainLine(line, redact) }))
    .filter(({ text }) => text !== "");
}
