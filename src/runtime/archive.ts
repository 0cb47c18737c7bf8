import type { Skill } from "../advisors/advisor.ts";
import type { Vocabulary } from "../evidence/vocabulary.ts";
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
  readonly isSubagent?: boolean;
  /** Names the damaged lines, if there are any. */
  readonly warning?: string;
}

/** The sessions that a harness has saved. Methods reject with a message for the user. */
export interface SessionArchive {
  /** As in "No … session was found". */
  readonly name: string;
  /** The running session's file. */
  readonly currentPath?: string;
  open(path: string): Promise<SavedSession>;
  /** The sessions that were started in this working directory, newest first. */
  find(around: Surroundings): Promise<string[]>;
  /** A session's file, or the sessions below a folder. */
  sessionsAt(path: string): Promise<string[]>;
  /** The sessions of these sessions' subagents. With `cwd`, also those that name no parent but ran there. */
  subagentsOf(paths: readonly string[], cwd?: string): Promise<string[]>;
  /** What the agent would be offered now, for a session that does not say. */
  installedSkills(around: Surroundings): Promise<Skill[]>;
}
