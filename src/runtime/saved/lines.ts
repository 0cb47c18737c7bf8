// Reads the JSON in a saved session's file, within limits of size.
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { text } from "node:stream/consumers";
import type * as z from "zod";
import { readLines } from "../../lib/files/lines.ts";
import { parseJson } from "../../lib/files/parse.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { firstFew } from "../../lib/text/words.ts";

/** Several times a message full of images. Past it, a line is dropped as it is read, so it cannot fill the memory. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;
/** An export is parsed whole, which takes several times its size in memory. */
const MAX_DOCUMENT_BYTES = 256 * 1024 * 1024;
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
  for await (const { number, text: json, isOpen } of readLines(stream, MAX_LINE_BYTES)) {
    const entry = schema.safeParse(parseJson(json)).data;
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

export function startOf(path: string): Promise<string> {
  return text(createReadStream(path, { end: HEADER_BYTES }));
}

/** A whole file as one JSON value, if its start matches. Rejects, with a message for the user, if it is too large or broken. */
export async function readDocument(path: string, opening: RegExp): Promise<unknown> {
  if (!opening.test(await startOf(path))) return undefined;
  if ((await stat(path)).size > MAX_DOCUMENT_BYTES) {
    throw new Error(
      `${path} is larger than ${MAX_DOCUMENT_BYTES / 1024 / 1024} MiB. Name the harness's database instead.`,
    );
  }
  const document = parseJson(await text(createReadStream(path)));
  if (document === undefined) throw new Error(`${path} is cut short or is not JSON. Export the session again.`);
  return document;
}
