// Reads a saved session that has one JSON object on each line.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import type * as z from "zod";
import { readLines } from "../../lib/files/lines.ts";
import { parseJson } from "../../lib/files/parse.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { firstFew } from "../../lib/text/words.ts";

/** Several times a message full of images. Past it, a line is dropped as it is read, so it cannot fill the memory. */
export const MAX_LINE_BYTES = 128 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
/** A header holds a few ids and paths, so any other kind of file is told apart within this much. */
const HEADER_BYTES = 64 * 1024;
const DAMAGED_LINES_NAMED = 10;

export interface Numbered<Entry> {
  /** From 1. */
  readonly line: number;
  readonly entry: Entry;
}

/** The lines that fit the schema. The numbers of the others are added to `damaged`. */
export async function* entriesOf<Entry>(
  path: string,
  schema: z.ZodType<Entry>,
  damaged: number[] = [],
  endByte?: number,
): AsyncGenerator<Numbered<Entry>> {
  const stream = createReadStream(path, { highWaterMark: CHUNK_BYTES, end: endByte });
  for await (const { number, text, isOpen } of readLines(stream, MAX_LINE_BYTES)) {
    const entry = schema.safeParse(parseJson(text)).data;
    if (entry !== undefined) yield { line: number, entry };
    // A harness that was killed, or is writing now, leaves half a line at the end.
    else if (!isOpen) damaged.push(number);
  }
}

/** Rejects, with a message for the user, unless the path is a regular file. */
export async function requireFile(path: string): Promise<void> {
  const file = await stat(path).catch(undefinedIfAbsent);
  if (file === undefined) throw new Error(`${path} does not exist.`);
  if (!file.isFile()) throw new Error(`${path} is not a regular file. Name a session's .jsonl file.`);
}

/** The first line that fits the schema, among those at the start of the file. Rejects as `requireFile` does. */
export async function firstEntry<Entry>(
  path: string,
  schema: z.ZodType<Entry>,
  withinBytes = HEADER_BYTES,
): Promise<Numbered<Entry> | undefined> {
  await requireFile(path);
  for await (const found of entriesOf(path, schema, [], withinBytes)) return found;
  return undefined;
}

export function damageWarning(path: string, lines: readonly number[]): string | undefined {
  if (lines.length === 0) return undefined;
  if (lines.length === 1) return `${path}: skipped line ${lines[0]}, which is not a session entry.`;
  return `${path}: skipped lines ${firstFew(lines, DAMAGED_LINES_NAMED)}, which are not session entries.`;
}
