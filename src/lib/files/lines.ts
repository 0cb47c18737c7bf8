import { open } from "node:fs/promises";
import { undefinedIfAbsent } from "./read.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;

export interface Line {
  /** From 1. */
  readonly number: number;
  /** Trimmed. Undefined for a line past the limit, which is never held in memory. */
  readonly text: string | undefined;
  /** No line break follows it, so its writer may not have finished. */
  readonly isOpen?: true;
}

/**
 * The lines of a stream that are not blank, read no faster than they are used.
 * Not `readline`, which has no limit, and also splits at U+2028 inside a JSON string.
 */
export async function* readLines(stream: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let number = 0;
  const add = (piece: Buffer): void => {
    bytes += piece.length;
    if (bytes <= maxBytes) pieces.push(piece);
  };
  const finish = (): Line => {
    const whole = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    // Trimming also takes a byte-order mark and a carriage return.
    const text = bytes > maxBytes ? undefined : whole?.toString().trim();
    pieces = [];
    bytes = 0;
    return { number: ++number, text };
  };
  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      const line = finish();
      if (line.text !== "") yield line;
    }
    add(chunk.subarray(start));
  }
  const last = finish();
  if (last.text !== "") yield { ...last, isOpen: true };
}

/** The lines of a log that hold `needle`, newest first, so that a recent one is found quickly however long the log. */
export async function* findLinesBackward(path: string, needle: string, maxBytes: number): AsyncGenerator<string> {
  const file = await open(path).catch(undefinedIfAbsent);
  if (!file) return;
  try {
    let unfinished = Buffer.alloc(0);
    for (let end = (await file.stat()).size; end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const { buffer } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
      const bytes = Buffer.concat([buffer, unfinished]);
      const firstWhole = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
      unfinished = bytes.subarray(0, firstWhole > maxBytes ? 0 : firstWhole);
      const whole = bytes.subarray(firstWhole);
      if (!whole.includes(needle)) continue;
      for (const line of whole.toString().split("\n").reverse()) if (line.includes(needle)) yield line.trim();
    }
  } finally {
    await file.close();
  }
}
