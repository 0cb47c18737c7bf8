import { createHash } from "node:crypto";
import { readdir, readFile, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { logError } from "../../lib/debug/log.ts";
import { replaceFile } from "../../lib/files/write.ts";
import { keyOf } from "./code-terms.ts";
import { KeyFilter } from "./key-filter.ts";
import type { SourceFile } from "./source-file.ts";

/** Raise it when terms, chunks or postings change. It salts the checksum, so an older cache reads as corrupt. */
const FORMAT = "5";
/** An edit rewrites one shard, and no shard takes long enough to hold up the harness. */
const SHARDS = 64;
/** Holds the largest project allowed. Past it, the projects that were saved longest ago go. */
const MAX_CACHE_BYTES = 1024 * 1024 * 1024;
const CHECKSUM_BYTES = 20;
const WORD = Uint32Array.BYTES_PER_ELEMENT;
const LIST_START = CHECKSUM_BYTES + WORD;
const PROJECT_FOLDER = /^index-[\da-f]{16}$/;

const FileList = z.array(z.tuple([z.string(), z.number(), z.string().nullable(), z.boolean(), z.string(), z.int()]));

/** A project's indexed files, in memory and on disk. Disk faults are silent: what is missing is indexed again. */
export class IndexCache {
  /** Has seen every file that this cache ever held. */
  readonly keys = new KeyFilter();
  readonly #cacheFolder: string;
  readonly #folder: string;
  readonly #shards = Array.from({ length: SHARDS }, () => new Map<string, SourceFile>());
  readonly #unsaved = new Set<number>();
  #loaded = 0;
  #saving: Promise<void> = Promise.resolve();

  constructor(cacheFolder: string, root: string) {
    this.#cacheFolder = cacheFolder;
    this.#folder = join(cacheFolder, `index-${createHash("sha256").update(root).digest("hex").slice(0, 16)}`);
  }

  get(path: string): SourceFile | undefined {
    return this.#shards[shardOf(path)]?.get(path);
  }

  set(file: SourceFile): void {
    this.#hold(file);
    this.#unsaved.add(shardOf(file.path));
  }

  delete(path: string): void {
    if (this.#shards[shardOf(path)]?.delete(path)) this.#unsaved.add(shardOf(path));
  }

  *paths(): Iterable<string> {
    for (const shard of this.#shards) yield* shard.keys();
  }

  /** Reads the disk once. After an abort, the next call goes on from there. */
  async load(signal: AbortSignal): Promise<void> {
    for (; this.#loaded < SHARDS; this.#loaded++) {
      signal.throwIfAborted();
      const files = await readFile(join(this.#folder, String(this.#loaded)))
        .then(decode)
        .catch(() => []);
      for (const file of files) this.#hold(file);
    }
  }

  /** Never rejects. */
  save(): Promise<void> {
    this.#saving = this.#saving
      .then(() => this.#write())
      .catch((error: unknown) => logError("saving the search index", error));
    return this.#saving;
  }

  #hold(file: SourceFile): void {
    this.#shards[shardOf(file.path)]?.set(file.path, file);
    this.keys.add(file.postings);
  }

  async #write(): Promise<void> {
    if (this.#unsaved.size === 0) return;
    const isNew = this.#unsaved.size > SHARDS / 2 || !(await stat(this.#folder).catch(() => undefined));
    for (const shard of [...this.#unsaved]) {
      this.#unsaved.delete(shard);
      await replaceFile(join(this.#folder, String(shard)), encode([...(this.#shards[shard]?.values() ?? [])]));
    }
    if (isNew) await trimCache(this.#cacheFolder, MAX_CACHE_BYTES);
  }
}

/** Keeps the most recently saved projects that fit. Touches only folders that this module names. */
export async function trimCache(cacheFolder: string, maxBytes: number): Promise<void> {
  const projects: { folder: string; saved: number; bytes: number }[] = [];
  for (const name of (await readdir(cacheFolder)).filter((entry) => PROJECT_FOLDER.test(entry))) {
    const folder = join(cacheFolder, name);
    const shards = await Promise.all((await readdir(folder)).map((shard) => stat(join(folder, shard))));
    const bytes = shards.reduce((sum, { size }) => sum + size, 0);
    projects.push({ folder, saved: (await stat(folder)).mtimeMs, bytes });
  }
  let total = 0;
  for (const { folder, bytes } of projects.sort((a, b) => b.saved - a.saved)) {
    total += bytes;
    if (total > maxBytes) await rm(folder, { recursive: true, force: true });
  }
}

function shardOf(path: string): number {
  return keyOf(path) % SHARDS;
}

function checksumOf(shard: Buffer): Buffer {
  return createHash("sha1").update(FORMAT).update(shard.subarray(CHECKSUM_BYTES)).digest();
}

/** A checksum, the length of the file list, the list as JSON padded to whole words, then every file's postings. */
function encode(files: readonly SourceFile[]): Buffer {
  const json = JSON.stringify(files.map((f) => [f.path, f.size, f.stamp, f.generated, f.symbols, f.postings.length]));
  const list = Buffer.alloc(Math.ceil(Buffer.byteLength(json) / WORD) * WORD, " ");
  list.write(json);
  const bodies = files.map(({ postings }) => new Uint8Array(postings.buffer, postings.byteOffset, postings.byteLength));
  const shard = Buffer.concat([Buffer.alloc(LIST_START), list, ...bodies]);
  shard.writeUInt32LE(list.length, CHECKSUM_BYTES);
  checksumOf(shard).copy(shard);
  return shard;
}

function decode(shard: Buffer): SourceFile[] {
  if (!checksumOf(shard).equals(shard.subarray(0, CHECKSUM_BYTES))) return [];
  let at = LIST_START + shard.readUInt32LE(CHECKSUM_BYTES);
  const list = FileList.parse(JSON.parse(shard.toString("utf8", LIST_START, at)));
  return list.map(([path, size, stamp, generated, symbols, words]) => {
    const postings = new Uint32Array(shard.buffer, shard.byteOffset + at, words);
    at += words * WORD;
    return { path, size, stamp: stamp ?? undefined, generated, symbols, postings };
  });
}
