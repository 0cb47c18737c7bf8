import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { operands, type SimpleCommand } from "../../evidence/shell/command.ts";
import { gitPrinted, gitShowsText, gitWords } from "../../evidence/shell/git.ts";
import { arrivesAsIs, runsGrep, showsLines } from "../../evidence/shell/walks.ts";
import { gitRootOf } from "../below.ts";
import type { Touch } from "../touch.ts";

const SAVES_OR_PACKS = /^(--output|--format=(zip|tgz|tar\.))/;

/** The tracked files that a Git command prints as a diff, a search or an archive. */
export function gitTouches(command: SimpleCommand, all: readonly SimpleCommand[]): Touch[] {
  const { program, args, directory } = command;
  if (program !== "git" || !gitShowsText(args) || (runsGrep(command) && !showsLines(command))) return [];
  const { verb, words } = gitWords(args);
  const given = words.slice(verb === "grep" ? 1 : 0);
  // `git show HEAD:a` prints the file that it names, and no other.
  if (verb === "show" && given.length > 0 && gitPrinted(args).length === given.length) return [];
  const specs = args.includes("--") ? args.slice(args.indexOf("--") + 1) : given;
  const paths = specs.map((word) => resolve(directory, word)).filter((path) => existsSync(path));
  const isNarrowed = paths.length > 0 && (!args.includes("--") || paths.length === specs.length);
  const isKept =
    args.some((arg) => SAVES_OR_PACKS.test(arg) || (verb === "archive" && arg.startsWith("-o"))) ||
    (verb === "format-patch" && !args.includes("--stdout"));
  const how: Touch = {
    use: "read",
    deep: true,
    doubt: `what git ${verb} prints`,
    git: revisionsOf(command),
    printed: !isKept && arrivesAsIs(command, all),
    skips: args.flatMap((arg) => /^:(?:[!^]|\(exclude\))(.+)/.exec(arg)?.[1] ?? []),
    passesOver:
      verb === "archive" || args.some((arg) => /^(-a|--text)$/.test(arg)) ? ["ignored"] : ["ignored", "binary"],
  };
  return (isNarrowed ? paths : [gitRootOf(directory) ?? directory]).map((path) => ({ ...how, path }));
}

/** The commits that a command names, if it looks at no others. A word that turns out to be none stands for all of them. */
function revisionsOf({ args, directory }: SimpleCommand): NonNullable<Touch["git"]> {
  const { verb } = gitWords(args);
  if (/^(status|commit)$/.test(verb)) return [];
  const end = args.indexOf("--");
  // An option's value is taken for a revision too, which is the safe mistake.
  const words = operands(args.slice(args.indexOf(verb) + 1, end < 0 ? undefined : end));
  const hasPattern = verb === "grep" && !args.some((arg) => /^-[a-zA-Z]*[ef]/.test(arg));
  const named = words.slice(hasPattern ? 1 : 0).filter((word) => end >= 0 || !existsSync(resolve(directory, word)));
  // `show` walks a range, and `diff a...b` starts at a commit that neither names.
  const isRange = named.some((word) => word.includes(verb === "diff" ? "..." : ".."));
  const walks = verb === "show" && args.some((arg) => /^(-n?\d|-n$|--(all|branches|tags|remotes|max-count))/.test(arg));
  return /^(diff|grep|show|archive)$/.test(verb) && !isRange && !walks
    ? named.flatMap((word) => word.split("..")).filter(Boolean)
    : "history";
}
