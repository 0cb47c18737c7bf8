import { readdir, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { typedPath } from "../../../lib/paths/resolve.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { type FoundSession, newestFirst } from "../../../runtime/archive.ts";
import { readHeader } from "./file.ts";

/** Each keeps its files under `.<name>`, and reads variables that start with its name. */
export const HOST_NAMES = ["omo", "senpi", "pi"] as const;

function foldersNamedBy(suffix: string, around: Surroundings): string[] {
  return HOST_NAMES.map((name) => around.env[`${name.toUpperCase()}_${suffix}`]).flatMap((folder) =>
    folder ? typedPath(folder, around) : [],
  );
}

/** Where the hosts may keep sessions and the user's skills. senpi and OmO also accept one inside the project. */
export function agentDirs(around: Surroundings): string[] {
  const usual = [around.cwd, around.home].flatMap((base) => HOST_NAMES.map((name) => join(base, `.${name}`, "agent")));
  return [...new Set([...foldersNamedBy("CODING_AGENT_DIR", around), ...usual])];
}

async function sessionsIn(folder: string, cwd: string): Promise<FoundSession[]> {
  const names = await readdir(folder).catch(() => []);
  const sessions = [];
  for (const path of names.filter((name) => name.endsWith(".jsonl")).map((name) => join(folder, name))) {
    const [header, file] = await Promise.all([readHeader(path), stat(path)]).catch(() => []);
    // `/a/b` and `/a-b` share a folder name, and a folder named by a variable holds every project's sessions.
    if (header && file && resolve(header.cwd ?? cwd) === cwd) sessions.push({ path, savedAt: file.mtimeMs });
  }
  return sessions;
}

/** The sessions that any host saved for this working directory, newest first. */
export async function findSessions(around: Surroundings, alsoIn: readonly string[] = []): Promise<FoundSession[]> {
  const cwd = resolve(around.cwd);
  const name = `--${cwd.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}--`;
  const folders = new Set([
    ...agentDirs(around).map((folder) => join(folder, "sessions", name)),
    ...foldersNamedBy("CODING_AGENT_SESSION_DIR", around),
    ...alsoIn,
  ]);
  const sessions = await Promise.all([...folders].map((folder) => sessionsIn(folder, cwd)));
  return newestFirst(sessions.flat());
}
