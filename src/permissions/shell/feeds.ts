import { names, operands, optionValues, type SimpleCommand } from "../../evidence/shell/command.ts";
import { namedFiles } from "../../evidence/shell/files.ts";
import { gitWords } from "../../evidence/shell/git.ts";
import { findRoots } from "../../evidence/shell/walks.ts";

const FIND_ACTION = /^-(exec|execdir|ok)$/;
const FD_ACTION = /^(-[xX]|--exec(-batch)?)$/;

/** The files that a command walks to, for itself or for the next in its pipeline. */
interface Feed {
  readonly roots: readonly string[];
  readonly names?: readonly string[];
  readonly skips?: readonly string[];
}

export function isFinder({ program }: SimpleCommand): boolean {
  return /^(find|fd|fdfind)$/.test(program);
}

export function feedOf(command: SimpleCommand): Feed {
  const { program, args } = command;
  const filters = (globs: string[]): string[] | undefined => (globs.length > 0 ? globs : undefined);
  const from = (roots: readonly string[] = []): readonly string[] => (roots.length > 0 ? roots : ["."]);
  if (program === "find") return { roots: findRoots(args), names: findNames(args) };
  if (isFinder(command)) {
    const own = before(args, FD_ACTION);
    const endings = optionValues(own, ["-e", "--extension"]).map((ending) => `*.${ending}`);
    return { roots: from(operands(own, names("-e -t -E -d --extension --type")).slice(1)), names: filters(endings) };
  }
  if (program === "git") {
    const { verb, words } = gitWords(args);
    const specs = verb === "ls-files" ? words : verb === "grep" ? words.slice(1) : [];
    const areNames = specs.every((spec) => /^\*[^/]*$/.test(spec));
    return areNames || specs.some((spec) => spec.includes("*"))
      ? { roots: ["."], names: areNames ? filters(specs) : undefined }
      : { roots: specs };
  }
  if (/^(ls|echo)$/.test(program)) return { roots: from(operands(args)) };
  if (!/grep$|^(rg|ag)$/.test(program)) return { roots: ["."] };
  const globs = optionValues(args, names("--include -g --glob"));
  const negated = globs.flatMap((glob) => (glob.startsWith("!") ? glob.slice(1) : []));
  return {
    roots: from(namedFiles(command).reads),
    names: filters(globs.filter((glob) => !glob.startsWith("!")).map((glob) => glob.replace(/^.*\//, ""))),
    skips: [...optionValues(args, ["--exclude", "--exclude-dir"]), ...negated],
  };
}

/** The command that `find` or `fd` runs on what it finds. */
export function findAction(command: SimpleCommand): SimpleCommand | undefined {
  const action = command.program === "find" ? FIND_ACTION : FD_ACTION;
  const at = command.args.findIndex((arg) => action.test(arg));
  const [program, ...rest] = at < 0 ? [] : command.args.slice(at + 1);
  return program === undefined ? undefined : { ...command, program, args: before(rest, /^[;+]$/) };
}

/** Its name filters, if every file that it takes must pass one. */
function findNames(args: readonly string[]): readonly string[] | undefined {
  const globs = args.filter((_, at) => args[at - 1] === "-name" && !/^(!|-not)$/.test(args[at - 2] ?? ""));
  const branches = args.filter((arg) => /^-or?$/.test(arg)).length + 1;
  return globs.length >= branches && !args.includes("-prune") ? globs : undefined;
}

function before(args: readonly string[], end: RegExp): readonly string[] {
  const at = args.findIndex((arg) => end.test(arg));
  return at < 0 ? args : args.slice(0, at);
}
