import type { SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { hasTrait } from "../../shell/programs.ts";
import { isFormatter } from "../../shell/rewriters.ts";
import type { Action } from "../action.ts";
import { recognise } from "../checks/recognise.ts";
import type { Evidence } from "../record.ts";

/** What a call that is about to run may do to the work tree. */
export type CallRole =
  | "reads"
  /** Only checks and formatters. What they write is nobody's edit. */
  | "tools"
  | "writes"
  /** It may edit, and it also runs a check, a formatter or a Git command that swaps files. */
  | "writes-and-checks"
  /** A script that makes calls, and writes nothing itself as far as its code shows. */
  | "makes-calls"
  | "delegates";

export function callRoleOf(action: Action, { checkPatterns, work }: Evidence): CallRole {
  const { kind, commands, changesFiles } = action;
  if (kind === "delegate") return "delegates";
  if (kind === "script" && !changesFiles) return "makes-calls";
  if (kind !== "shell") return changesFiles || kind === "other" ? "writes" : "reads";

  const isTool = (command: SimpleCommand): boolean => {
    const check = recognise(command, checkPatterns);
    return (check !== undefined && !check.needsSummary) || isFormatter(command);
  };
  const swapsFiles = (command: SimpleCommand): boolean =>
    command.program === "git" && fileEffects(command).changesFiles;
  const mayEdit = (command: SimpleCommand): boolean => {
    const { changesFiles: writesAny, writes, unresolved } = fileEffects(command);
    const writesCode = writesAny && (unresolved.length > 0 || writes.some((path) => work.coverage.isCode(path)));
    return writesCode || !hasTrait(command, "plain") || (command.program === "git" && command.args.includes("commit"));
  };
  const others = commands.filter((command) => !isTool(command));
  const hasTool = others.length < commands.length;
  if (!others.some(mayEdit)) return hasTool ? "tools" : commands.length > 0 ? "reads" : "writes";
  return hasTool || others.some(swapsFiles) ? "writes-and-checks" : "writes";
}
