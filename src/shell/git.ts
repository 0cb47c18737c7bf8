import { names, operands, type SimpleCommand } from "./command.ts";
import { move, type Operands } from "./operands/certain.ts";
import type { PossibleOperands } from "./operands/possible.ts";

const VALUED = names("-C -c -m -am -b -B -L -S -G -n --message --grep --author --source --branch --depth");

/** A Git command's verb, and its other words that are no options or excluded paths. */
export function gitWords(args: readonly string[]): { verb: string; words: string[] } {
  const [verb = "", ...words] = operands(args, VALUED);
  return { verb, words: words.filter((word) => !/^:[!^(]/.test(word)) };
}

/** The words for files whose whole text Git prints, as in `show HEAD:a`, `blame a` and `log -L1,9:a`. */
export function gitPrinted(args: readonly string[]): string[] {
  const { verb, words } = gitWords(args);
  if (!/^(show|blame|cat-file|diff|log)$/.test(verb)) return [];
  const ranges = args.filter((arg, at) => verb === "log" && (arg.startsWith("-L") || args[at - 1] === "-L"));
  const afterColon = [...words, ...ranges].flatMap((word) => /:([^:]+)$/.exec(word)?.[1] ?? []);
  return verb === "blame" ? words.slice(-1) : afterColon;
}

const PATCH = /^(-[a-zA-Z]*[pu]$|-U\d|-L|-c$|--(patch|cc|unified|word-diff|color-words|binary))/;
const SUMMARY = /^(-s|-q|--(stat|shortstat|numstat|name-only|name-status|no-patch|quiet|raw|summary|dirstat)(=.*)?)$/;

/** Whether a Git command prints files' text: as a diff, a search, an object or an archive. */
export function gitShowsText(args: readonly string[]): boolean {
  const { verb, words } = gitWords(args);
  const has = (flag: RegExp): boolean => args.slice(args.indexOf(verb) + 1).some((arg) => flag.test(arg));
  if (/^(status|commit)$/.test(verb)) return has(/^(-v+|--verbose)$/);
  if (verb === "stash") return has(PATCH) && /^(show|list)$/.test(words[0] ?? "");
  if (/^(log|reflog|whatchanged|diff-\w+)$/.test(verb)) return has(PATCH);
  if (verb === "cat-file") return !has(/^-[tse]$|^--batch-check/);
  if (verb === "grep") return true;
  return /^(diff|show|archive|format-patch|range-diff|fast-export)$/.test(verb) && (has(PATCH) || !has(SUMMARY));
}

export function gitFiles(command: SimpleCommand): Operands {
  const [verb, ...args] = command.args;
  if (verb === "mv") return move({ ...command, args });
  return verb === "rm" && !args.includes("--cached") ? { writes: operands(args) } : { reads: gitPrinted(command.args) };
}

export function gitMayTouch({ args }: SimpleCommand, certain: Operands): PossibleOperands {
  if (certain.writes) return { ...certain, whole: "writes" };
  const { verb, words: paths } = gitWords(args);
  const afterDashes = args.includes("--") ? args.slice(args.indexOf("--") + 1) : [];
  if (verb === "grep") return { mentions: paths.slice(1) };
  if (/^(add|diff|show|blame|log|cat-file|archive|hash-object)$/.test(verb))
    return { mentions: paths, reads: gitPrinted(args) };
  if (verb === "clone") return { writes: [paths[1] ?? "."] };
  if (paths[0] === "add" && /^(submodule|worktree)$/.test(verb))
    return { writes: [paths[verb === "worktree" ? 1 : 2] ?? "."] };
  if (!gitRewrites(args)) return {};
  if (verb === "clean") return { writes: ["."] };
  // The first word of a checkout may be a branch, and that of a stash is its verb.
  const takesPaths = verb === "checkout" || (verb === "stash" && paths[0] === "push");
  const files = paths.filter((word, at) => verb === "restore" || (takesPaths && (at > 0 || /[./]/.test(word))));
  return { writes: files.length + afterDashes.length > 0 ? [...files, ...afterDashes] : ["."] };
}

export function gitRewrites(args: readonly string[]): boolean {
  const [verb, ...rest] = operands(args, ["-C", "-c"]);
  const has = (list: string): boolean => names(list).some((option) => args.includes(option));
  switch (verb) {
    case "apply":
      return !has("--check --stat --numstat --cached");
    case "stash":
      return !/^(list|show|drop|clear|create)$/.test(rest[0] ?? "");
    case "checkout":
    case "switch":
      // A new branch at the current commit leaves the files alone.
      return !has("-b -B -c --create") || rest.length > 1;
    case "restore":
      return !has("--staged -S") || has("--worktree -W");
    case "reset":
      return has("--hard --merge --keep");
    case "clean":
      return !args.some((arg) => /^(-[a-z]{0,4}n|--dry-run)/.test(arg));
    default:
      return /^(merge|rebase|pull|cherry-pick|revert|am)$/.test(verb ?? "");
  }
}
