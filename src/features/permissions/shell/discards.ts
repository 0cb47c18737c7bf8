import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Discard, discardedPaths } from "../../../lib/git/discards.ts";
import { shortPath } from "../../../lib/paths/resolve.ts";
import { names, operands, optionValues, type SimpleCommand, unbundled } from "../../../shell/command.ts";
import { gitWords } from "../../../shell/git.ts";
import { rewritesFiles } from "../../../shell/rewriters.ts";
import type { FileAccess } from "../file-access.ts";

const WHOLE_TREE = [":/"];
const VALUED = names("-e --exclude -m --message -s --source -b -B -c -C");

/** The uncommitted files that a Git command would throw away. Git is asked, so with nothing to lose there are none. */
export function discardAccesses(command: SimpleCommand, all: readonly SimpleCommand[]): FileAccess[] {
  const discard = command.program === "git" ? discardOf(command) : undefined;
  if (discard === undefined) return [];
  const { directory, args } = command;
  const verb = `git ${gitWords(args).verb}`;
  // What an earlier `git add` takes in is tracked by then.
  const adds = all.some((other) => other.program === "git" && gitWords(other.args).verb === "add");
  const commits = all.some((other) => other.program === "git" && gitWords(other.args).verb === "commit");
  const untracked = discard.untracked || (adds && !commits && discard.edits === "all");
  try {
    return discardedPaths(directory, { ...discard, untracked }).map((path) => ({
      use: "write",
      path,
      deep: true,
      loss: `${verb} would take away the uncommitted ${shortPath(path, { cwd: directory, home: directory })}`,
    }));
  } catch {
    return [{ use: "write", path: directory, deep: true, doubt: `what ${verb} discards` }];
  }
}

function discardOf(command: SimpleCommand): Discard | undefined {
  const { verb } = gitWords(command.args);
  const args = unbundled(command.args.slice(command.args.indexOf(verb) + 1), "emsbB");
  const has = (letter: string, ...long: string[]): boolean =>
    args.some((arg) => long.includes(arg) || (/^-[a-zA-Z]+$/.test(arg) && arg.includes(letter)));
  const words = operands(args, VALUED);
  // Paths that only the running shell knows could be any.
  const isUnknown = command.lost || words.some((word) => command.dynamic.includes(word) && /[$`{]/.test(word));
  const within = (paths: readonly string[], otherwise = WHOLE_TREE): readonly string[] =>
    isUnknown ? WHOLE_TREE : paths.length > 0 ? paths : otherwise;
  const isForced = has("f", "--force", "--discard-changes");
  if (!rewritesFiles(command) && !(isForced && /^(checkout|switch|checkout-index)$/.test(verb))) return undefined;
  switch (verb) {
    case "restore": {
      const isFromIndex = !has("S", "--staged") && optionValues(args, ["-s", "--source"]).length === 0;
      return { edits: isFromIndex ? "unstaged" : "all", pathspecs: within(words) };
    }
    case "checkout": {
      const [first = ""] = words;
      const isPath = args.includes("--") ? args.indexOf("--") < args.indexOf(first) : isPathspec(first, command);
      const paths = words.slice(isPath ? 0 : 1);
      if (paths.length === 0 && !isForced) return undefined;
      return { edits: isPath ? "unstaged" : "all", pathspecs: within(paths) };
    }
    case "switch":
    case "checkout-index":
      return isForced ? { edits: "all", pathspecs: WHOLE_TREE } : undefined;
    case "reset":
      return args.includes("--hard") ? { edits: "all", pathspecs: WHOLE_TREE } : undefined;
    case "stash": {
      const action = args[0]?.startsWith("-") ? undefined : args[0];
      if (action !== undefined && action !== "push" && action !== "save") return undefined;
      const ignored = has("a", "--all");
      const pathspecs = within(action === "save" ? [] : words.slice(action ? 1 : 0));
      return { edits: "all", untracked: ignored || has("u", "--include-untracked"), ignored, pathspecs };
    }
    case "clean":
      return {
        untracked: !has("X"),
        ignored: has("x") || has("X"),
        sparesFolders: !has("d") && words.length === 0,
        excludes: optionValues(args, ["-e", "--exclude"]),
        pathspecs: within(words, ["."]),
      };
    default:
      return undefined;
  }
}

/** The first word of a checkout may be a branch. */
function isPathspec(word: string, { directory }: SimpleCommand): boolean {
  return /^:|\*/.test(word) || (word !== "" && existsSync(resolve(directory, word)));
}
