import { constants, type FileHandle, lstat, open } from "node:fs/promises";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WINDOWS } from "../surroundings.ts";
import { errorCode } from "../text/error.ts";
import { undefinedIfAbsent } from "./read.ts";
import { ensureFolder, OWNER_ONLY_FILE } from "./write.ts";

const NEWLINE = 0x0a;
const GROUP_AND_OTHERS = 0o077;
/** A cloned repository could link the name to a file that is run, or to a pipe that never drains. */
const FLAGS = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NOFOLLOW | constants.O_NONBLOCK;
/** A live writer finishes its line within this. If one does not, the cost is a blank line. */
const SETTLE_MS = 25;
/** Each further attempt needs another writer to be killed at just that moment. */
const MAX_ATTEMPTS = 5;
const IS_LINK = "it is a link; name the real file instead";

/**
 * The one way to add a line to a log. Once this resolves, the line is whole and on a line of its own, whatever other
 * processes append and wherever they are killed. It takes no lock, so a dead writer stalls nobody.
 */
export async function appendLine(path: string, line: string): Promise<void> {
  const file = await openLog(path);
  try {
    const bytes = Buffer.from(`\n${line}\n`);
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      const { size, torn } = await endOf(file);
      // One write, because the system keeps each append together.
      const written = torn ? bytes : bytes.subarray(1);
      if ((await file.write(written)).bytesWritten < written.length) throw new Error("the disk is full");
      if (torn || (await standsAlone(file, size, bytes))) return;
    }
    throw new Error("other writers keep breaking its lines");
  } finally {
    await file.close();
  }
}

async function openLog(path: string): Promise<FileHandle> {
  // Windows has no O_NOFOLLOW.
  if (WINDOWS && (await lstat(path).catch(undefinedIfAbsent))?.isSymbolicLink()) throw new Error(IS_LINK);
  try {
    return await open(path, FLAGS, OWNER_ONLY_FILE);
  } catch (error) {
    if (errorCode(error) === "ELOOP") throw new Error(IS_LINK);
    if (errorCode(error) !== "ENOENT") throw error;
    await ensureFolder(dirname(path));
    return open(path, FLAGS, OWNER_ONLY_FILE);
  }
}

/** `torn` means that the last line has no end, and nobody is still writing it. */
async function endOf(file: FileHandle): Promise<{ size: number; torn: boolean }> {
  for (let unended = -1; ; await sleep(SETTLE_MS)) {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Error("it is not a regular file");
    // A log that another program began may be open to all. Only its owner can change that.
    if (stats.mode & GROUP_AND_OTHERS) await file.chmod(OWNER_ONLY_FILE).catch(() => {});
    const { size } = stats;
    if (size === 0 || (await readAt(file, size - 1, 1))[0] === NEWLINE) return { size, torn: false };
    if (size === unended) return { size, torn: true };
    unended = size;
  }
}

/** Another writer may have got in first, and been killed half way. `from` is known to start a line. */
async function standsAlone(file: FileHandle, from: number, bytes: Buffer): Promise<boolean> {
  const added = (await file.stat()).size - from;
  if (added < bytes.length) return true;
  return Buffer.concat([Buffer.of(NEWLINE), await readAt(file, from, added)]).includes(bytes);
}

async function readAt(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}
