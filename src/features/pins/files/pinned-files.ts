import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { binaryKindOf } from "../../../lib/files/binary.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import { findGitRoot } from "../../../lib/git/root.ts";
import type { Place } from "../../../lib/paths/place.ts";
import { isInside, realPath, resolvePath } from "../../../lib/paths/resolve.ts";
import { digest } from "../../../lib/text/digest.ts";
import { errorMessage } from "../../../lib/text/error.ts";
import { type Fingerprint, locate, rangeKey } from "./fingerprint.ts";
import { type Pin, pinId } from "./formats.ts";
import type { LineRange } from "./ranges.ts";

/** A range may come from a file this large. */
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_FOLDER_FILES = 200;
const LISTING_TIMEOUT_MS = 5000;
const OUTSIDE = "a project's pin must stay inside the project";

/** One file of a pin. Blacklisting either `id` or `pinId` drops it; they differ for a file of a pinned folder. */
export interface PinnedFile {
  readonly id: string;
  readonly pinId: string;
  readonly path: string;
  readonly lines?: LineRange;
  readonly fingerprint?: Fingerprint;
  /** Why it must not be read, or why a pinned folder's files could not be listed. */
  readonly problem?: string;
}

interface ListingOptions {
  /** The blacklist. */
  readonly removed?: ReadonlySet<string>;
  /** Filled with each path that must be watched for changes to the pins' files. */
  readonly watched?: Set<string>;
  /** Why each of the project's pins that is not trusted must wait, by its id. */
  readonly waiting?: ReadonlyMap<string, string>;
}

/** The same for every name of a file: through a link, or in macOS's spelling of Korean. */
export function fileKey(path: string): string {
  return realPath(path).normalize();
}

/** A pin taken as one file. */
export function fileOf(pin: Pin, place: Place): PinnedFile {
  const [id, { lines, fingerprint }] = [pinId(pin), pin];
  const isCurrent = lines && fingerprint?.of === rangeKey(lines);
  return { id, pinId: id, path: resolvePath(pin.path, place), lines, ...(isCurrent && { fingerprint }) };
}

/** Blacklisting it drops all that a pinned folder has, or will have, below `name`. */
export function subfolderId(pin: string, name: string): string {
  return `${pin}.${digest(`${name.normalize()}/`)}`;
}

/** The files of a session's `own` pins, then those of its project's. Never rejects. */
export async function filesOfAll(
  own: readonly Pin[],
  shared: readonly Pin[],
  place: Place,
  listing: ListingOptions,
): Promise<PinnedFile[]> {
  const files: PinnedFile[] = [];
  const isKept = (pin: Pin): boolean => !listing.removed?.has(pinId(pin));
  for (const pin of own.filter(isKept)) files.push(...(await filesOf(pin, place, listing)));
  // A pin that is made for the project is put in its session too, where it needs no consent.
  const ownIds = new Set(own.map(pinId));
  for (const pin of shared.filter(isKept)) {
    const problem = listing.waiting?.get(pinId(pin)) ?? (staysInside(pin, place) ? undefined : OUTSIDE);
    if (problem === undefined) files.push(...(await filesOf(pin, place, listing)));
    else if (!ownIds.has(pinId(pin))) files.push({ ...fileOf(pin, place), problem });
  }
  return files;
}

export function staysInside({ path }: Pin, root: Place): boolean {
  return isInside(root.cwd, realPath(resolvePath(path, root)));
}

/** Never rejects. A folder gives its files, without hidden ones, links, what Git ignores and what was removed. */
export async function filesOf(
  pin: Pin,
  place: Place,
  { removed, watched }: ListingOptions = {},
): Promise<PinnedFile[]> {
  const itself = fileOf(pin, place);
  const { id, path } = itself;
  watched?.add(path);
  if (!(await stat(path).catch(() => undefined))?.isDirectory()) return [itself];
  const idOf = (name: string): string => `${id}.${digest(name)}`;
  const except = new Set(pin.except?.map((name) => name.normalize().replace(/\/$/, "")));
  const isWanted = (name: string): boolean =>
    !except.has(name.normalize()) && !removed?.has(idOf(name)) && !removed?.has(subfolderId(id, name));
  try {
    if (pin.lines) throw new Error("a folder has no lines");
    const names = await namesIn(path, isWanted, watched);
    if (names.length === 0)
      throw new Error("it has no files but hidden, removed or Git-ignored ones; pin those by name");
    if (names.length > MAX_FOLDER_FILES)
      throw new Error(`it has more than ${MAX_FOLDER_FILES} files; pin a part of it`);
    return names.sort().map((name) => ({ id: idOf(name), pinId: id, path: join(path, name) }));
  } catch (error) {
    return [{ ...itself, problem: errorMessage(error) }];
  }
}

async function namesIn(folder: string, isWanted: (name: string) => boolean, watched?: Set<string>): Promise<string[]> {
  const { listGitFiles } = await import("../../../lib/git/files.ts");
  const gitRoot = await findGitRoot(folder);
  const inGit = gitRoot !== undefined;
  if (inGit) watched?.add(join(gitRoot, ".gitignore"));
  const listed = inGit ? String(await listGitFiles(folder, AbortSignal.timeout(LISTING_TIMEOUT_MS))).split("\0") : [];
  const known = new Set(
    listed.flatMap((name) =>
      name
        .normalize()
        .split("/")
        .map((_, at, all) => all.slice(0, at + 1).join("/")),
    ),
  );
  const names: string[] = [];
  const folders = [""];
  for (const within of folders) {
    for (const entry of await readdir(join(folder, within), { withFileTypes: true })) {
      const name = within + entry.name;
      if (entry.name === ".gitignore") watched?.add(join(folder, name));
      if (entry.name.startsWith(".") || !isWanted(name)) continue;
      const isListed = inGit ? known.has(name.normalize()) : entry.name !== "node_modules";
      // Git does not list a folder until it has a file.
      if (isListed || entry.isDirectory()) watched?.add(join(folder, name));
      if (!isListed) continue;
      if (entry.isDirectory()) folders.push(`${name}/`);
      else if (entry.isFile() && names.push(name) > MAX_FOLDER_FILES) return names;
    }
  }
  return names;
}

/** The file's lines. Rejects with a reason that reads after "PATH:". */
export async function readPinned({ path, problem }: PinnedFile): Promise<string[]> {
  if (problem !== undefined) throw new Error(problem);
  try {
    const text = await readSmallFile(path, MAX_FILE_BYTES);
    if (text === undefined) throw new Error("it does not exist");
    if (text.includes("\0")) throw new Error("it is not a text file");
    return splitLines(text);
  } catch (error) {
    const kind = await binaryKindOf(path);
    throw kind ? new Error(`it is ${kind}, and only text can be pinned`) : error;
  }
}

export function splitLines(text: string): string[] {
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** Where a range's text stands now. Undefined for a whole file, and for text that cannot be found. */
export async function foundLines(file: PinnedFile): Promise<LineRange | undefined> {
  if (!file.lines) return undefined;
  return readPinned(file)
    .then((all) => excerpt(all, file).lines)
    .catch(() => undefined);
}

/** The line numbers to show for a pin: where its text is now, or else where it was pinned. */
export async function linesNow(file: PinnedFile): Promise<LineRange | undefined> {
  return (await foundLines(file)) ?? file.lines;
}

/** The pinned text, and where it stands among `all` the file's lines. Throws a reason that reads after "PATH:". */
export function excerpt(all: readonly string[], file: PinnedFile): { text: string; lines?: LineRange } {
  if (file.lines === undefined) return { text: all.join("\n") };
  const lines = file.fingerprint ? locate(all, file.lines, file.fingerprint) : file.lines;
  if (lines === undefined) throw new Error("its text was deleted or rewritten; remove the pin, and pin what you need");
  if (lines.from > all.length) throw new Error(`it ends at line ${all.length}`);
  const to = Math.min(lines.to, all.length);
  return { text: all.slice(lines.from - 1, to).join("\n"), lines: { from: lines.from, to } };
}
