import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import * as z from "zod";
import { undefinedIfAbsent } from "../files/read.ts";
import type { Entry } from "./entries.ts";

/** Several times a message full of images. Past it, a line is dropped as it is read, so it cannot fill the memory. */
const MAX_LINE_CHARS = 128 * 1024 * 1024;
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
});

export interface TimedEntry extends Entry {
  readonly timestamp?: string | number;
}

/** A session's current branch, oldest entry first. Each call starts again from the top. */
export type Branch = () => AsyncIterable<TimedEntry> | Iterable<TimedEntry>;

export interface SessionFile {
  readonly path: string;
  /** Where the agent worked, on the machine that saved the session. */
  readonly cwd: string | undefined;
  readonly branch: Branch;
  /** Names the damaged lines, if there are any. */
  readonly warning: string | undefined;
}

/** A line of the file, and the line of the entry that it follows. */
interface Link {
  readonly line: number;
  readonly parent: Link | undefined;
}

/** Not `readline`, which also splits at U+2028 inside a JSON string. */
async function* linesOf(path: string, end?: number): AsyncGenerator<{ number: number; text: string }> {
  let number = 0;
  let partial = "";
  for await (const chunk of createReadStream(path, { encoding: "utf8", highWaterMark: CHUNK_BYTES, end })) {
    const [rest = "", ...started] = String(chunk).split("\n");
    if (partial.length < MAX_LINE_CHARS) partial += rest;
    for (const next of started) {
      number += 1;
      // Trimming also takes off a byte-order mark and a carriage return.
      const text = partial.trim();
      if (text !== "") yield { number, text };
      partial = next;
    }
  }
  if (partial.trim() !== "") yield { number: number + 1, text: partial.trim() };
}

function parseLine<Shape>(text: string, schema: z.ZodType<Shape>): Shape | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** Rejects, with a message for the user, unless the file is a session. */
export async function readHeader(path: string): Promise<{ cwd?: string; line: number }> {
  const file = await stat(path).catch(undefinedIfAbsent);
  if (file === undefined) throw new Error(`${path} does not exist.`);
  if (!file.isFile()) throw new Error(`${path} is not a regular file. Name a session's .jsonl file.`);
  for await (const { number, text } of linesOf(path, HEADER_BYTES)) {
    const header = parseLine(text, headerSchema);
    if (header) return { cwd: header.cwd, line: number };
  }
  throw new Error(
    `${path} is not a senpi, OmO or pi session. One is UTF-8 text with a JSON object on each line, the first of them {"type":"session",…}.`,
  );
}

/** Reads the file once to find its current branch. Only line numbers are kept, so size costs no memory. */
export async function openSession(path: string): Promise<SessionFile> {
  const header = await readHeader(path);
  const byId = new Map<string, Link>();
  const damaged: number[] = [];
  let leaf: Link | undefined;
  let lastLine = 0;
  for await (const { number, text } of linesOf(path)) {
    lastLine = number;
    if (number === header.line) continue;
    const entry = parseLine(text, entrySchema);
    if (entry === undefined) {
      damaged.push(number);
      continue;
    }
    // Format 1 has no ids, and a damaged line takes its id with it. Such an entry follows the one above it.
    const parent = entry.parentId === null ? undefined : (byId.get(entry.parentId ?? "") ?? leaf);
    leaf = { line: number, parent };
    if (entry.id) byId.set(entry.id, leaf);
  }
  // A host that was killed, or is writing now, leaves half a line at the end.
  if (damaged.at(-1) === lastLine) damaged.pop();

  const onBranch = new Set<number>();
  for (let link = leaf; link !== undefined; link = link.parent) onBranch.add(link.line);
  return {
    path,
    cwd: header.cwd,
    branch: () => entriesAt(path, onBranch),
    warning: damaged.length > 0 ? `${path}: skipped ${describeDamage(damaged)}.` : undefined,
  };
}

async function* entriesAt(path: string, lines: ReadonlySet<number>): AsyncGenerator<TimedEntry> {
  for await (const { number, text } of linesOf(path)) {
    const entry = lines.has(number) ? parseLine(text, entrySchema) : undefined;
    if (entry !== undefined) yield entry;
  }
}

function describeDamage(lines: readonly number[]): string {
  if (lines.length === 1) return `line ${lines[0]}, which is not a session entry`;
  const more = lines.length > DAMAGED_LINES_NAMED ? ` and ${lines.length - DAMAGED_LINES_NAMED} more` : "";
  return `lines ${lines.slice(0, DAMAGED_LINES_NAMED).join(", ")}${more}, which are not session entries`;
}

const roleSchema = z.object({ role: z.string() });

/** A message's role, without the cost of parsing its content. */
export function roleOf({ type, message }: Entry): string | undefined {
  return type === "message" ? roleSchema.safeParse(message).data?.role : undefined;
}

export async function holdsPrompt(branch: Branch): Promise<boolean> {
  for await (const entry of branch()) if (roleOf(entry) === "user") return true;
  return false;
}
