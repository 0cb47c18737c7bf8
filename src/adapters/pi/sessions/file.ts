import { join } from "node:path";
import * as z from "zod";
import type { SavedSession } from "../../../runtime/archive.ts";
import { damageWarning, entriesOf, firstEntry } from "../../../runtime/saved/lines.ts";
import type { HistoryItem } from "../../../transcript/history.ts";
import { toolOf } from "../entries.ts";
import { HistoryReader } from "../history-reader.ts";
import { PI_VOCABULARY } from "../vocabulary.ts";

/** Where OmO keeps its subagents' sessions, inside the project. */
export const OMO_CHILDREN = join(".omo", "senpi-task", "children");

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

/** Rejects, with a message for the user, unless the file is a session. */
export async function readHeader(path: string): Promise<{ cwd?: string; line: number }> {
  const header = await firstEntry(path, headerSchema);
  if (header) return { cwd: header.entry.cwd, line: header.line };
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
  for await (const { line, entry } of entriesOf(path, entrySchema, damaged)) {
    if (line === header.line) continue;
    // Format 1 has no ids, and a damaged line takes its id with it. Such an entry follows the one above it.
    const parent = entry.parentId === null ? undefined : (byId.get(entry.parentId ?? "") ?? leaf);
    leaf = { line, parent, tool: toolOf(entry) };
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
    warning: damageWarning(path, damaged),
  };
}

async function* itemsAt(path: string, lines: ReadonlySet<number>): AsyncGenerator<HistoryItem> {
  const reader = new HistoryReader();
  for await (const { line, entry } of entriesOf(path, entrySchema)) if (lines.has(line)) yield reader.read(entry);
}
