import { stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { filesUnder, type ListedSession, type SessionFormat } from "../../../../runtime/saved/format.ts";
import { damageWarning, firstEntry } from "../../../../runtime/saved/lines.ts";
import { CODEX_VOCABULARY } from "../vocabulary.ts";
import { findBranch } from "./branch.ts";
import { entrySchema } from "./entries.ts";
import { itemsAt } from "./history.ts";
import { codexHome, installedSkills } from "./skills.ts";

/** The header holds the model's instructions. */
const HEADER_BYTES = 1024 * 1024;
const ROLLOUT = /^rollout-.*\.jsonl$/;
const STATED_CWD = /^<environment_context>\s*(?:<cwd>|Current working directory: )([^<\n]+)/;

const text = z.string().min(1).optional().catch(undefined);
const metaSchema = z.object({
  id: z.string(),
  cwd: text,
  forked_from_id: text,
  /** A newer fork points into its parent, and copies nothing. */
  history_base: z.unknown().optional(),
  parent_thread_id: text,
  source: z
    .object({ subagent: z.object({ thread_spawn: z.object({ parent_thread_id: text }) }) })
    .optional()
    .catch(undefined),
});
const headerSchema = z.union([
  z.object({ type: z.literal("session_meta"), payload: metaSchema }).transform(({ payload }) => payload),
  // The oldest sessions open with this alone.
  metaSchema.extend({ timestamp: z.string(), instructions: z.string().nullable() }),
]);
/** The oldest sessions name their folder only to the model. */
const statedCwdSchema = entrySchema.transform(({ payload }) => STATED_CWD.exec(payload.content)?.[1]).pipe(z.string());

async function sessionsIn(path: string): Promise<ListedSession[]> {
  const header = (await firstEntry(path, headerSchema, HEADER_BYTES))?.entry;
  if (header === undefined) return [];
  const session: ListedSession = {
    path,
    id: header.id,
    cwd: header.cwd ?? (await firstEntry(path, statedCwdSchema, HEADER_BYTES))?.entry,
    parentId: header.parent_thread_id ?? header.source?.subagent.thread_spawn.parent_thread_id,
    isFork: header.forked_from_id !== undefined && !header.history_base,
    savedAt: (await stat(path)).mtimeMs,
    async read() {
      const { lines, tools, damaged } = await findBranch(path);
      return { history: () => itemsAt(path, lines), tools, warning: damageWarning(path, damaged) };
    },
  };
  return [session];
}

export const CODEX_SESSIONS: SessionFormat = {
  name: "Codex",
  journal: "codex",
  vocabulary: CODEX_VOCABULARY,
  installedSkills,
  async files(around) {
    const folders = ["sessions", "archived_sessions"].map((name) => join(codexHome(around), name));
    return (await Promise.all(folders.map((folder) => filesUnder(folder, ROLLOUT)))).flat();
  },
  sessionsIn,
};
