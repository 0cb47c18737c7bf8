import type { Action } from "../../evidence/action.ts";
import { recognise } from "../../evidence/checks/recognise.ts";
import type { FileState } from "../../lib/files/state.ts";
import { isInside } from "../../lib/paths/resolve.ts";
import type { SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { hasTrait } from "../../shell/programs.ts";
import { isFormatter } from "../../shell/rewriters.ts";

/** What a call may do to files that it does not name, widest first. */
const SIDE_EFFECTS = [
  /** It may also move or delete them. */
  "anything",
  /** It may change them, and is not expected to take anything away. */
  "rewrites",
  /** A check runs long and writes little, so a change in that time may well be the user's. */
  "unsure",
  "nothing",
] as const;
export type SideEffects = (typeof SIDE_EFFECTS)[number];

export function sideEffectsOf({ kind, commands, unresolved, changesFiles }: Action): SideEffects {
  if (kind === "delegate") return "anything";
  if (kind === "script") return changesFiles ? "anything" : "rewrites";
  if (kind === "edit") return unresolved.length > 0 ? "rewrites" : "nothing";
  if (kind === "other" || kind === "poll") return "unsure";
  if (kind !== "shell") return "nothing";
  const ofCommands = commands.map(sideEffectsOfCommand);
  return SIDE_EFFECTS.find((sideEffects) => ofCommands.includes(sideEffects)) ?? "anything";
}

function sideEffectsOfCommand(command: SimpleCommand): SideEffects {
  if (isFormatter(command)) return "rewrites";
  const { changesFiles, unresolved } = fileEffects(command);
  if (changesFiles && unresolved.length > 0) return "anything";
  if (hasTrait(command, "plain")) return hasTrait(command, "scriptable") ? "rewrites" : "nothing";
  const check = recognise(command, []);
  return check && !check.needsSummary ? "unsure" : "anything";
}

export interface OpenCall {
  readonly action: Action;
  readonly sideEffects: SideEffects;
  /** The paths that it names. */
  readonly found: ReadonlyMap<string, FileState>;
}

/** A command may name a folder. */
export function needsTreeLook({ action, sideEffects }: OpenCall): boolean {
  return sideEffects !== "nothing" || action.kind === "shell";
}

/** Whether a change to `path` while the call ran is taken for its work. */
export function accountsFor({ sideEffects, action, found }: OpenCall, path: string): boolean {
  if (sideEffects === "anything" || sideEffects === "rewrites") return true;
  return action.kind === "shell" && [...found.keys()].some((named) => isInside(named, path));
}
