import { hash } from "node:crypto";
import type { Stats } from "node:fs";
import { lstat, readFile, readlink } from "node:fs/promises";
import { errorMessage } from "../text/error.ts";
import { undefinedIfAbsent } from "./read.ts";

/** Above any source file, and copied in a few tens of milliseconds. */
const MAX_FILE_MIB = 16;
export const MAX_FILE_BYTES = MAX_FILE_MIB * 1024 * 1024;
const PERMISSION_BITS = 0o7777;
const FOLDER = "it is a folder";

/** What is at a path, exactly. A link is not followed. */
export type FileState =
  | { kind: "absent" }
  | { kind: "file"; hash: string; mode: number }
  | { kind: "link"; target: string }
  // What is not copied. Its stamp, a size and a time, tells only whether it has changed.
  | { kind: "other"; reason: string; stamp: string };

export interface StateWithBytes {
  readonly state: FileState;
  /** A file's content. */
  readonly bytes?: Buffer;
}

export const ABSENT: StateWithBytes = { state: { kind: "absent" } };

/** Never rejects. */
export function lookAt(path: string): Promise<StateWithBytes> {
  return read(path).catch((error: unknown) => ({
    state: { kind: "other", reason: `it could not be read: ${errorMessage(error)}`, stamp: "" },
  }));
}

async function read(path: string): Promise<StateWithBytes> {
  const entry = await lstat(path).catch(undefinedIfAbsent);
  if (entry === undefined) return ABSENT;
  if (entry.isSymbolicLink()) return { state: { kind: "link", target: await readlink(path) } };
  if (entry.isDirectory()) return { state: { kind: "other", reason: FOLDER, stamp: "" } };
  if (!entry.isFile()) return uncopied("it is not a regular file", entry);
  if (entry.size > MAX_FILE_BYTES) return uncopied(`it is larger than ${MAX_FILE_MIB} MiB`, entry);
  // Replacing it would part it from its other names.
  if (entry.nlink > 1) return uncopied("it has hard links", entry);
  return fileWith(await readFile(path), entry.mode);
}

export function fileWith(bytes: Buffer, mode: number): StateWithBytes {
  return { state: { kind: "file", hash: hash("sha256", bytes), mode: mode & PERMISSION_BITS }, bytes };
}

export function uncopied(reason: string, { size, mtimeMs }: Pick<Stats, "size" | "mtimeMs">): StateWithBytes {
  return { state: { kind: "other", reason, stamp: `${size} ${mtimeMs}` } };
}

export function isFolder(state: FileState): boolean {
  return state.kind === "other" && state.reason === FOLDER;
}

/** Zero for anything but an uncopied file. */
export function uncopiedSize(state: FileState): number {
  return state.kind === "other" ? Number(state.stamp.split(" ")[0]) : 0;
}
