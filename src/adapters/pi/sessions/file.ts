import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { type Line, readLines } from "../../../lib/files/lines.ts";
import { parseJson } from "../../../lib/files/parse.ts";
import { undefinedIfAbsent } from "../../../lib/files/read.ts";
import { firstFew } from "../../../lib/text/words.ts";
import type { SavedSession } from "../../../runtime/archive.ts";
import type { HistoryItem } from "../../../transcript/history.ts";
import { toolOf } from "../entries.ts";
import { HistoryReader } from "../history-reader.ts";
import { PI_VOCABULARY } from "../vocabulary.ts";

/** Where OmO keeps its subagents' sessions, inside the project. */
export const OMO_CHILDREN = join(".omo", "senpi-task", "children");

/** Several times a message full of images. Past it, a line is dropped as it is read, so it cannot fill the memory. */
const MAX_LINE_BYTES = 128 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
/** A header holds a few ids and paths, so any other kind of file is told apart within this much. */
const HEADER_BYTES = 64 * 1024;
const DAMAGED_LINES_NAMED = 10;

const headerSchema = z.object({ type: z.literal("session"), cwd: z.string().min(1).optional().catch(undefined) });
const entrySchema = z.object({
  type: z.string(),
  id: z.string().optional().catch(undefined),
  parentId: z.string().nullish().catch(undefined),
  timestamp: z.union([z.string(), z.number()]).optional().catch(undefined),
  customType: z.string().optional().catch(undefined),
  data: z.unknown().optional(),
  message: z.unknown().optional(),
  content: z.unknown().optional(),
  details: z.unknown().optional(),
});

/** A line of the file, and the line of the entry that it follows. */
interface Link {
  readonly line: number;
  readonly parent: Link | undefined;
  readonly tool: string | undefined;
}

function linesOf(path: string, end?: number): AsyncIterable<Line> {
  return readLines(createReadStream(path, { highWaterMark: CHUNK_BYTES, end }), MAX_LINE_BYTES);
}

/** Rejects, with a message for the user, unless the file is a session. */
export async function readHeader(path: string): Promise<{ cwd?: string; line: number }> {
  const file = await stat(path).catch(undefinedIfAbsent);
  if (file === undefined) throw new Error(`${path} does not exist.`);
  if (!file.isFile()) throw new Error(`${path} is not a regular file. Name a session's .jsonl file.`);
  for await (const { number, text } of linesOf(path, HEADER_BYTES)) {
    const header = headerSchema.safeParse(parseJson(text)).data;
    if (header) return { cwd: header.cwd, line: number };
  }
  throw new Error(
    `${path} is not a senpi, OmO or pi session. One is UTF-8 text with a JSON object on each line, the first of them {"type":"session",…}.`,
  );
}

/** Reads the file once to find its current branch. It keeps a few words a line, never the text. */
export async function openSession(path: string): Promise<SavedSession> {
  const header = await readHeader(path);
  const byId = new Map<string, Link>();
  const damaged: number[] = [];
  let leaf: Link | undefined;
  for await (const { number, text, isOpen } of linesOf(path)) {
    if (number === header.line) continue;
    const entry = entrySchema.safeParse(parseJson(text)).data;
    if (entry === undefined) {
      // A host that was killed, or is writing now, leaves half a line at the end.
      if (!isOpen) damaged.push(number);
      continue;
    }
    // Format 1 has no ids, and a damaged line takes its id with it. Such an entry follows the one above it.
    const parent = entry.parentId === null ? undefined : (byId.get(entry.parentId ?? "") ?? leaf);
    leaf = { line: number, parent, tool: toolOf(entry) };
    if (entry.id) byId.set(entry.id, leaf);
  }

  const onBranch = new Set<number>();
  const tools = new Set<string>();
  for (let link = leaf; link !== undefined; link = link.parent) {
    onBranch.add(link.line);
    if (link.tool) tools.add(link.tool);
  }
  return {
    path,
    cwd: header.cwd,
    vocabulary: PI_VOCABULARY,
    history: () => itemsAt(path, onBranch),
    isSubagent: path.includes(OMO_CHILDREN),
    tools,
    warning: damaged.length > 0 ? `${path}: skipped ${describeDamage(damaged)}.` : undefined,
  };
}

async function* itemsAt(path: string, lines: ReadonlySet<number>): AsyncGenerator<HistoryItem> {
  const reader = new HistoryReader();
  for await (const { number, text } of linesOf(path)) {
    const entry = lines.has(number) ? entrySchema.safeParse(parseJson(text)).data : undefined;
    if (entry !== undefined) yield reader.read(entry);
  }
}

function describeDamage(lines: readonly number[]): string {
  if (lines.length === 1) return `line ${lines[0]}, which is not a session entry`;
  return `lines ${firstFew(lines, DAMAGED_LINES_NAMED)}, which are not session entries`;
}
