import { randomInt } from "node:crypto";
import { access, constants, mkdir, open, readdir, readFile, realpath, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { WINDOWS } from "../surroundings.ts";
import { errorCode } from "../text/error.ts";
import { MAX_BYTES, readSmallFile, undefinedIfAbsent } from "./read.ts";

/** A lock this old was left by a killed process. A live holder refreshes it twice as often. */
const STALE_LOCK_MS = 5000;
const RETRY_MS = 50;
/** Outlasts a dead process's lock. */
export const DEFAULT_WAIT_MS = STALE_LOCK_MS + 2000;
export const OWNER_ONLY_FILE = 0o600;
const OWNER_ONLY_FOLDER = 0o700;
const OWNER_WRITE = 0o200;
/** Windows refuses to replace a file that is open. Another session or a virus scanner lets go within a second. */
const RENAME_RETRIES = WINDOWS ? 1000 / RETRY_MS : 0;

interface UpdateOptions {
  /** How long to wait for another writer before rejecting with code ELOCKED. */
  waitMs?: number;
  /** Keep the old bytes in `<path>.bak.<timestamp>` first. */
  backup?: boolean;
  /** For a file that a program keeps, and that can outgrow any settings file. */
  maxBytes?: number;
}

/**
 * The one way to write a file. Under a lock, `change` gets the current text (undefined if there is no file) and
 * returns the new text, or undefined to leave things alone. Readers see the old file or the new one, never a part.
 * A link stays a link, permissions are kept, a new file is private, and a read-only file is refused.
 */
export async function updateFile(
  path: string,
  change: (current: string | undefined) => string | undefined,
  { waitMs = DEFAULT_WAIT_MS, backup = false, maxBytes = MAX_BYTES }: UpdateOptions = {},
): Promise<void> {
  await ensureFolder(dirname(path));
  const target = (await realpath(path).catch(undefinedIfAbsent)) ?? path;
  await assertWritable(dirname(target));
  const existing = await stat(target).catch(undefinedIfAbsent);
  if (existing) await assertWritable(target);

  await withLock(target, waitMs, async (assertHeld) => {
    const current = await readSmallFile(target, maxBytes);
    const next = change(current);
    if (next === undefined || next === current) return;
    if (Buffer.byteLength(next) > maxBytes) throw new Error(`${path} would be too large to read back`);
    const mode = existing?.mode ?? OWNER_ONLY_FILE;
    if (backup && current !== undefined) await keepBackup(path, mode);
    assertHeld();
    await replace(target, next, mode);
  });
}

/** Runs `work` while no other process holds the lock named `path`, whose folder must exist. */
export async function withLock<Result>(
  path: string,
  waitMs: number,
  work: (assertHeld: () => void) => Promise<Result>,
): Promise<Result> {
  const { lock } = await import("./lockfile.ts");
  let lostLock: Error | undefined;
  // The default throws from a timer, which would end the harness.
  const onCompromised = (error: Error): void => {
    lostLock = error;
  };
  // The library's own retries would also wait out a full or read-only disk.
  const acquire = (retries: number): Promise<() => Promise<void>> =>
    lock(path, { realpath: false, stale: STALE_LOCK_MS, onCompromised }).catch(async (error: unknown) => {
      if (retries <= 0 || errorCode(error) !== "ELOCKED") throw error;
      await sleep(RETRY_MS);
      return acquire(retries - 1);
    });
  const release = await acquire(waitMs / RETRY_MS);
  try {
    return await work(() => {
      if (lostLock) throw lostLock;
    });
  } finally {
    if (!lostLock) await release();
  }
}

/** For a file that can be made again, such as a cache: atomic, private by default, and with no lock, so the last writer wins. */
export async function replaceFile(path: string, content: Buffer, mode = OWNER_ONLY_FILE): Promise<void> {
  await ensureFolder(dirname(path));
  await replace(path, content, mode);
}

export async function ensureFolder(folder: string): Promise<void> {
  if (folder === dirname(folder) || (await stat(folder).catch(undefinedIfAbsent))) return;
  await ensureFolder(dirname(folder));
  await assertWritable(dirname(folder));
  await mkdir(folder, { recursive: true, mode: OWNER_ONLY_FOLDER });
}

/** Not write-file-atomic, which takes a short write on a full disk for a whole one and keeps the cut-off file. */
async function replace(path: string, content: string | Buffer, mode: number): Promise<void> {
  const target = await realpath(path).catch(() => path);
  const owner = await stat(target).catch(undefinedIfAbsent);
  const draft = `${target}.${randomInt(1e9, 1e10)}`;
  const file = await open(draft, "wx", mode);
  try {
    try {
      await file.writeFile(content);
      // Only root may keep another's ownership, and some file systems have neither owners nor modes.
      if (owner) await file.chown(owner.uid, owner.gid).catch(() => {});
      await file.chmod(mode).catch(() => {});
      await file.sync();
    } finally {
      await file.close();
    }
    await renameOver(draft, target, RENAME_RETRIES);
  } catch (error) {
    await rm(draft, { force: true });
    throw error;
  }
}

async function renameOver(draft: string, target: string, retries: number): Promise<void> {
  await rename(draft, target).catch(async (error: unknown) => {
    if (retries <= 0 || !/^(EPERM|EBUSY)$/.test(String(errorCode(error)))) throw error;
    await sleep(RETRY_MS);
    return renameOver(draft, target, retries - 1);
  });
}

/** Renaming over a file ignores its permissions, and root ignores everyone's, so the mode bits are checked too. */
async function assertWritable(path: string): Promise<void> {
  const stats = await stat(path);
  // On a folder, Windows uses the read-only mark to say that it has an icon of its own, as Documents has.
  if (WINDOWS && stats.isDirectory()) return;
  if ((stats.mode & OWNER_WRITE) === 0) throw new Error(`${path} is read-only`);
  await access(path, constants.W_OK);
}

/** Goes beside `path`, not beside a link's target, which is often in a dotfiles repository. */
async function keepBackup(path: string, mode: number): Promise<void> {
  const folder = dirname(path);
  const prefix = `${basename(path)}.bak.`;
  const bytes = await readFile(path);
  const backups = (await readdir(folder)).filter((name) => name.startsWith(prefix));
  // A writer killed after its backup has already done this step. Temporary files end in a long number instead.
  for (const name of backups.filter((backup) => /Z(\.\d{1,3})?$/.test(backup))) {
    if (bytes.equals(await readFile(join(folder, name)))) return;
  }
  const stamped = prefix + new Date().toISOString().replace(/[:.]/g, "-");
  let name = stamped;
  for (let collision = 1; backups.includes(name); collision++) name = `${stamped}.${collision}`;
  await replace(join(folder, name), bytes, mode);
}
