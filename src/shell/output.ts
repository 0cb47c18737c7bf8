// What a search prints, and whether a command's output reaches the result as the files hold it.
import { names, operands, optionValues, type SimpleCommand, unbundled } from "./command.ts";
import { isFile } from "./files.ts";
import { finderActions, isFinder } from "./finders.ts";
import { gitWords } from "./git.ts";

const GREPS = names("grep egrep fgrep rg ag ack");
const RECURSIVE = /^(-[a-zA-Z]*[rR]|--(dereference-)?recursive)/;
const SHOWS_NO_LINES = /^(-[a-zA-Z]*[lLcq][a-zA-Z]*$|--files|--count|--quiet)/;
/** They pick, order, cut or frame text, and rewrite none. */
const KEEP_TEXT = names(
  "cat head tail nl tac less more bat sort uniq column paste diff comm strings fold expand echo printf read test [ [[ true cd get-content select-string select-object",
);
/** Nothing of the text comes out of them. */
const COUNTERS = /^(wc|cksum|(md5|sha\d*)(sum)?)$/;

export function runsGrep(command: SimpleCommand): boolean {
  const { program, args } = command;
  if (isFinder(command)) return finderActions(command).some(runsGrep);
  return GREPS.includes(program === "git" ? gitWords(args).verb : program);
}

/** Whether a search prints lines, and not just names or counts. */
export function showsLines({ args }: SimpleCommand): boolean {
  return !args.some((arg) => SHOWS_NO_LINES.test(arg));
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
    if (COUNTERS.test(one.program) || (one !== command && one.readsPipe && runsGrep(one) && !showsLines(one)))
      return true;
    if (isFile(one.outputFile ?? "") || (one !== command && !keepsText(one))) return false;
  }
  return true;
}

export function keepsText(command: SimpleCommand): boolean {
  const { args } = command;
  const program = command.program.toLowerCase();
  const has = (pattern: RegExp): boolean => args.some((arg) => pattern.test(arg));
  if (GREPS.includes(program)) return program !== "rg" || !has(/^(-r|--replace|--pre)/);
  switch (program) {
    case "cut":
      return !optionValues(unbundled(args, "dfcb"), names("-f -c -b --fields")).some((list) => list.includes(","));
    case "sed":
    case "gsed":
      // Letters that are mapped, regrouped or replaced all along a line.
      return !has(/(^|[;\s])y\W|\\\d|[/|#]g\w?\s*($|;)/);
    case "awk":
    case "gawk":
      return !has(/\w\(|>\s*"/) && (operands(args, ["-F", "-v"])[0]?.match(/\$\w/g)?.length ?? 0) < 2;
    case "jq":
      return !has(/@\w|explode|split|sub\(|case\b/);
    case "tar":
      return /^[a-zA-Z]*[Ot]/.test(args[0] ?? "") || has(/^-[a-zA-Z]*[Ot]|^--(to-stdout|list)$/);
    default:
      return program === "" || KEEP_TEXT.includes(program) || COUNTERS.test(program);
  }
}
