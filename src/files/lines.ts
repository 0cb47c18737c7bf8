import { open } from "node:fs/promises";
import { undefinedIfAbsent } from "./read.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;

export interface Line {
  /** From 1. */
  readonly number: number;
  /** Trimmed. Undefined for a line past the limit, which is never held in memory. */
  readonly text: string | undefined;
}

/** The lines of a stream that are not blank, read no faster than they are used. */
export async function* readLines(stream: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Line> {
  let pieces: Buffer[] = [];
  let bytes = 0;
  let number = 0;
  const add = (piece: Buffer): void => {
    bytes += piece.length;
    if (bytes <= maxBytes) pieces.push(piece);
  };
  const finish = (): Line[] => {
    // Trimming also takes a byte-order mark and a carriage return.
    const text = bytes > maxBytes ? undefined : Buffer.concat(pieces).toString().trim();
    [pieces, bytes, number] = [[], 0, number + 1];
    return text === "" ? [] : [{ number, text }];
  };
  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      start = end + 1;
      yield* finish();
    }
    add(chunk.subarray(start));
  }
  yield* finish();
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
