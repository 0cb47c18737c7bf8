import { readdir, readFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { parseJson } from "../../../lib/files/parse.ts";
import { isDatabase } from "../../../lib/sqlite/pages.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { filesUnder, type ListedSession, type SessionFormat } from "../../../runtime/saved/format.ts";
import { readDocument } from "../../../runtime/saved/lines.ts";
import { skillsIn } from "../../../runtime/saved/skills.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "../messages.ts";
import { OPENCODE_VOCABULARY } from "../vocabulary.ts";
import { sessionsInDatabase } from "./database.ts";
import { listed } from "./listed.ts";

/** An export, or a session's own file in the storage folders. */
const OPENING = /^\s*\{\s*(?:"(?:info|messages)"|"id"\s*:\s*"ses_)/;
const DATABASE = /^opencode.*\.db$/;
const JSON_FILE = /\.json$/;

async function files({ home, env }: Surroundings): Promise<string[]> {
  const data = join(env.XDG_DATA_HOME || join(home, ".local", "share"), "opencode");
  const names = (await readdir(data).catch(() => [])).filter((name) => DATABASE.test(name));
  const chosen = env.OPENCODE_DB && env.OPENCODE_DB !== ":memory:" ? [env.OPENCODE_DB] : [];
  const databases = [...chosen, ...names].map((name) => resolve(data, name));
  return [...databases, ...(await filesUnder(join(data, "storage", "session"), JSON_FILE))];
}

/** Before it had a database, OpenCode kept each message and each part in a file, named in their order. */
async function storedMessages(storage: string, sessionId: string): Promise<Fields[]> {
  async function stored(kind: string, ownerId: string): Promise<Fields[]> {
    const values: unknown[] = [];
    for (const file of await filesUnder(join(storage, kind, basename(ownerId)), JSON_FILE)) {
      values.push(parseJson(await readFile(file, "utf8")));
    }
    return listOf(values).filter(({ id }) => /^\w+$/.test(stringOf(id)));
  }
  const messages: Fields[] = [];
  for (const info of await stored("message", sessionId)) {
    messages.push({ info, parts: await stored("part", stringOf(info.id)) });
  }
  return messages;
}

async function sessionsIn(file: string): Promise<ListedSession[]> {
  if (isDatabase(file)) return sessionsInDatabase(file);
  const read = async (): Promise<Fields> => fieldsOf(await readDocument(file, OPENING));
  const document = await read();
  const info = fieldsOf(document.info);
  // It is read again when it is opened, so that a folder of exports is never in memory at once.
  if (Array.isArray(document.messages) && info.id)
    return [listed(file, info, async () => listOf((await read()).messages))];
  if (typeof document.id !== "string" || document.directory === undefined) return [];
  return [listed(file, document, () => storedMessages(join(dirname(file), "..", ".."), stringOf(document.id)))];
}

export const OPENCODE_SESSIONS: SessionFormat = {
  name: "OpenCode",
  journal: "opencode",
  vocabulary: OPENCODE_VOCABULARY,
  installedSkills({ cwd, home, env }) {
    const own = [join(cwd, ".opencode"), join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode")];
    const shared = [cwd, home].flatMap((base) => [".claude", ".agents"].map((name) => join(base, name, "skills")));
    return skillsIn([...own.flatMap((owner) => [join(owner, "skills"), join(owner, "skill")]), ...shared]);
  },
  leavesCopies: true,
  files,
  sessionsIn,
};
