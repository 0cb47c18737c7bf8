import { resolve } from "node:path";
import { names, type SimpleCommand } from "./command.ts";

const GREPS = names("grep egrep fgrep rg ag ack");
const PRINTERS = names("cat head tail sed awk nl tac");
const RESHAPERS = names("cut awk sed tr");
/** A loop's variable or a command's output. One in capitals, such as `$LOG`, is the environment's, and names one file. */
const COMPUTED = /^(?!\/).*(?:\$\{?[a-z(]|`)/;
const RECURSIVE = /^(-[a-zA-Z]*[rR]|--(dereference-)?recursive)/;
const SHOWS_NO_LINES = /^(-[a-zA-Z]*[lcq][a-zA-Z]*$|--files|--count)/;
const HIDES_NAMES = {
  rg: /^(-[a-zA-Z]*I[a-zA-Z]*|--no-filename|--json)$/,
  grep: /^(-[a-zA-Z]*h[a-zA-Z]*|--no-filename)$/,
};

export function runsGrep({ program, args }: SimpleCommand): boolean {
  return [program, ...(program === "git" || program === "find" ? args : [])].some((word) => GREPS.includes(word));
}

/** The folders whose files a command prints without saying which file each line is from. */
export function unlabelledFolders(
  command: SimpleCommand,
  all: readonly SimpleCommand[],
  reads: readonly string[],
): readonly string[] {
  const { program, args, directory, forms, dynamic } = command;
  const isFed = forms.some(([word]) => word === "xargs");
  if (program === "find") {
    const hides = findActions(args).some((words) => printsWithoutNames(words, seeksOneFile(command)));
    return hides ? foldersOfFind(command) : [];
  }
  if (runsGrep(command)) {
    if (losesNames(command, all, reads)) return reads.length > 0 ? reads : [directory];
    return isFed && printsWithoutNames([program, ...args], true) ? all.filter(seeksOneFile).flatMap(foldersOfFind) : [];
  }
  if (!PRINTERS.includes(program) || all.some((other) => other.program === "mktemp")) return [];
  if (!isFed && !dynamic.some((word) => COMPUTED.test(word) && reads.includes(resolve(directory, word)))) return [];
  // In `find src | xargs cat` or `for f in src/*; do cat "$f"; done`, only `find` shows where the names come from.
  const finds = all.filter((other) => other.program === "find");
  return finds.length > 0 ? finds.flatMap(foldersOfFind) : [directory];
}

function losesNames(command: SimpleCommand, all: readonly SimpleCommand[], reads: readonly string[]): boolean {
  const { program, args, pipeline } = command;
  const piped = all.filter((other) => pipeline !== undefined && other.pipeline === pipeline);
  const has = (flag: RegExp): boolean => args.some((arg) => flag.test(arg));
  const walks = program.endsWith("grep") ? has(RECURSIVE) : reads.length > 0 || (piped[0] ?? command) === command;
  if (!walks || has(SHOWS_NO_LINES)) return false;
  return has(HIDES_NAMES[program === "rg" ? "rg" : "grep"]) || piped.some((other) => RESHAPERS.includes(other.program));
}

/** The words of each command that `find` runs, with the `;` or `+` that ends it. */
function findActions(args: readonly string[]): (readonly string[])[] {
  return args.flatMap((arg, at) => {
    if (!/^-exec(dir)?$/.test(arg)) return [];
    const end = args.findIndex((word, index) => index > at && /^[;+]$/.test(word));
    return [args.slice(at + 1, end < 0 ? undefined : end + 1)];
  });
}

/** A grep names the file only if it is told to, or is handed several at once. */
function printsWithoutNames([program = "", ...args]: readonly string[], mayGetOne: boolean): boolean {
  if (!GREPS.includes(program)) return PRINTERS.includes(program);
  if (args.some((arg) => /^-[a-zA-Z]?[Hl][a-zA-Z]?$/.test(arg))) return false;
  return (
    mayGetOne || args.at(-1) === ";" || args.some((arg) => HIDES_NAMES[program === "rg" ? "rg" : "grep"].test(arg))
  );
}

/** A name without a wildcard is likely to match a single file. */
function seeksOneFile({ program, args }: SimpleCommand): boolean {
  const isSought = (at: number): boolean =>
    /^-i?name$/.test(args[at - 1] ?? "") && !/^(!|-not)$/.test(args[at - 2] ?? "");
  return program === "find" && args.some((arg, at) => isSought(at) && !/[*?[]/.test(arg) && args[at + 1] !== "-prune");
}

/** The folders that `find` starts from, as typed. */
export function findRoots(args: readonly string[]): readonly string[] {
  const words = args.filter((arg) => !/^-[HLP]$/.test(arg));
  const end = words.findIndex((word) => /^[-(!]/.test(word));
  const roots = end < 0 ? words : words.slice(0, end);
  return roots.length > 0 ? roots : ["."];
}

function foldersOfFind({ args, directory }: SimpleCommand): string[] {
  return findRoots(args).map((root) => resolve(directory, root));
}
