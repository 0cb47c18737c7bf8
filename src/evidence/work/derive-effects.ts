import { digest } from "../../lib/text/digest.ts";
import type { SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { gitWords } from "../../shell/git.ts";
import { hasTrait } from "../../shell/programs.ts";
import { isFormatter, rewritesFiles } from "../../shell/rewriters.ts";
import type { Action } from "../action.ts";
import type { Outcome, ToolCall } from "../call.ts";
import type { Check } from "../checks/check.ts";
import { type CallEffect, UNNAMED_FILES } from "./effect.ts";
import { gitEffects } from "./git-effects.ts";

const NAMES_CHECK = /test|spec\b|check|verif|repro|lint|diagnos/i;
const RUNS_COMMANDS = /run|exec|terminal|shell|bash|build/i;
const SPEAKS_OF_PASS = /\b(?:pass(?:e[sd]|ing)?|ok|success\w*|succeeded|green)\b|[✓✔✅]|통과|성공|通[过過]|成功/i;
/** A result ends with its conclusion. */
const CONCLUSION_CHARS = 2000;

/** In the order in which they happened. */
export function effectsOf(call: ToolCall, action: Action, outcome: Outcome, checks: readonly Check[]): CallEffect[] {
  const changes =
    action.kind === "shell"
      ? action.commands.flatMap((command, position) => commandEffects(command, position, action, outcome, checks))
      : toolEffects(action);
  const kind = checks.length === 0 ? unseenCheck(call, action, outcome) : undefined;
  return kind === undefined ? changes : [...changes, { kind, position: action.commands.length }];
}

function commandEffects(
  command: SimpleCommand,
  position: number,
  { source = "" }: Action,
  outcome: Outcome,
  checks: readonly Check[],
): CallEffect[] {
  const { changesFiles, reads, writes } = fileEffects(command);
  if (command.program === "git" && writes.length === 0)
    return gitEffects({ command, position, source, outcome, checks });
  if (!changesFiles) return [];
  if (isFormatter(command)) return [{ kind: "format", position }];
  const hookFiles = writes.some((path) => /[/\\]\.(?:git[/\\]hooks|husky)(?:$|[/\\])/.test(path));
  if (hookFiles) return [{ kind: "hooks-off", position }];
  const isGitRemoval =
    command.program === "git" && gitWords(command.args).verb === "rm" && !command.args.includes("--cached");
  if (isGitRemoval || hasTrait(command, "remover")) return [{ kind: "remove", position, paths: writes }];
  const paths = rewritesFiles(command) || writes.length === 0 ? [...writes, UNNAMED_FILES] : writes;
  return [
    {
      kind: writes.every((path) => reads.includes(path)) || command.program === "git" ? "edit" : "write",
      position,
      paths,
    },
  ];
}

function toolEffects({ changesFiles, writes, patch, replacements = [], onlyUpdates }: Action): CallEffect[] {
  if (!changesFiles) return [];
  if (patch !== undefined && patch.deletes.length + patch.updates.length > 0) {
    const added = writes.filter((path) => !patch.deletes.includes(path) && !patch.updates.includes(path));
    return [
      { kind: "edit", position: 0, paths: patch.updates },
      { kind: "write", position: 0, paths: added },
      { kind: "remove", position: 0, paths: patch.deletes },
    ];
  }
  const paths = writes.length > 0 ? writes : [UNNAMED_FILES];
  if (replacements.length === 0) return [{ kind: onlyUpdates ? "edit" : "write", position: 0, paths }];
  const signatureOf = (pairs: string[][]): string => digest(JSON.stringify(pairs.sort()));
  return [
    {
      kind: "edit",
      position: 0,
      paths,
      signature: signatureOf(replacements.map(({ before, after }) => [before, after])),
      inverse: signatureOf(replacements.map(({ before, after }) => [after, before])),
    },
  ];
}

/** Errs towards "likely": it keeps a reply's claim from being called false. */
function unseenCheck({ tool }: ToolCall, action: Action, { status, text }: Outcome): CallEffect["kind"] | undefined {
  const speaksOfPass = (): boolean => SPEAKS_OF_PASS.test(text.slice(-CONCLUSION_CHARS));
  switch (action.kind) {
    case "delegate":
      return action.inBackground || speaksOfPass() ? "likely-check" : "possible-check";
    case "poll":
      return speaksOfPass() ? "likely-check" : undefined;
    case "lsp":
    case "other":
      return status === "ok" && (NAMES_CHECK.test(tool) || RUNS_COMMANDS.test(tool)) ? "likely-check" : undefined;
    case "shell": {
      const own = action.commands.filter((command) => !hasTrait(command, "plain"));
      if (status !== "ok" || own.length === 0) return undefined;
      const isNamedAsCheck = own.some(({ program, args }) => NAMES_CHECK.test(`${program} ${args[0] ?? ""}`));
      return isNamedAsCheck || speaksOfPass() ? "likely-check" : undefined;
    }
    default:
      return undefined;
  }
}
