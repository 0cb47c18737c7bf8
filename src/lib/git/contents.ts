import { isUtf8 } from "node:buffer";
import { hash } from "node:crypto";
import { constants, type Stats } from "node:fs";
import { lstat, open, readlink, realpath } from "node:fs/promises";
import { dirname, join } from "node:path";
import { BoundedMap } from "../bounded-map.ts";
import { undefinedIfAbsent } from "../files/read.ts";
import { isUnchanged, type Stamp, stampOf } from "../files/stamp.ts";
import { digest } from "../text/digest.ts";
import { errorCode } from "../text/error.ts";
import { type Blob, blobIdOf, readBlobs } from "./objects.ts";
import { versionOf } from "./version.ts";

/** Larger files are not written by hand, and normalising one would hold up the harness, so their bytes are compared. */
export const MAX_TEXT_BYTES = 512 * 1024;
/** Larger files are not read. Their size and time make their version. */
export const MAX_READ_BYTES = 8 * 1024 * 1024;
const MAX_KEPT_BYTES = 32 * 1024 * 1024;
/** What a kept file costs besides its bytes, so that tiny ones are limited too. */
const KEPT_OVERHEAD_BYTES = 400;
/** Some megabytes, and more than one look has time for. They outlive a look that is late, so the next gets further. */
const MAX_VERSIONS = 50_000;
/** Enough to keep the thread pool busy, and few enough to leave it to the harness in between. */
export const STATS_AT_ONCE = 64;
/** The file may have become a link or a FIFO since it was looked at. */
const READ_FLAGS = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
/** What Git holds in place of a file that LFS stores. */
const LFS_POINTER = /^version https:\S+\/spec\/v1\noid sha256:(\w{64})\n/;

export interface BlobAt {
  readonly path: string;
  readonly blob: Blob;
}

/** Finds the versions of files on disk and in commits, and keeps their exact bytes. Paths are relative to the root. */
export class Contents {
  /** How many files and blobs it has read. */
  reads = 0;
  readonly #root: string;
  readonly #onDisk = new BoundedMap<{ stamp: Stamp; version: string }>(MAX_VERSIONS);
  readonly #inBlobs = new BoundedMap<string>(MAX_VERSIONS);
  readonly #kept = new BoundedMap<Buffer>(MAX_KEPT_BYTES, (bytes) => bytes.length + KEPT_OVERHEAD_BYTES);

  constructor(root: string) {
    this.#root = root;
  }

  /** Null where there is no file or link. */
  async readDisk(paths: readonly string[], signal: AbortSignal): Promise<Map<string, string | null>> {
    const versions = new Map<string, string | null>();
    for (let start = 0; start < paths.length; start += STATS_AT_ONCE) {
      const batch = paths.slice(start, start + STATS_AT_ONCE);
      const now = Date.now();
      const found = await Promise.all(batch.map((path) => lstat(join(this.#root, path)).catch(() => undefined)));
      for (const [at, path] of batch.entries()) {
        signal.throwIfAborted();
        const stats = found[at];
        versions.set(
          path,
          stats?.isFile() || stats?.isSymbolicLink() ? await this.#versionOnDisk(path, stats, now) : null,
        );
      }
    }
    return versions;
  }

  /** Starts Git only for those that it has not met, in a commit or on disk. */
  async readBlobs(blobs: readonly BlobAt[], signal: AbortSignal): Promise<void> {
    const unknown = blobs.filter(({ path, blob }) => this.#inBlobs.get(blobKey(path, blob)) === undefined);
    await this.rereadBlobs(unknown, signal);
  }

  /** Reads the blobs whose bytes are not held, since bytes are forgotten sooner than versions. */
  async rereadBlobs(blobs: readonly BlobAt[], signal: AbortSignal): Promise<void> {
    const waiting = blobs.values();
    for await (const bytes of readBlobs(
      this.#root,
      blobs.map(({ blob }) => blob.id),
      MAX_READ_BYTES,
      signal,
    )) {
      const { path, blob } = waiting.next().value as BlobAt;
      this.#inBlobs.set(blobKey(path, blob), bytes ? this.#take(path, bytes, blob.isLink) : digest(blob.id));
    }
  }

  /** For a blob that has been read. */
  versionIn(path: string, blob: Blob | null): string | null {
    return blob && (this.#inBlobs.get(blobKey(path, blob)) ?? digest(blob.id));
  }

  /** As it was last read, with its byte-order mark and line endings. */
  textOf(path: string, version: string): string | undefined {
    const bytes = this.#kept.get(`${version} ${path}`);
    return bytes && textIn(bytes);
  }

  clear(): void {
    for (const map of [this.#onDisk, this.#inBlobs, this.#kept]) map.clear();
  }

  async #versionOnDisk(path: string, stats: Stats, now: number): Promise<string | null> {
    const stamp = stampOf(stats, now);
    const known = this.#onDisk.get(path);
    const absolute = join(this.#root, path);
    if (known && isUnchanged(known.stamp, stamp)) return known.version;
    const bytes = await readBytes(absolute, stats).catch(undefinedIfAbsent);
    if (bytes === undefined) return null;
    let version = digest(`${stats.size} ${stats.mtimeMs}`);
    if (bytes !== "unread") {
      const blob = { id: blobIdOf(bytes), isLink: stats.isSymbolicLink() };
      version = this.#take(path, bytes, blob.isLink, this.#inBlobs.get(blobKey(path, blob)));
      this.#inBlobs.set(blobKey(path, blob), version);
    }
    this.#onDisk.set(path, { stamp, version });
    return version;
  }

  #take(path: string, bytes: Buffer, isLink: boolean, version = versionOfBytes(path, bytes, isLink)): string {
    this.reads++;
    if (isLink || bytes.length > MAX_TEXT_BYTES) return version;
    // A slice would keep alive all of the buffer that it was cut from.
    const copy = Buffer.allocUnsafeSlow(bytes.length);
    bytes.copy(copy);
    this.#kept.set(`${version} ${path}`, copy);
    return version;
  }
}

function blobKey(path: string, { id, isLink }: Blob): string {
  return `${id} ${isLink} ${path}`;
}

function textIn(bytes: Buffer): string | undefined {
  return bytes.length <= MAX_TEXT_BYTES && isUtf8(bytes) && !bytes.includes(0) ? String(bytes) : undefined;
}

function versionOfBytes(path: string, bytes: Buffer, isLink: boolean): string {
  if (isLink) return digest(`link ${bytes.toString("hex")}`);
  const text = textIn(bytes);
  if (text === undefined) return digest(hash("sha256", bytes));
  const stored = LFS_POINTER.exec(text)?.[1];
  return stored ? digest(stored) : versionOf(path, text);
}

/** Undefined when a folder on the way is a link: to Git, the file is then gone. */
async function readBytes(absolute: string, stats: Stats): Promise<Buffer | "unread" | undefined> {
  const folder = dirname(absolute);
  if ((await realpath(folder)).normalize().toLowerCase() !== folder.normalize().toLowerCase()) return undefined;
  if (stats.isSymbolicLink()) return readlink(absolute, "buffer");
  if (stats.size > MAX_READ_BYTES) return "unread";
  const file = await open(absolute, READ_FLAGS).catch((error: unknown) => {
    if (!["EACCES", "EPERM", "EBUSY"].includes(String(errorCode(error)))) throw error;
  });
  if (!file) return "unread";
  try {
    return await file.readFile();
  } finally {
    await file.close();
  }
}
