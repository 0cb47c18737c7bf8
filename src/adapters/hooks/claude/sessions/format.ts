import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import * as z from "zod";
import type { Surroundings } from "../../../../lib/surroundings.ts";
import { filesUnder, type ListedSession, type SessionFormat } from "../../../../runtime/saved/format.ts";
import { damageWarning, firstEntry } from "../../../../runtime/saved/lines.ts";
import { CLAUDE_VOCABULARY } from "../vocabulary.ts";
import { findBranch } from "./branch.ts";
import { itemsAt } from "./history.ts";
import { claudeHome, installedSkills } from "./skills.ts";

/** There is no header, and the first message may hold several images. */
const FIRST_MESSAGE_BYTES = 32 * 1024 * 1024;
/** Claude Code cuts a project's folder name here, and adds a hash. */
const FOLDER_NAME_CHARS = 200;
const JSONL = /\.jsonl$/;
const SESSION_ID = /^[\da-f-]{36}$/;

const messageSchema = z.object({
  type: z.enum(["user", "assistant", "attachment", "system"]),
  uuid: z.string(),
  sessionId: z.string().optional().catch(undefined),
  cwd: z.string().min(1).optional().catch(undefined),
  isSidechain: z.boolean().catch(false),
});

async function files(around: Surroundings): Promise<string[]> {
  const projects = join(claudeHome(around), "projects");
  const name = resolve(around.cwd).replace(/[^a-z\d]/gi, "-");
  const folders = (await readdir(projects).catch(() => [])).filter(
    (folder) => folder.slice(0, FOLDER_NAME_CHARS) === name.slice(0, FOLDER_NAME_CHARS),
  );
  return (await Promise.all(folders.map((folder) => filesUnder(join(projects, folder), JSONL)))).flat();
}

async function sessionsIn(path: string): Promise<ListedSession[]> {
  const first = await firstEntry(path, messageSchema, FIRST_MESSAGE_BYTES);
  if (first === undefined) return [];
  const name = basename(path, ".jsonl");
  const { sessionId = name, cwd, isSidechain } = first.entry;
  const session: ListedSession = {
    path,
    // A resumed session may open with its parent's lines, and a subagent's lines all carry its parent's id.
    id: isSidechain || SESSION_ID.test(name) ? name : sessionId,
    cwd,
    parentId: isSidechain ? sessionId : undefined,
    savedAt: (await stat(path)).mtimeMs,
    async read() {
      const { lines, tools, damaged } = await findBranch(path);
      return { history: () => itemsAt(path, lines), tools, warning: damageWarning(path, damaged) };
    },
  };
  return [session];
}

export const CLAUDE_SESSIONS: SessionFormat = {
  name: "Claude Code",
  journal: "claude",
  vocabulary: CLAUDE_VOCABULARY,
  installedSkills,
  files,
  filesBeside: (file) => filesUnder(file.replace(JSONL, ""), JSONL),
  sessionsIn,
};
