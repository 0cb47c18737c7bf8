import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { operands, type SimpleCommand } from "../../../shell/command.ts";
import { isFile } from "../../../shell/files.ts";
import { gitPrinted, gitShowsText, gitWords } from "../../../shell/git.ts";
import { arrivesAsIs, runsGrep, showsLines } from "../../../shell/output.ts";
import { gitRootOf } from "../below.ts";
import type { FileAccess, GitComparison } from "../file-access.ts";
import { operandsOf } from "./operands.ts";
import { pathspecWalk } from "./walk.ts";

const SAVES_OR_PACKS = /^(--output|--format=(zip|tgz|tar\.))/;
/** Options that change a patch's format, and bring no other file or commit into it. */
const FORMAT_OPTIONS =
  /^(-[puwbM]|-U\d+|--(|patch|cached|staged|binary|oneline|stat|no-(color|prefix|ext-diff)|(color|color-words|word-diff|format|pretty|unified)(=.*)?))$/;
const COUNT = /^(?:-n?|--max-count=)(\d+)$/;

/** The tracked files that a Git command prints as a diff, a search or an archive. */
export function gitAccesses(command: SimpleCommand, all: readonly SimpleCommand[]): FileAccess[] {
  const { program, args, directory } = command;
  if (program !== "git" || !gitShowsText(args) || (runsGrep(command) && !showsLines(command))) return [];
  const { verb, words } = gitWords(args);
  const given = words.slice(verb === "grep" ? 1 : 0);
  // `git show HEAD:a` prints the file that it names, and no other.
  if (verb === "show" && given.length > 0 && gitPrinted(args).length === given.length) return [];
  const specs = args.includes("--") ? args.slice(args.indexOf("--") + 1) : given;
  const paths = specs.map((word) => resolve(directory, word)).filter((path) => existsSync(path));
  // Without `--`, a glob may be a path too, and after an option's number a search's pattern may look like one.
  const areAllPaths = args.includes("--")
    ? paths.length === specs.length
    : !words.some((word, at) => (verb === "grep" && at === 0 ? /^\d+$/ : /[*?[]/).test(word));
  const isNarrowed = paths.length > 0 && areAllPaths && !args.some((arg) => /^--(full-diff|follow)$/.test(arg));
  const skips = args.flatMap((arg) => /^:(?:[!^]|\(exclude\))(.+)/.exec(arg)?.[1] ?? []);
  const compares = comparisonOf(command, all);
  const adds = all.filter(
    (one) => one.program === "git" && /^(add|stash)$/.test(gitWords(one.args).verb) && one.forms !== command.forms,
  );
  const takesIgnored =
    args.some((arg) => /^--no-(index|exclude)/.test(arg)) ||
    adds.some((one) => one.args.some((arg) => /^(-\w*[fa]|--force)/.test(arg)));
  const endings = args.includes("--") ? specs.filter((spec) => !spec.startsWith(":")) : [];
  const areEndings =
    endings.length > 0 &&
    skips.length + endings.length === specs.length &&
    endings.every((spec) => /^\*\.\w+$/.test(spec));
  const isKept =
    args.some((arg) => SAVES_OR_PACKS.test(arg) || (verb === "archive" && arg.startsWith("-o"))) ||
    (verb === "format-patch" && !args.includes("--stdout"));
  const how: FileAccess = {
    use: "read",
    deep: true,
    doubt: `what git ${verb} prints`,
    git: revisionsOf(command),
    compares,
    printed: !isKept && arrivesAsIs(command, all),
    skips,
    walk: { ...pathspecWalk(skips, directory), names: areEndings ? endings : undefined, obeysGit: !takesIgnored },
    alsoUntracked: takesIgnored || args.includes("--untracked") || (adds.length > 0 && compares === undefined),
    passesOver: [
      ...(args.some((arg) => /^--(no-index|untracked)/.test(arg)) ? [] : (["ignored"] as const)),
      ...(verb === "archive" || args.some((arg) => /^(-a|--text)$/.test(arg)) ? [] : (["binary"] as const)),
    ],
  };
  return (isNarrowed ? paths : [gitRootOf(directory) ?? directory]).map((path) => ({ ...how, path }));
}

/** What a Git command compares. Undefined if its options or earlier commands leave the patch's files open. */
function comparisonOf(command: SimpleCommand, all: readonly SimpleCommand[]): GitComparison | undefined {
  const { verb } = gitWords(command.args);
  const args = command.args.slice(command.args.indexOf(verb) + 1);
  const options = args.flatMap((arg, at) => (arg === "-n" ? `-n${args[at + 1]}` : arg.startsWith("-") ? arg : []));
  const count = options.map((option) => COUNT.exec(option)?.[1]).findLast(Boolean);
  const before = all.slice(
    0,
    all.findIndex(({ forms }) => forms === command.forms),
  );
  const verbs = before.flatMap(({ program, args }) => (program === "git" ? gitWords(args).verb : []));
  const isSettled =
    !isRunByXargs(command) &&
    options.every((option) => FORMAT_OPTIONS.test(option) || COUNT.test(option)) &&
    verbs.every((one) => /^(status|diff|log|show|add|rev-parse|branch)$/.test(one)) &&
    before.every((one) => one.program === "git" || !(operandsOf(one).writes?.length || isFile(one.outputFile ?? "")));
  if (!isSettled) return undefined;
  const named = namedRevisions(command);
  if (verb === "diff") return { of: "work tree", revisions: named, afterAdd: verbs.includes("add") };
  // With a path, the count is of the commits that changed it.
  const hasPaths = args.includes("--") || operands(args, ["-n"]).length > named.length;
  const isBounded = count === undefined ? verb === "show" : /^(show|log)$/.test(verb) && !hasPaths;
  if (!isBounded) return undefined;
  return { of: "commits", revisions: named.length > 0 ? named : ["HEAD"], count: count ? Number(count) : undefined };
}

function isRunByXargs({ forms }: SimpleCommand): boolean {
  return forms.some(([word]) => word === "xargs");
}

function namedRevisions({ args, directory }: SimpleCommand): string[] {
  const { verb } = gitWords(args);
  const end = args.indexOf("--");
  // An option's value is taken for a revision too, which is the safe mistake.
  const words = operands(args.slice(args.indexOf(verb) + 1, end < 0 ? undefined : end), verb === "grep" ? [] : ["-n"]);
  const hasPattern = verb === "grep" && !args.some((arg) => /^-[a-zA-Z]*[ef]/.test(arg));
  return words.slice(hasPattern ? 1 : 0).filter((word) => end >= 0 || !existsSync(resolve(directory, word)));
}

/** The revisions that a command reads, or "history" if it may read others. A non-revision later means history too. */
function revisionsOf(command: SimpleCommand): NonNullable<FileAccess["git"]> {
  const { args } = command;
  const { verb } = gitWords(args);
  if (/^(status|commit)$/.test(verb)) return [];
  const named = namedRevisions(command);
  // `show` walks a range, and `diff a...b` starts at a commit that neither names.
  const isRange = named.some((word) => word.includes(verb === "diff" ? "..." : ".."));
  const walks = verb === "show" && args.some((arg) => /^(-n?\d|-n$|--(all|branches|tags|remotes|max-count))/.test(arg));
  return /^(diff|grep|show|archive)$/.test(verb) && !isRange && !walks && !isRunByXargs(command)
    ? named.flatMap((word) => word.split("..")).filter(Boolean)
    : "history";
}
