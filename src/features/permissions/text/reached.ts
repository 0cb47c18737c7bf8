// Which protected file a call could print, for a harness whose results cannot be filtered.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import { runGit } from "../../../lib/git/run.ts";
import { entriesOf } from "../../../lib/paths/expand.ts";
import { isInside, realPath } from "../../../lib/paths/resolve.ts";
import { gitRootOf, isFolder, NOT_WALKED, nameFilter } from "../below.ts";
import type { FileAccess, Walk } from "../file-access.ts";
import { unignoredFiles } from "./allowed.ts";
import { filesAmong } from "./exposure.ts";
import type { PrintableText, ProtectedTextCache } from "./printable-text.ts";
import type { ProtectedFile } from "./protected-text.ts";

/** The search for links below a folder: about 50 ms of listing. */
const MAX_NAMES = 20_000;
/** Git answers from its ignore files alone. */
const DEADLINE_MS = 2000;

/** The protected files that are there now. A folder stands for files that were too many to list. */
export function filesOnDisk({ onDisk }: ProtectedTextCache): ProtectedFile[] {
  return [...onDisk.sources, ...onDisk.unread].filter(({ path }) => existsSync(path));
}

/** A protected file, on disk or in Git, that an access could print. */
export async function reachedFile(
  access: FileAccess,
  onDisk: readonly ProtectedFile[],
  printable: PrintableText,
): Promise<ProtectedFile | undefined> {
  if (access.path === undefined) return onDisk[0];
  const top = realPath(access.path);
  const walk = access.walk ?? { names: access.names, followsLinks: access.deep };
  if (access.git && gitRootOf(top)) {
    const held = (await printable.filesInGit(access)).find(isTakenBy(walk, top));
    if (held || !access.alsoUntracked) return held;
  }
  const taken = onDisk.filter(isTakenBy(walk, top));
  const below = walk.skipsHidden && !walk.names ? await notHidden(taken, top) : taken;
  const [first] = walk.obeysGit ? await notIgnored(below, walk, top) : below;
  return first ?? (walk.followsLinks && onDisk.length > 0 ? throughLinks(walk, top, onDisk) : undefined);
}

/** The folders and the file on the way down from `top`. */
function wayTo(path: string, top: string): string[] {
  const names = relative(top, path).split(sep).filter(Boolean);
  return names.map((_, at) => join(top, ...names.slice(0, at + 1)));
}

function isTakenBy(walk: Walk, top: string): (file: Omit<ProtectedFile, "rule">) => boolean {
  const { isNamed } = nameFilter({ names: walk.names });
  return ({ path, kind }) => {
    if (!isInside(top, path)) return kind === "folder" && isInside(path, top);
    const way = wayTo(path, top);
    if (way.some((step) => walk.skips?.(step, step !== path || kind === "folder"))) return false;
    return kind === "folder" || way.length === 0 || way.some((step) => isNamed(basename(step)));
  };
}

/** ripgrep takes a hidden file after all if an ignore file makes an exception for it. */
async function notHidden(files: ProtectedFile[], top: string): Promise<ProtectedFile[]> {
  const hiddenOn = ({ path }: ProtectedFile): string[] =>
    wayTo(path, top).filter((step) => basename(step).startsWith("."));
  const [hidden, root] = [files.flatMap(hiddenOn), gitRootOf(top)];
  if (hidden.length === 0 || (await hasOwnExceptions(root ?? top, top))) return files;
  const patterns = root ? await ignorePatterns(root, hidden) : undefined;
  return files.filter((file) => hiddenOn(file).every((step) => patterns?.get(step)?.startsWith("!")));
}

async function notIgnored(files: ProtectedFile[], walk: Walk, top: string): Promise<ProtectedFile[]> {
  const root = files.length > 0 && gitRootOf(top);
  if (!root || (walk.namesComeFirst && walk.names) || (await hasOwnExceptions(root, top))) return files;
  const listed = await unignoredFiles(root);
  const seen = listed ? filesAmong(listed, files) : files;
  if (seen.length > 0 || top === root) return seen;
  const patterns = await ignorePatterns(root, [top, ...files.map(({ path }) => path)]);
  // A search that starts in an ignored folder reads it. Below the root, ripgrep may miss a pattern that holds a path.
  const isSure = (pattern = "/."): boolean => !/\/./.test(pattern.replace(/^\*\*\//, ""));
  const isTopIgnored = patterns.get(top)?.startsWith("!") === false;
  return isTopIgnored ? files : files.filter(({ path }) => !isSure(patterns.get(path)));
}

/** A search program's own ignore file outranks Git's. */
async function hasOwnExceptions(root: string, top: string): Promise<boolean> {
  const files = [root, ...wayTo(top, root)].flatMap((folder) => [join(folder, ".ignore"), join(folder, ".rgignore")]);
  const texts = await Promise.all(files.map((file) => readFile(file, "utf8").catch(() => "")));
  return texts.some((text) => /^!/m.test(text));
}

/** The pattern of Git's ignore files that decides on each of these paths, if one does. */
async function ignorePatterns(root: string, paths: readonly string[]): Promise<Map<string, string>> {
  const options = { signal: AbortSignal.timeout(DEADLINE_MS), input: `${paths.join("\0")}\0` };
  // Git fails when no pattern matches.
  const output = await runGit(root, ["check-ignore", "-vz", "--no-index", "--stdin"], options).catch(() => "");
  const found = String(output).matchAll(/[^\0]*\0\d+\0([^\0]+)\0([^\0]+)\0/g);
  return new Map(Array.from(found, ([, pattern = "", path = ""]) => [path, pattern]));
}

function throughLinks(walk: Walk, top: string, onDisk: readonly ProtectedFile[]): ProtectedFile | undefined {
  const { isNamed } = nameFilter({ names: walk.names });
  const folders = new Set(isFolder(top) ? [top] : []);
  let seen = 0;
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      if (++seen > MAX_NAMES) return undefined;
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !NOT_WALKED.has(entry.name) && !walk.skips?.(path, true)) folders.add(path);
      if (!entry.isSymbolicLink() || walk.skips?.(path, isFolder(path))) continue;
      const target = realPath(path);
      if (isFolder(target)) folders.add(target);
      else if (!isNamed(entry.name)) continue;
      const file = onDisk.find(isTakenBy(walk, target));
      if (file) return file;
    }
  }
  return undefined;
}
