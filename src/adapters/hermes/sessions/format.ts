import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { isDatabase } from "../../../lib/sqlite/pages.ts";
import { readRows } from "../../../lib/sqlite/rows.ts";
import { contentsOf, type ListedSession, pathWithin, type SessionFormat } from "../../../runtime/saved/format.ts";
import { damageWarning, entriesOf, readDocument, startOf } from "../../../runtime/saved/lines.ts";
import { skillsIn } from "../../../runtime/saved/skills.ts";
import { hermesHome } from "../folders.ts";
import { HERMES_VOCABULARY } from "../vocabulary.ts";
import { savedHistory } from "./history.ts";

/** What comes early in a line from `hermes sessions export`, and how a session's own log starts. */
const EXPORT_OPENING = /^\s*\{.*?"(?:source|started_at|ended_at)":/;
const LOG_OPENING = /^\s*\{\s*"session_id":\s*"[^"]+",\s*"model":/;

const text = z.string().min(1).optional().catch(undefined);
const count = z.number().catch(0);
const sessionSchema = z.object({
  id: z.string(),
  source: z.string(),
  cwd: text,
  parent_session_id: text,
  model_config: text,
  started_at: z.number(),
  ended_at: count,
  input_tokens: count,
  cache_read_tokens: count,
  cache_write_tokens: count,
});
type Session = z.infer<typeof sessionSchema>;
const messagesSchema = z.object({ messages: z.array(z.unknown()) });
const exportSchema = sessionSchema.extend(messagesSchema.shape);
const logSchema = messagesSchema.extend({ session_id: z.string() });

type Reader = (id: string) => Promise<{ messages: unknown[]; warning?: string }>;

function listed(file: string, sessions: readonly Session[], readMessages: Reader): ListedSession[] {
  const folders = new Map<string | undefined, string | undefined>();
  return sessions
    .toSorted((a, b) => a.started_at - b.started_at)
    .map((session) => {
      const { id, parent_session_id: parent, cache_read_tokens: cacheReadTokens } = session;
      // A compaction or a branch also starts a session with a parent, and it may name no folder.
      const isSubagent = session.source === "subagent" || session.model_config?.includes('"_delegate_from"');
      folders.set(id, session.cwd ?? folders.get(parent));
      const promptTokens = session.input_tokens + cacheReadTokens + session.cache_write_tokens;
      return {
        path: pathWithin(file, id),
        id,
        cwd: folders.get(id),
        parentId: isSubagent ? parent : undefined,
        isFork: !isSubagent && parent !== undefined,
        savedAt: Math.max(session.started_at, session.ended_at) * 1000,
        async read() {
          const { messages, warning } = await readMessages(id);
          return contentsOf(
            savedHistory(messages, () => ({ promptTokens, cacheReadTokens })),
            warning,
          );
        },
      };
    });
}

async function sessionsInExport(file: string): Promise<ListedSession[]> {
  const sessions: Session[] = [];
  const damaged: number[] = [];
  for await (const { entry } of entriesOf(file, sessionSchema, damaged)) sessions.push(entry);
  return listed(file, sessions, async (id) => {
    for await (const { entry } of entriesOf(file, exportSchema)) {
      if (entry.id === id) return { messages: entry.messages, warning: damageWarning(file, damaged) };
    }
    throw new Error(`${file} holds no messages for ${id}. Export the session again.`);
  });
}

async function sessionsIn(file: string): Promise<ListedSession[]> {
  if (isDatabase(file)) {
    const sessions = Array.from(readRows(file, "sessions"), (row) => sessionSchema.safeParse(row).data ?? []).flat();
    return listed(file, sessions, async (id) => ({ messages: [...readRows(file, "messages", ["session_id", id])] }));
  }
  const exported = EXPORT_OPENING.test(await startOf(file)) ? await sessionsInExport(file) : [];
  if (exported.length > 0) return exported;
  const log = logSchema.safeParse(await readDocument(file, LOG_OPENING)).data;
  if (log === undefined) return [];
  const read: ListedSession["read"] = async () => contentsOf(savedHistory(log.messages, undefined));
  return [{ path: file, id: log.session_id, cwd: undefined, savedAt: (await stat(file)).mtimeMs, read }];
}

export const HERMES_SESSIONS: SessionFormat = {
  name: "Hermes",
  journal: "hermes",
  vocabulary: HERMES_VOCABULARY,
  installedSkills: (around) => skillsIn([join(hermesHome(around), "skills")]),
  async files(around) {
    const names = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
    const profiles = join(hermesHome(around), "profiles");
    const found: string[] = [];
    for (const folder of [hermesHome(around), ...(await names(profiles)).map((name) => join(profiles, name))]) {
      if ((await names(folder)).includes("state.db")) found.push(join(folder, "state.db"));
    }
    return found;
  },
  sessionsIn,
};
