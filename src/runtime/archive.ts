import type { Skill } from "../advisors/advisor.ts";
import type { Vocabulary } from "../evidence/vocabulary.ts";
import { typedPath } from "../lib/paths/resolve.ts";
import type { Surroundings } from "../lib/surroundings.ts";
import type { HistoryItem } from "../transcript/history.ts";

/** A session's current branch, oldest item first. Each call starts again from the top. */
export type HistoryStream = () => AsyncIterable<HistoryItem> | Iterable<HistoryItem>;

export interface SavedSession {
  /** Absent for the running one. */
  readonly path?: string;
  /** Where the agent worked, on the machine that saved the session. */
  readonly cwd: string | undefined;
  readonly vocabulary: Vocabulary;
  readonly history: HistoryStream;
  /** The names of the tools that were called. */
  readonly tools: ReadonlySet<string>;
  /** The name of its own archive, where one stands for several. */
  readonly harness?: string;
  readonly isSubagent?: boolean;
  /** It may start with a copy of another session, in which the times are new. */
  readonly isFork?: boolean;
  /** Names the damaged lines, if there are any. */
  readonly warning?: string;
}

export interface FoundSession {
  /** Its file, with `#` and its id if the file holds many. */
  readonly path: string;
  readonly savedAt: number;
}

/** The sessions that a harness has saved. Methods reject with a message for the user. */
export interface SessionArchive {
  /** As in "No … session was found". */
  readonly name: string;
  /** The other harnesses that it reads. */
  readonly otherNames?: string;
  /** The running session's file. */
  readonly currentPath?: string;
  /** Whether the file is of this harness, by its content. */
  recognises(path: string): Promise<boolean>;
  open(path: string): Promise<SavedSession>;
  /** The sessions that were started in this working directory, newest first. */
  find(around: Surroundings): Promise<FoundSession[]>;
  /** The sessions in a file, or below a folder. */
  sessionsAt(path: string): Promise<string[]>;
  /** The sessions of these sessions' subagents. With `cwd`, also those that name no parent but ran there. */
  subagentsOf(paths: readonly string[], cwd?: string): Promise<string[]>;
  /** What the agent would be offered now, for a session that does not say. */
  installedSkills(around: Surroundings, harness?: string): Promise<Skill[]>;
}

export function newestFirst<Session extends FoundSession>(sessions: readonly Session[]): Session[] {
  return sessions.toSorted((a, b) => b.savedAt - a.savedAt);
}

/** The sessions at these paths, or with none this project's, oldest first; then their subagents'. */
export async function listSessions(
  archive: SessionArchive,
  typed: readonly string[],
  around: Surroundings,
): Promise<{ path: string; isSubagent: boolean }[]> {
  const own = typed.length > 0 ? [] : (await archive.find(around)).map(({ path }) => path).reverse();
  for (const path of typed) own.push(...(await archive.sessionsAt(typedPath(path, around))));
  const children = new Set(await archive.subagentsOf(own, typed.length > 0 ? undefined : around.cwd));
  return [...new Set([...own, ...children])].map((path) => ({ path, isSubagent: children.has(path) }));
}
