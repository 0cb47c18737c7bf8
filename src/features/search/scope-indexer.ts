import type { Stats } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { listGitFiles } from "../../lib/git/files.ts";
import { GitError } from "../../lib/git/run.ts";
import type { IndexCache } from "./cache.ts";
import { kindOf } from "./coverage.ts";
import { MAX_FILES, SearchError, tooManyFiles } from "./errors.ts";
import { isOwnCode } from "./file-weights.ts";
import { indexSource, isCurrent, readSource, type SourceFile, statRegular } from "./source-file.ts";
import { TimeSlicer } from "./time-slicer.ts";

/** Often enough to look alive, and seldom enough that drawing it costs nothing. */
const PROGRESS_EVERY = 250;
/** Source is seldom larger than this, but data and generated files often are, and there can be thousands of them. */
const LARGE_FILE_BYTES = 64 * 1024;
/** The large files of one search together. This bounds what they add to memory, to the cache and to the first wait. */
const LARGE_FILES_BYTES = 64 * 1024 * 1024;

export interface Scope {
  /** Absolute and inside the root. It may be a file. */
  readonly folder: string;
  mayRead(absolutePath: string): boolean;
  readonly signal: AbortSignal;
  /** Called only while files are being indexed. */
  onProgress?(done: number, total: number): void;
}

export interface IndexedScope {
  readonly files: readonly SourceFile[];
  /** The paths of the files over the size limit, or past the room for large ones. */
  readonly oversized: readonly string[];
}

interface Entry {
  readonly path: string;
  readonly absolute: string;
}

interface Listing {
  readonly base: string;
  readonly output: Buffer;
  readonly entries: readonly Entry[];
}

/** Finds the covered files of a scope, and brings their index up to date. One call at a time. */
export class ScopeIndexer {
  readonly #root: string;
  readonly #cache: IndexCache;
  readonly #maxFileBytes: number;
  #last: Listing | undefined;

  constructor(root: string, cache: IndexCache, maxFileBytes: number) {
    this.#root = root;
    this.#cache = cache;
    this.#maxFileBytes = maxFileBytes;
  }

  async refresh(scope: Scope): Promise<IndexedScope> {
    const { base, folder, realRoot } = await locate(this.#root, scope.folder);
    const slicer = new TimeSlicer(scope.signal);
    // The list seldom changes, so the last one's files are checked while Git makes the new one.
    const last = this.#last?.base === base ? this.#last : undefined;
    const [output, early] = await Promise.all([
      listFolder(join(this.#root, folder), scope.signal),
      last && this.#check(last.entries, scope, slicer),
    ]);
    const checked =
      early && last?.output.equals(output)
        ? early
        : await this.#check(await this.#list(output, base, folder, scope, slicer), scope, slicer);

    const { files, stale, oversized } = checked;
    let done = 0;
    await slicer.each(stale, ({ path, absolute }) => {
      if (done++ % PROGRESS_EVERY === 0) scope.onProgress?.(done - 1, stale.length);
      const readAt = Date.now();
      const stats = statRegular(absolute);
      const text = stats && stats.size <= this.#maxFileBytes ? readSource(join(realRoot, path)) : undefined;
      if (!stats || text === undefined) return;
      const file = indexSource(path, text, stats, readAt);
      this.#cache.set(file);
      if (file.postings.length > 0) files.push(file);
    });
    if (stale.length > 0) scope.onProgress?.(stale.length, stale.length);
    return { files, oversized };
  }

  async #list(output: Buffer, base: string, folder: string, scope: Scope, slicer: TimeSlicer): Promise<Entry[]> {
    const listed = new Set<string>();
    const entries: Entry[] = [];
    await slicer.each(namesIn(output), (name) => {
      const path = folder ? `${folder}/${name}` : name;
      if (listed.has(path) || !isUnder(base, path) || !kindOf(path)) return;
      if (listed.add(path).size > MAX_FILES) throw tooManyFiles(scope.folder);
      entries.push({ path, absolute: join(this.#root, path) });
    });
    await this.#cache.load(scope.signal);
    await slicer.each(this.#cache.paths(), (path) => {
      if (isUnder(base, path) && !listed.has(path)) this.#cache.delete(path);
    });
    this.#last = { base, output, entries };
    return entries;
  }

  async #check(entries: readonly Entry[], scope: Scope, slicer: TimeSlicer) {
    const checked = { files: [] as SourceFile[], stale: [] as Entry[], oversized: [] as string[] };
    const large: { entry: Entry; stats: Stats; isSource: boolean }[] = [];
    const cover = (entry: Entry, stats: Stats): void => {
      const file = this.#cache.get(entry.path);
      if (!file || !isCurrent(file, stats)) checked.stale.push(entry);
      else if (file.postings.length > 0) checked.files.push(file);
    };
    await slicer.each(entries, (entry) => {
      const stats = scope.mayRead(entry.absolute) ? statRegular(entry.absolute) : undefined;
      if (!stats) return;
      if (stats.size > this.#maxFileBytes) checked.oversized.push(entry.path);
      else if (stats.size > LARGE_FILE_BYTES) large.push({ entry, stats, isSource: isOwnCode(entry.path) });
      else cover(entry, stats);
    });
    let room = LARGE_FILES_BYTES;
    large.sort((a, b) => Number(b.isSource) - Number(a.isSource) || a.stats.size - b.stats.size);
    for (const { entry, stats } of large) {
      room -= stats.size;
      if (room >= 0) cover(entry, stats);
      else checked.oversized.push(entry.path);
    }
    return checked;
  }
}

/** Links are resolved first, so that none leads out of the project. */
async function locate(root: string, target: string): Promise<{ base: string; folder: string; realRoot: string }> {
  const [realRoot, real] = await Promise.all([realpath(root), realpath(target)]).catch(() => {
    throw new SearchError(`${target} does not exist or cannot be read. Give a folder or file of the project.`);
  });
  const inside = (path: string): string => relative(realRoot, path).replaceAll(sep, "/");
  const base = inside(real);
  if (base.split("/")[0] === ".." || isAbsolute(base))
    throw new SearchError(`${target} is outside the project. Give a path inside ${root}.`);
  return { base, realRoot, folder: (await stat(real)).isDirectory() ? base : inside(dirname(real)) };
}

function isUnder(base: string, path: string): boolean {
  return base === "" || path === base || path.startsWith(`${base}/`);
}

function* namesIn(output: Buffer): Iterable<string> {
  for (let start = 0, end = output.indexOf(0); end >= 0; start = end + 1, end = output.indexOf(0, start))
    yield output.toString("utf8", start, end);
}

async function listFolder(folder: string, signal: AbortSignal): Promise<Buffer> {
  try {
    return await listGitFiles(folder, signal);
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (error.kind === "too-many-files") throw tooManyFiles(folder);
    if (error.kind === "no-git") throw new SearchError("Code search needs Git. Install it, or add it to PATH.");
    const mend = error.kind === "no-repository" ? ". Search inside one, or run `git init` there." : "";
    throw new SearchError(error.message + mend);
  }
}
