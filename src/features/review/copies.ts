import { hash } from "node:crypto";
import { mkdir, readFile, rm, symlink } from "node:fs/promises";
import { dirname, join } from "node:path";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import type { FileState, StateWithBytes } from "../../lib/files/state.ts";
import { replaceFile } from "../../lib/files/write.ts";

export const NO_COPY = "its copy is missing or damaged";

/** Saves a file's content in `folder`, for its owner alone. */
export async function keepCopy(folder: string, { state, bytes }: StateWithBytes): Promise<void> {
  if (state.kind === "file" && bytes) await replaceFile(join(folder, state.hash), bytes);
}

/** Undefined if the state is not a file's, or its copy is missing or damaged. */
export async function readCopy(folder: string, state: FileState): Promise<Buffer | undefined> {
  if (state.kind !== "file") return undefined;
  const bytes = await readFile(join(folder, state.hash)).catch(undefinedIfAbsent);
  return bytes && hash("sha256", bytes) === state.hash ? bytes : undefined;
}

/** Makes `path` what `state` describes, from the copies in `folder`. A file is replaced in one step. */
export async function putBack(folder: string, path: string, state: FileState, current: FileState): Promise<void> {
  if (state.kind === "other") throw new Error(state.reason);
  if (state.kind === "absent") return rm(path);
  if (state.kind === "link") {
    await makeWay(path, current.kind !== "absent");
    return symlink(state.target, path);
  }
  const bytes = await readCopy(folder, state);
  if (bytes === undefined) throw new Error(NO_COPY);
  await makeWay(path, current.kind === "link");
  await replaceFile(path, bytes, state.mode);
}

async function makeWay(path: string, isTaken: boolean): Promise<void> {
  await (isTaken ? rm(path) : mkdir(dirname(path), { recursive: true }));
}
