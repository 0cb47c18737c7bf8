import { createReadStream, type Stats } from "node:fs";
import { lstat, open, readdir, rename, stat } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { errorCode } from "../text/error.ts";
import { undefinedIfAbsent } from "./read.ts";
import { withLock } from "./write.ts";

const DIGITS = 6;
const SUFFIX = new RegExp(`^\\.\\d{${DIGITS}}$`);

export interface Part {
  readonly path: string;
  readonly bytes: AsyncIterable<Buffer>;
}

/**
 * Renames a full log to the next of `<path>.000001`, `<path>.000002`… Appenders need no lock: one that has the file
 * open writes its line to the renamed part.
 */
export async function rotateIfFull(path: string, maxBytes: number): Promise<void> {
  const isFull = async (): Promise<boolean> => {
    const stats = await lstat(path).catch(undefinedIfAbsent);
    return stats?.isFile() === true && stats.size >= maxBytes;
  };
  if (!(await isFull())) return;
  await withLock(path, 0, async (assertHeld) => {
    const last = Number((await olderParts(path)).at(-1)?.slice(-DIGITS) ?? 0);
    if (!(await isFull())) return;
    assertHeld();
    await rename(path, `${path}.${String(last + 1).padStart(DIGITS, "0")}`);
  }).catch((error: unknown) => {
    // Another process is rotating it.
    if (errorCode(error) !== "ELOCKED") throw error;
  });
}

/** The parts that were rotated out of a log, oldest first. */
export async function olderParts(path: string): Promise<string[]> {
  const name = basename(path);
  const entries = (await readdir(dirname(path), { withFileTypes: true }).catch(undefinedIfAbsent)) ?? [];
  return entries
    .filter((entry) => entry.isFile() && entry.name.startsWith(name) && SUFFIX.test(entry.name.slice(name.length)))
    .map((entry) => path + entry.name.slice(name.length))
    .sort();
}

/** A whole log, oldest part first. Each part comes once, even if the log is rotated meanwhile. */
export async function* readParts(path: string): AsyncGenerator<Part> {
  const newest = await open(path).catch(undefinedIfAbsent);
  try {
    const held = await newest?.stat();
    for (const older of await olderParts(path)) {
      if (held && isSameFile(held, await stat(older))) break;
      yield { path: older, bytes: createReadStream(older) };
    }
    if (newest) yield { path, bytes: newest.createReadStream({ autoClose: false }) };
  } finally {
    await newest?.close();
  }
}

function isSameFile(one: Stats, other: Stats): boolean {
  return one.dev === other.dev && one.ino === other.ino;
}
