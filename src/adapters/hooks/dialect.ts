import type { Skill } from "../../advisors/advisor.ts";
import type { Outcome } from "../../evidence/call.ts";
import type { Request } from "../../evidence/request.ts";
import type { Vocabulary } from "../../evidence/vocabulary.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import type { Harness } from "../../runtime/harness.ts";
import type { HistoryItem } from "../../transcript/history.ts";
import type { LiveSession } from "./live-session.ts";
import type { Payload } from "./payload.ts";

export type ProgramName = "claude" | "codex";

/** What rules need to know of a harness. Apart from `Dialect`, since the guard loads it before every call. */
export interface Program extends Pick<Harness, "name" | "pluginSetup"> {
  /** Its command, which also names its folder of journals. */
  readonly command: ProgramName;
  readonly vocabulary: Vocabulary;
  /** It puts a call to the user when a hook asks it to. */
  readonly canAsk: boolean;
  /** The folder in which the session began, for a process that the harness has started in `cwd`. */
  projectFolder(around: Surroundings): string;
  /** No payload says so, but the harness's own settings hold the user's answer. Never rejects. */
  isTrusted(around: Surroundings): Promise<boolean>;
}

/** Where Claude Code's hooks and Codex's differ. */
export interface Dialect extends Program {
  readHistory(path: string): AsyncIterable<HistoryItem>;
  installedSkills(around: Surroundings): Promise<Skill[]>;
  /** A prompt is a person's request, or the harness's word that a job has ended, or neither. */
  readPrompt(text: string): { readonly request?: Request; readonly job?: Outcome };
  /** For a harness that gives each subagent a server of its own: whether this event is a subagent's. */
  isSubagent?(payload: Payload): Promise<boolean>;
  /** Before a call or a reply: takes in the calls whose end the harness has not announced. */
  catchUp?(live: LiveSession, payload: Payload): Promise<void>;
  /** Takes in an event that follows a call. True if the turn is over. */
  takeResults(live: LiveSession, payload: Payload): Promise<boolean>;
}
