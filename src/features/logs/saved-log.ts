import { randomUUID } from "node:crypto";
import { type FileHandle, open, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder } from "../../lib/files/cache-folder.ts";
import { ensureFolder, OWNER_ONLY_FILE } from "../../lib/files/write.ts";
import { errorMessage } from "../../lib/text/error.ts";

/** A command that prints for ever must not fill the disk. It bounds one log, and the older ones together. */
const MAX_BYTES = 1024 ** 3;
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
/** A log written to this lately may belong to a command that is still running. */
const IN_USE_MS = 60_000;

export interface SavedLogInfo {
  readonly logFile?: string | undefined;
  /** Why the file is absent or incomplete. */
  readonly logProblem?: string | undefined;
}

/** The full log, byte for byte, in an owner-only file. No method rejects: a disk fault must not cost the summary. */
export class SavedLog {
  #file: FileHandle | undefined;
  #path: string | undefined;
  #problem: string | undefined;
  #bytes = 0;

  static async create(folder = cacheFolder("logs")): Promise<SavedLog> {
    const log = new SavedLog();
    const path = join(folder, `${new Date().toISOString().replace(/[-:]|\..*/g, "")}-${randomUUID().slice(0, 8)}.log`);
    try {
      await ensureFolder(folder);
      // Another process may be removing the same files.
      await removeOld(folder).catch(() => undefined);
      log.#file = await open(path, "ax", OWNER_ONLY_FILE);
      log.#path = path;
    } catch (error) {
      log.#problem = errorMessage(error);
    }
    return log;
  }

  async write(chunk: Buffer): Promise<void> {
    this.#bytes += chunk.length;
    if (this.#bytes > MAX_BYTES) this.#problem ??= "only its first GiB is kept";
    if (this.#problem !== undefined) return;
    await this.#file?.appendFile(chunk).catch((error: unknown) => (this.#problem = errorMessage(error)));
  }

  async close(): Promise<SavedLogInfo> {
    await this.#file?.close().catch((error: unknown) => (this.#problem ??= errorMessage(error)));
    return { logFile: this.#path, logProblem: this.#problem };
  }
}

export function savedLines({ logFile, logProblem }: SavedLogInfo): string[] {
  return [
    logFile ? `Full log: ${logFile}` : [],
    logProblem ? `The full log could not be saved: ${logProblem}` : [],
  ].flat();
}

async function removeOld(folder: string): Promise<void> {
  const newestFirst = (await readdir(folder))
    .filter((name) => name.endsWith(".log"))
    .sort()
    .reverse();
  let total = 0;
  for (const path of newestFirst.map((name) => join(folder, name))) {
    const { size, mtimeMs } = await stat(path);
    const age = Date.now() - mtimeMs;
    total += size;
    if (age > KEPT_MS || (total > MAX_BYTES && age > IN_USE_MS)) await rm(path, { force: true });
  }
}
