import { resolve } from "node:path";
import { names, type SimpleCommand } from "./command.ts";
import { finderActions, finderRoots, isFinder, seeksOneFile } from "./finders.ts";

const GREPS = names("grep egrep fgrep rg ag ack");
const PRINTERS = names("cat head tail sed awk nl tac");
const RESHAPERS = names("cut awk sed tr");
/** A loop's variable or a command's output. One in capitals, such as `$LOG`, is the environment's, and names one file. */
const COMPUTED = /^(?!\/).*(?:\$\{?[a-z(]|`)/;
const PLAIN_GLOB = /^[^$`*]*\*[^$`]*$/;
const RECURSIVE = /^(-[a-zA-Z]*[rR]|--(dereference-)?recursive)/;
const SHOWS_NO_LINES = /^(-[a-zA-Z]*[lcq][a-zA-Z]*$|--files|--count)/;
const HIDES_NAMES = {
  rg: /^(-[a-zA-Z]*I[a-zA-Z]*|--no-filename|--json)$/,
  grep: /^(-[a-zA-Z]*h[a-zA-Z]*|--no-filename)$/,
};

export function runsGrep(command: SimpleCommand): boolean {
  const { program, args } = command;
  if (isFinder(command)) return finderActions(command).some(runsGrep);
  return [program, ...(program === "git" ? args : [])].some((word) => GREPS.includes(word));
}

/** The folders whose files a command prints without saying which file each line is from. */
export function unlabelledFolders(
  command: SimpleCommand,
  all: readonly SimpleCommand[],
  reads: readonly string[],
): readonly string[] {
  const { program, directory, forms, dynamic } = command;
  const isFed = forms.some(([word]) => word === "xargs");
  if (isFinder(command)) {
    const hides = finderActions(command).some((action) =>
      printsWithoutNames(action, !action.batched || seeksOneFile(command)),
    );
    return hides ? foldersOfFind(command) : [];
  }
  if (runsGrep(command)) {
    if (losesNames(command, all, reads)) return reads.length > 0 ? reads : [directory];
    return isFed && printsWithoutNames(command, true) ? all.filter(seeksOneFile).flatMap(foldersOfFind) : [];
  }
  if (!PRINTERS.includes(program) || all.some((other) => other.program === "mktemp")) return [];
  if (!isFed && !dynamic.some((word) => COMPUTED.test(word) && reads.includes(resolve(directory, word)))) return [];
  // In `find src | xargs cat` or `for f in src/*; do cat "$f"; done`, only the finder shows where the names come from.
  const finds = all.filter((other) => isFinder(other) && mayFeed(other, command));
  return finds.length > 0 ? finds.flatMap(foldersOfFind) : [directory];
}

function mayFeed(finder: SimpleCommand, { forms, pipeline, loops = {} }: SimpleCommand): boolean {
  if (pipeline !== undefined && pipeline === finder.pipeline) return true;
  const loopsOverGlob = Object.values(loops).some((words) => words.some((word) => PLAIN_GLOB.test(word)));
  return !loopsOverGlob && !forms.some(([word]) => word === "xargs");
}

/** Whether a search prints lines, and not just names or counts. */
export function showsLines({ args }: SimpleCommand): boolean {
  return !args.some((arg) => SHOWS_NO_LINES.test(arg));
}

function losesNames(command: SimpleCommand, all: readonly SimpleCommand[], reads: readonly string[]): boolean {
  const { program, args, pipeline } = command;
  const piped = all.filter((other) => pipeline !== undefined && other.pipeline === pipeline);
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const walks = program.endsWith("grep") ? has(RECURSIVE) : reads.length > 0 || (piped[0] ?? command) === command;
  if (!walks || !showsLines(command)) return false;
  return has(HIDES_NAMES[program === "rg" ? "rg" : "grep"]) || piped.some((other) => RESHAPERS.includes(other.program));
}

/** A grep names the file only if it is told to, or is handed several at once. */
function printsWithoutNames(command: SimpleCommand, mayGetOne: boolean): boolean {
  const { program, args } = command;
  // A finder that another one runs is not taken apart.
  if (isFinder(command)) return args.some((arg) => PRINTERS.includes(arg) || GREPS.includes(arg));
  if (!GREPS.includes(program)) return PRINTERS.includes(program);
  if (args.some((arg) => /^-[a-zA-Z]?[Hl][a-zA-Z]?$/.test(arg))) return false;
  return mayGetOne || args.some((arg) => HIDES_NAMES[program === "rg" ? "rg" : "grep"].test(arg));
}

function foldersOfFind(finder: SimpleCommand): string[] {
  return finderRoots(finder).map((root) => resolve(finder.directory, root));
}
