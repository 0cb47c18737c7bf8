// What a search prints, and whether a command's output reaches the result as the files hold it.
import type { SimpleCommand } from "./command.ts";
import { isFile } from "./files.ts";
import { finderActions } from "./finders.ts";
import { gitWords } from "./git.ts";
import { hasTrait, programOf } from "./programs.ts";

const RECURSIVE = /^(-[a-zA-Z]*[rR]|--(dereference-)?recursive|(-d|--directories=)?recurse$)/;
const SHOWS_NO_LINES = /^(-[a-zA-Z]*[lLcq][a-zA-Z]*$|--files|--count|--quiet)/;

export function runsGrep(command: SimpleCommand): boolean {
  const { program, args } = command;
  if (hasTrait(command, "finder")) return finderActions(command).some(runsGrep);
  return hasTrait({ program: program === "git" ? gitWords(args).verb : program }, "grep");
}

/** Whether a search prints lines, and not just names or counts. */
export function showsLines({ program, args }: SimpleCommand): boolean {
  // ripgrep's `-L` follows links, and in `-tcss` the letters after `t` are a value.
  const others = program === "rg" ? /L|[efgtT].*/g : /[ef].*/;
  return !args.some((arg) => SHOWS_NO_LINES.test(/^-\w/.test(arg) ? arg.replace(others, "") : arg));
}

/** Whether only names or counts of what a command reads reach the result. */
export function isOnlyCounted(command: SimpleCommand, all: readonly SimpleCommand[]): boolean {
  const { pipeline } = command;
  const later = all
    .slice(all.indexOf(command) + 1)
    .filter((one) => pipeline !== undefined && one.pipeline === pipeline);
  if (hasTrait(command, "grep") && !showsLines(command)) return true;
  const counter = later.findIndex((one) => hasTrait(one, "counter") && one.forms.length === 1);
  return counter >= 0 && later.slice(0, counter).every((one) => hasTrait(one, "plain"));
}

/** Whether a search goes through folders by itself. */
export function walksFolders({ program, args, readsPipe }: SimpleCommand, named: readonly string[]): boolean {
  return program.endsWith("grep") ? args.some((arg) => RECURSIVE.test(arg)) : named.length > 0 || !readsPipe;
}

/** Whether what a command prints can still be recognised in the result: nothing rewrites it, or saves it for later. */
export function arrivesAsIs(command: SimpleCommand, all: readonly SimpleCommand[]): boolean {
  const { pipeline, captured } = command;
  const at = all.findIndex(({ forms }) => forms === command.forms);
  const piped = all.slice(at + 1).filter((one) => pipeline !== undefined && one.pipeline === pipeline && one.readsPipe);
  // Any command of the line may be handed a substitution's text.
  const later = captured ? [...piped, ...all.filter((one, index) => index > at || one.program === "")] : piped;
  for (const one of [command, ...later]) {
    if (hasTrait(one, "counter") || (one !== command && one.readsPipe && runsGrep(one) && !showsLines(one)))
      return true;
    if (isFile(one.outputFile ?? "") || (one !== command && !keepsText(one))) return false;
  }
  return true;
}

export function keepsText(command: SimpleCommand): boolean {
  const { keepsText: keeps = false } = programOf(command);
  return typeof keeps === "boolean" ? keeps : keeps(command.args);
}
