import { resolve } from "node:path";
import { FILTER_KEY } from "./repository.ts";
import { fieldsOf, GitError, runGitSync } from "./run.ts";

/** The uncommitted work that a command would throw away. */
export interface Discard {
  /** Edits of tracked files: all that differ from HEAD, or only those that are not staged. */
  readonly edits?: "all" | "unstaged";
  readonly untracked?: boolean;
  readonly ignored?: boolean;
  /** It does not enter a folder that Git does not track. */
  readonly sparesFolders?: boolean;
  /** Ignore patterns that it adds. */
  readonly excludes?: readonly string[];
  readonly pathspecs: readonly string[];
}

/** The absolute paths of that work as it stands; an ignored folder is given whole. Throws if Git cannot tell. */
export function discardedPaths(folder: string, discard: Discard): string[] {
  const { edits, untracked, ignored, sparesFolders, excludes = [], pathspecs } = discard;
  try {
    const top = String(runGitSync(folder, ["rev-parse", "--show-cdup"])).trim();
    const keys = fieldsOf(runGitSync(folder, ["config", "-z", "--list", "--name-only"]));
    const blanked = keys.filter((key) => FILTER_KEY.test(key));
    const list = (...args: string[]): string[] => fieldsOf(runGitSync(folder, [...args, "--", ...pathspecs], blanked));
    const others = (...flags: string[]): string[] =>
      list("ls-files", "-z", "--full-name", "--others", ...flags).filter(
        (path) => !(sparesFolders && path.endsWith("/")),
      );
    const own = excludes.map((pattern) => `--exclude=${pattern}`);

    const changes = edits ? list("status", "--porcelain", "-z", "-uno", "--no-renames", "--ignore-submodules") : [];
    return [
      // A deleted file that comes back is no loss.
      ...changes
        .filter((line) => (edits === "all" ? /^([^ D].|.[^ D])/ : /^.[^ D]/).test(line))
        .map((line) => line.slice(3)),
      ...(untracked && ignored ? others("--directory", ...own) : []),
      ...(untracked && !ignored ? others("--exclude-standard", ...own, ...(sparesFolders ? ["--directory"] : [])) : []),
      ...(ignored && !untracked ? others("--exclude-standard", "--ignored", "--directory", ...own) : []),
    ].map((path) => resolve(folder, top, path));
  } catch (error) {
    // Without Git or a repository the command fails too, so nothing is lost.
    if (error instanceof GitError && (error.kind === "no-repository" || error.kind === "no-git")) return [];
    throw error;
  }
}
