import { realpath, stat } from "node:fs/promises";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { isUnchanged, statRegular } from "../../lib/files/stamp.ts";
import { Observer } from "../../lib/git/observer.ts";
import { findGitRoot } from "../../lib/git/root.ts";
import { GitError } from "../../lib/git/run.ts";
import { type StampedFile, StampedFiles } from "../../lib/git/stamped-files.ts";
import { TimeSlicer } from "../../lib/time-slicer.ts";
import type { IndexCache } from "./cache.ts";
import { kindOf } from "./coverage.ts";
import { MAX_FILES, SearchError, tooManyFiles } from "./errors.ts";
import { isOwnCode } from "./file-weights.ts";
import { indexSource, readSource, type SourceFile } from "./source-file.ts";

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

/** The last scope. A search elsewhere starts with a check of every file there. */
interface Observed {
  readonly base: string;
  readonly folder: string;
  readonly gitRoot: string;
  readonly observer: Observer;
  readonly files: StampedFiles;
}

/** Finds the covered files of a scope, and brings their index up to date. One call at a time. */
export class ScopeIndexer {
  readonly #root: string;
  readonly #cache: IndexCache;
  readonly #maxFileBytes: number;
  #last: Observed | undefined;
  #indexed: { readonly readable: readonly StampedFile[]; readonly scope: IndexedScope } | undefined;

  constructor(root: string, cache: IndexCache, maxFileBytes: number) {
    this.#root = root;
    this.#cache = cache;
    this.#maxFileBytes = maxFileBytes;
  }

  /** Gives the same object for as long as nothing changes. `meanwhile` gets the last one while Git looks for changes. */
  async refresh(scope: Scope, meanwhile?: (last: IndexedScope) => void): Promise<IndexedScope> {
    const { base, folder, realRoot } = await locate(this.#root, scope.folder);
    const slicer = new TimeSlicer(scope.signal);
    const { observer, files: stamped } = await this.#observe(base, folder, realRoot);
    const last = this.#indexed;
    const listed = await observer
      .lookAtStamps(stamped, scope.signal, () => last && meanwhile?.(last.scope))
      .catch((error: unknown) => {
        throw error instanceof GitError ? explain(error, scope.folder) : error;
      });
    const readable: StampedFile[] = [];
    await slicer.each(listed, (file) => scope.mayRead(file.absolute) && readable.push(file));
    if (last?.readable.length === readable.length && last.readable.every((file, at) => file === readable[at]))
      return last.scope;

    await this.#cache.load(scope.signal);
    await this.#forgetOthers(base, listed, slicer);
    const { files, stale, oversized } = await this.#sort(readable, slicer);
    let isWhole = true;
    let done = 0;
    await slicer.each(stale, ({ path, absolute }) => {
      if (done++ % PROGRESS_EVERY === 0) scope.onProgress?.(done - 1, stale.length);
      const readAt = Date.now();
      const stats = statRegular(absolute);
      const text = stats && stats.size <= this.#maxFileBytes ? readSource(join(realRoot, path)) : undefined;
      isWhole &&= text !== undefined;
      if (!stats || text === undefined) return;
      const file = indexSource(path, text, stats, readAt);
      this.#cache.set(file);
      if (file.postings.length > 0) files.push(file);
    });
    if (stale.length > 0) scope.onProgress?.(stale.length, stale.length);
    const indexed = { files, oversized };
    // A file that could not be read is tried again.
    this.#indexed = isWhole ? { readable, scope: indexed } : undefined;
    return indexed;
  }

  async #observe(base: string, folder: string, realRoot: string): Promise<Observed> {
    // The scope may lie in a submodule, which has an index of its own.
    const gitRoot = (await findGitRoot(join(realRoot, folder))) ?? realRoot;
    if (this.#last?.base !== base || this.#last.folder !== folder || this.#last.gitRoot !== gitRoot) {
      const isWanted = (path: string): boolean => isUnder(base, path) && kindOf(path) !== undefined;
      const files = new StampedFiles({ root: this.#root, folder, isWanted, maxFiles: MAX_FILES });
      const observer = this.#last?.gitRoot === gitRoot ? this.#last.observer : new Observer(gitRoot);
      this.#last = { base, folder, gitRoot, files, observer };
      this.#indexed = undefined;
    }
    return this.#last;
  }

  /** Drops the files of the scope that are gone. */
  async #forgetOthers(base: string, listed: readonly StampedFile[], slicer: TimeSlicer): Promise<void> {
    const paths = new Set<string>();
    await slicer.each(listed, ({ path }) => paths.add(path));
    await slicer.each(this.#cache.paths(), (path) => {
      if (!paths.has(path) && isUnder(base, path)) this.#cache.delete(path);
    });
  }

  async #sort(listed: readonly StampedFile[], slicer: TimeSlicer) {
    const checked = { files: [] as SourceFile[], stale: [] as StampedFile[], oversized: [] as string[] };
    const large: { entry: StampedFile; isSource: boolean }[] = [];
    const cover = (entry: StampedFile): void => {
      const file = this.#cache.get(entry.path);
      if (!file || !isUnchanged(file.stamp, entry.stamp)) checked.stale.push(entry);
      else if (file.postings.length > 0) checked.files.push(file);
    };
    await slicer.each(listed, (entry) => {
      if (entry.size > this.#maxFileBytes) checked.oversized.push(entry.path);
      else if (entry.size > LARGE_FILE_BYTES) large.push({ entry, isSource: isOwnCode(entry.path) });
      else cover(entry);
    });
    let room = LARGE_FILES_BYTES;
    large.sort((a, b) => Number(b.isSource) - Number(a.isSource) || a.entry.size - b.entry.size);
    for (const { entry } of large) {
      room -= entry.size;
      if (room >= 0) cover(entry);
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

function explain(error: GitError, folder: string): SearchError {
  if (error.kind === "too-many-files") return tooManyFiles(folder);
  if (error.kind === "no-git") return new SearchError("Code search needs Git. Install it, or add it to PATH.");
  const mend = error.kind === "no-repository" ? ". Search inside one, or run `git init` there." : "";
  return new SearchError(error.message + mend);
}
