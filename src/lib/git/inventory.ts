import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { fieldsOf, runGit } from "./run.ts";

/** Each is checked at every exact look. Shallow files come first, as those are the ones that people write. */
const MAX_UNLISTED = 5000;
const SUBMODULE_MODE = "160000";

export interface Index {
  /** Each file's blob. Undefined for a link, and where Git has been told not to compare the file with it. */
  readonly blobs: Map<string, string | undefined>;
  /** Each ends in a slash. */
  readonly submodules: string[];
}

export async function readIndex(root: string, signal: AbortSignal): Promise<Index> {
  const index: Index = { blobs: new Map(), submodules: [] };
  for (const entry of fieldsOf(await runGit(root, ["ls-files", "-z", "-v", "--stage"], { signal }))) {
    const tab = entry.indexOf("\t");
    const [tag, mode = "", id] = entry.slice(0, tab).split(" ");
    const path = entry.slice(tab + 1);
    if (mode === SUBMODULE_MODE) index.submodules.push(`${path}/`);
    else index.blobs.set(path, tag === "H" && mode.startsWith("100") ? id : undefined);
  }
  return index;
}

export async function readStashes(root: string, signal: AbortSignal): Promise<string[]> {
  const args = ["rev-list", "--walk-reflogs", "--ignore-missing", "refs/stash", "--"];
  return String(await runGit(root, args, { signal })).match(/\w+/g) ?? [];
}

/** The files among `entries` and in those of them that are folders, which end in a slash. */
export async function filesUnder(
  root: string,
  entries: Iterable<string>,
  isWanted: (entry: string) => boolean,
  signal: AbortSignal,
): Promise<string[]> {
  const found = [...entries].filter(isWanted);
  for (const folder of found) {
    if (found.length >= MAX_UNLISTED) break;
    if (!folder.endsWith("/")) continue;
    signal.throwIfAborted();
    for (const child of await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])) {
      const entry = folder + child.name + (child.isDirectory() ? "/" : "");
      if (child.name !== ".git" && isWanted(entry)) found.push(entry);
    }
  }
  return found.slice(0, MAX_UNLISTED).filter((entry) => !entry.endsWith("/"));
}
