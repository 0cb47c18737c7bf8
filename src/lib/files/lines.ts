import { open } from "node:fs/promises";
import { undefinedIfAbsent } from "./read.ts";

const NEWLINE = 0x0a;
const CHUNK_BYTES = 256 * 1024;

export interface Line {
  /** From 1. */
  readonly number: number;
  /** Trimmed. Undefined for a line past the limit, which is never held in memory. */
  readonly text: string | undefined;
  /** For a line past the limit, if asked for: its first and last bytes, joined. */
  readonly ends?: string;
  /** No line break follows it, so its writer may not have finished. */
  readonly isOpen?: true;
}

/**
 * The lines of a stream that are not blank, read no faster than they are used.
 * Not `readline`, which has no limit, and also splits at U+2028 inside a JSON string.
 */
export async function* readLines(stream: AsyncIterable<Buffer>, maxBytes: number, endBytes = 0): AsyncGenerator<Line> {
  let tail: Buffer = Buffer.alloc(0);
  let pieces: Buffer[] = [];
  let bytes = 0;
  let number = 0;
  const add = (piece: Buffer): void => {
    bytes += piece.length;
    if (bytes <= maxBytes) pieces.push(piece);
    if (endBytes > 0) tail = Buffer.concat([tail, piece.subarray(-endBytes)]).subarray(-endBytes);
  };
  const finish = (): Line => {
    const whole = pieces.length === 1 ? pieces[0] : Buffer.concat(pieces);
    // Trimming also takes a byte-order mark and a carriage return.
    const text = bytes > maxBytes ? undefined : whole?.toString().trim();
    const ends = text === undefined && endBytes > 0 ? `${whole?.subarray(0, endBytes)}${tail}`.trim() : undefined;
    pieces = [];
    bytes = 0;
    return ends === undefined ? { number: ++number, text } : { number: ++number, text, ends };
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
