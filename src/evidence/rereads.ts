import type { TurnStep } from "./repeats.ts";

/** After so many turns, what a file said may have been compacted or pruned away, and reading it again is fair. A guess. */
const MEMORY_TURNS = 20;
/** Several times what a harness lets one read return. Past either limit, a file counts as unread. */
const MAX_FILE_CHARS = 400_000;
const MAX_FILES = 32;

/** The line numbers that `cat -n`, `nl` and harnesses' read tools put in front. */
const GUTTER = /^ {0,8}\d{1,7}(?:(?:#\w{1,4}|[a-z]{2})?[:|→]|\t|$)/;
/** A harness's remark on what it left out, or a heading that the agent echoed. */
const REMARK = /^(?:\[.*\]$|[-=]{3})/;

interface Reading {
  /** The results that showed something new. They are split into `lines` only if the file is read again. */
  readonly texts: string[];
  readonly lines: Set<string>;
  chars: number;
  lastTurn: number;
  /** The turns that showed nothing new, since the last that did. */
  rereads: number[];
}

function linesOf(text: string): string[] {
  return text.split("\n").map((line) => line.replace(GUTTER, "").trim());
}

/** Which lines of which files the agent has been shown since it last changed anything. */
export class Rereads {
  readonly #files = new Map<string, Reading>();

  clear(): void {
    this.#files.clear();
  }

  /** Takes in what a step showed of these files. Gives the recent turns, this one included, that showed nothing new. */
  add({ turn }: TurnStep, paths: readonly string[], text: string): number[] {
    const key = paths.join("\n");
    const known = this.#files.get(key);
    const reading: Reading =
      known !== undefined && turn - known.lastTurn < MEMORY_TURNS
        ? known
        : { texts: [], lines: new Set(), chars: 0, lastTurn: turn, rereads: [] };
    if (reading === known && showsNothingNew(reading, text)) {
      reading.rereads = [...reading.rereads.filter((at) => at < turn && turn - at < MEMORY_TURNS), turn];
    } else {
      reading.texts.push(text);
      reading.chars += text.length;
      reading.rereads = [];
    }
    reading.lastTurn = turn;
    this.#files.delete(key);
    if (reading.chars <= MAX_FILE_CHARS) this.#files.set(key, reading);
    for (const oldest of this.#files.keys()) if (this.#files.size > MAX_FILES) this.#files.delete(oldest);
    return reading.rereads;
  }
}

function showsNothingNew({ texts, lines }: Reading, text: string): boolean {
  if (text.length > MAX_FILE_CHARS) return false;
  for (const line of texts.splice(0).flatMap(linesOf)) lines.add(line);
  const shown = linesOf(text).filter((line) => line !== "" && !REMARK.test(line));
  return shown.length > 0 && shown.every((line) => lines.has(line));
}
