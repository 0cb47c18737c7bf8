import type { Action } from "../../evidence/action.ts";
import { recognise } from "../../evidence/checks/recognise.ts";
import type { FileState } from "../../lib/files/state.ts";
import { isInside } from "../../lib/paths/resolve.ts";
import type { SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { hasTrait } from "../../shell/programs.ts";
import { isFormatter } from "../../shell/rewriters.ts";

/** What a call may do to files that it does not name, widest first. */
const REACHES = [
  /** It may also move or delete them. */
  "anything",
  /** It may change them, and is not expected to take anything away. */
  "rewrites",
  /** A check runs long and writes little, so a change in that time may well be the user's. */
  "unsure",
  "nothing",
] as const;
export type Reach = (typeof REACHES)[number];

export function reachOf({ kind, commands, unresolved, changesFiles }: Action): Reach {
  if (kind === "delegate") return "anything";
  if (kind === "script") return changesFiles ? "anything" : "rewrites";
  if (kind === "edit") return unresolved.length > 0 ? "rewrites" : "nothing";
  if (kind === "other" || kind === "poll") return "unsure";
  if (kind !== "shell") return "nothing";
  const reaches = commands.map(reachOfCommand);
  return REACHES.find((reach) => reaches.includes(reach)) ?? "anything";
}

function reachOfCommand(command: SimpleCommand): Reach {
  if (isFormatter(command)) return "rewrites";
  const { changesFiles, unresolved } = fileEffects(command);
  if (changesFiles && unresolved.length > 0) return "anything";
  if (hasTrait(command, "plain")) return hasTrait(command, "scriptable") ? "rewrites" : "nothing";
  const check = recognise(command, []);
  return check && !check.needsSummary ? "unsure" : "anything";
}

export interface OpenCall {
  readonly action: Action;
  readonly reach: Reach;
  /** The paths that it names. */
  readonly found: ReadonlyMap<string, FileState>;
}

/** A command may name a folder. */
export function needsLooks({ action, reach }: OpenCall): boolean {
  return reach !== "nothing" || action.kind === "shell";
}

/** Whether a change to `path` while the call ran is taken for its work. */
export function accountsFor({ reach, action, found }: OpenCall, path: string): boolean {
  if (reach === "anything" || reach === "rewrites") return true;
  return action.kind === "shell" && [...found.keys()].some((named) => isInside(named, path));
}
