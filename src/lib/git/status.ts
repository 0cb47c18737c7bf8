import { posix } from "node:path";
import { type Blob, blobOf } from "./objects.ts";
import { fieldsOf, GitError, runGit } from "./run.ts";

/** Each is read once and then checked at every look. More than this is a folder of packages or output, not work. */
export const MAX_UNTRACKED = 5000;
/** Looking into a submodule would run Git under that submodule's config. */
const STATUS = [
  "status",
  "--porcelain=v2",
  "-z",
  "--branch",
  "--no-ahead-behind",
  "--no-renames",
  "--untracked-files=all",
  "--ignored=matching",
  "--ignore-submodules=all",
];
const HEAD_LINE = "# branch.oid ";

/** Paths are relative to the root, with forward slashes, and a folder's ends in one. */
export interface Status {
  /** Null before the first commit. */
  head: string | null;
  /** The files that may differ from HEAD, with what HEAD holds. */
  dirty: Map<string, Blob | null>;
  untracked: string[];
  conflicted: Set<string>;
  /** Ignored files and folders, nested repositories, and folders that were left out. */
  hidden: Set<string>;
  ignored: Set<string>;
}

export async function readStatus(
  root: string,
  leftOut: readonly string[],
  filterKeys: readonly string[],
  signal: AbortSignal,
): Promise<Status> {
  const args = [...STATUS, "--", ...leftOut.map((folder) => `:(exclude,literal)${folder}`)];
  const status: Status = {
    head: null,
    dirty: new Map(),
    untracked: [],
    conflicted: new Set(),
    hidden: new Set(leftOut),
    ignored: new Set(),
  };
  for (const line of fieldsOf(await runGit(root, args, { signal, blanked: filterKeys }))) {
    if (line.startsWith(HEAD_LINE)) status.head = line.endsWith("(initial)") ? null : line.slice(HEAD_LINE.length);
    else if (line[0] === "!") status.ignored.add(line.slice(2));
    else if (line[0] === "?" && line.endsWith("/")) status.hidden.add(line.slice(2));
    else if (line[0] === "?") status.untracked.push(line.slice(2));
    else if (line[0] === "1") {
      const words = line.split(" ");
      status.dirty.set(words.slice(8).join(" "), blobOf(words[3], words[6]));
    } else if (line[0] === "u") {
      // HEAD's side of a conflict is its second stage.
      const words = line.split(" ");
      const path = words.slice(10).join(" ");
      status.dirty.set(path, blobOf(words[4], words[8]));
      status.conflicted.add(path);
    }
  }
  for (const path of status.ignored) status.hidden.add(path);
  for (const path of status.untracked) if (!status.dirty.has(path)) status.dirty.set(path, null);
  return status;
}

/** The topmost of `entries` that is the path, or a folder around it. */
export function entryCovering(entries: ReadonlySet<string>, path: string): string | undefined {
  for (let end = path.indexOf("/") + 1; end > 0; end = path.indexOf("/", end) + 1)
    if (entries.has(path.slice(0, end))) return path.slice(0, end);
  return [path, `${path}/`].find((entry) => entries.has(entry));
}

/** The fullest folders, which have to be left out for the rest of `untracked` to be within the limit. */
export async function crowdedFolders(
  root: string,
  untracked: readonly string[],
  signal: AbortSignal,
): Promise<string[]> {
  const args = ["ls-files", "-z", "--others", "--exclude-standard", "--directory"];
  const whollyUntracked = new Set(fieldsOf(await runGit(root, args, { signal })).filter((path) => path.endsWith("/")));
  const counts = new Map<string, number>();
  for (const path of untracked) {
    const folder = entryCovering(whollyUntracked, path) ?? `${posix.dirname(path)}/`;
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const crowded: string[] = [];
  let left = untracked.length;
  for (const [folder, count] of [...counts].sort(([, a], [, b]) => b - a)) {
    if (left <= MAX_UNTRACKED) break;
    if (folder === "./") throw new GitError("too-many-files", `${root} holds too many untracked files`);
    crowded.push(folder);
    left -= count;
  }
  return crowded;
}
