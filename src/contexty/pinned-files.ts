import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import type { Place } from "../evidence/call.ts";
import { readSmallFile } from "../files/read.ts";
import { findGitRoot } from "../git/root.ts";
import { resolvePath } from "../paths/resolve.ts";
import { digest } from "../text/digest.ts";
import { errorMessage } from "../text/error.ts";
import { type LineRange, type Pin, pinId } from "./formats.ts";

/** A range may come from a file this large. */
const MAX_FILE_BYTES = 8 * 1024 * 1024;
const MAX_FOLDER_FILES = 200;
const LISTING_TIMEOUT_MS = 5000;

/** One file of a pin. Blacklisting either `id` or `pinId` drops it; they differ for a file of a pinned folder. */
export interface PinnedFile {
  readonly id: string;
  readonly pinId: string;
  readonly path: string;
  readonly lines?: LineRange;
  /** Why a folder could not be opened into its files. */
  readonly problem?: string;
}

/** Never rejects. A folder gives its files, without hidden ones, links and what Git ignores. */
export async function filesOf(pin: Pin, place: Place): Promise<PinnedFile[]> {
  const id = pinId(pin);
  const itself = { id, pinId: id, path: resolvePath(pin.path, place), lines: pin.lines };
  if (!(await stat(itself.path).catch(() => undefined))?.isDirectory()) return [itself];
  try {
    if (pin.lines) throw new Error("a folder has no lines");
    const names = await namesIn(itself.path);
    if (names.length === 0) throw new Error("it has no files but hidden or Git-ignored ones; pin those by name");
    if (names.length > MAX_FOLDER_FILES)
      throw new Error(`it has more than ${MAX_FOLDER_FILES} files; pin a part of it`);
    return names.sort().map((name) => ({ id: `${id}.${digest(name)}`, pinId: id, path: join(itself.path, name) }));
  } catch (error) {
    return [{ ...itself, problem: errorMessage(error) }];
  }
}

async function namesIn(folder: string): Promise<string[]> {
  const { listGitFiles } = await import("../git/files.ts");
  const inGit = (await findGitRoot(folder)) !== undefined;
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
      if (entry.name.startsWith(".") || (inGit ? !known.has(name.normalize()) : entry.name === "node_modules"))
        continue;
      if (entry.isDirectory()) folders.push(`${name}/`);
      else if (entry.isFile() && names.push(name) > MAX_FOLDER_FILES) return names;
    }
  }
  return names;
}

/** The file's lines. Rejects with a reason that reads after "PATH:". */
export async function readPinned({ path, problem }: PinnedFile): Promise<string[]> {
  if (problem !== undefined) throw new Error(problem);
  const text = await readSmallFile(path, MAX_FILE_BYTES);
  if (text === undefined) throw new Error("it does not exist");
  if (text.includes("\0")) throw new Error("it is not a text file");
  return text.replace(/\r?\n$/, "").split(/\r?\n/);
}

/** The pinned text, and its range cut to the file's end. */
export function excerpt(all: readonly string[], lines: LineRange | undefined): { text: string; lines?: LineRange } {
  if (lines === undefined) return { text: all.join("\n") };
  if (lines.from > all.length) throw new Error(`it ends at line ${all.length}`);
  const to = Math.min(lines.to, all.length);
  return { text: all.slice(lines.from - 1, to).join("\n"), lines: { from: lines.from, to } };
}
