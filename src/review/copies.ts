import { hash } from "node:crypto";
import { lstat, mkdir, readFile, readlink, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { undefinedIfAbsent } from "../files/read.ts";
import { replaceFile } from "../files/write.ts";

const MIB = 1024 * 1024;
/** Above any source file, and copied in a few tens of milliseconds. */
const MAX_FILE_MIB = 16;
const PERMISSION_BITS = 0o7777;

export const stateSchema = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("absent") }),
  z.object({ kind: z.literal("file"), hash: z.string().regex(/^[0-9a-f]{64}$/), mode: z.int() }),
  z.object({ kind: z.literal("link"), target: z.string() }),
  // What is not copied. Its stamp tells only whether it has changed.
  z.object({ kind: z.literal("other"), reason: z.string(), stamp: z.string() }),
]);
/** What is at a path. A link is not followed. */
export type FileState = z.output<typeof stateSchema>;

export interface Sighting {
  readonly state: FileState;
  /** A file's content. */
  readonly bytes?: Buffer;
}

export async function lookAt(path: string): Promise<Sighting> {
  const entry = await lstat(path).catch(undefinedIfAbsent);
  if (entry === undefined) return { state: { kind: "absent" } };
  if (entry.isSymbolicLink()) return { state: { kind: "link", target: await readlink(path) } };
  const other = (reason: string): Sighting => ({
    state: { kind: "other", reason, stamp: `${entry.size} ${entry.mtimeMs}` },
  });
  if (!entry.isFile()) return other("it is not a regular file");
  if (entry.size > MAX_FILE_MIB * MIB) return other(`it is larger than ${MAX_FILE_MIB} MiB`);
  // Replacing it would part it from its other names.
  if (entry.nlink > 1) return other("it has hard links");
  const bytes = await readFile(path);
  return { state: { kind: "file", hash: hash("sha256", bytes), mode: entry.mode & PERMISSION_BITS }, bytes };
}

/** Saves a file's content in `folder`, for its owner alone. */
export async function keepCopy(folder: string, { state, bytes }: Sighting): Promise<void> {
  if (state.kind === "file" && bytes) await replaceFile(join(folder, state.hash), bytes);
}

/** Makes `path` what `state` describes, from the copies in `folder`. A file is replaced in one step. */
export async function putBack(folder: string, path: string, state: FileState, current: FileState): Promise<void> {
  if (state.kind === "other") throw new Error(state.reason);
  if (state.kind === "absent") return rm(path);
  if (state.kind === "link") {
    await makeWay(path, current.kind !== "absent");
    return symlink(state.target, path);
  }
  const bytes = await readFile(join(folder, state.hash)).catch(undefinedIfAbsent);
  if (bytes === undefined || hash("sha256", bytes) !== state.hash) throw new Error("its copy is missing or damaged");
  await makeWay(path, current.kind === "link");
  await replaceFile(path, bytes, state.mode);
}

async function makeWay(path: string, isTaken: boolean): Promise<void> {
  await (isTaken ? rm(path) : mkdir(dirname(path), { recursive: true }));
}
