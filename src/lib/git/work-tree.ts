import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { homedir } from "node:os";
import { join, posix } from "node:path";
import { logError } from "../debug/log.ts";
import { isInside, realPath } from "../paths/resolve.ts";
import { oneAtATime } from "../wait.ts";
import { Contents } from "./contents.ts";
import { type ExactChanges, ExactFiles } from "./exact-files.ts";
import { listGitFiles } from "./files.ts";
import { blobInHead } from "./objects.ts";
import { Observer, type TreeChanges } from "./observer.ts";
import { PathMapper } from "./path-mapper.ts";
import { findGitRoot } from "./root.ts";
import { fieldsOf } from "./run.ts";

/** Four times what `git status` takes on 5,000 files with a stale index. */
const DEADLINE_MS = 2000;
/** One slow look may be a cold disk or a large pull. After this many in a row, looks pause. */
const MISSES_BEFORE_PAUSE = 2;
/** The pause doubles with each further miss, unless looks are working through a large change. */
const FIRST_PAUSE_MS = 15_000;
const LONGEST_PAUSE_MS = 600_000;

interface Options {
  /** A path that is not watched is never read or reported. */
  isWatched(path: string): boolean;
  /** Among what Git does not list, an exact look passes over these files, and folders that end in a separator. */
  isDisposable?(path: string): boolean;
  deadlineMs?: number;
}

/**
 * Observes a Git work tree. It takes no lock, writes nothing, and starts no program that the repository names.
 * Paths are absolute, and spelled under the working directory as it was given. No method rejects.
 */
export class WorkTree {
  readonly root: string;
  readonly #realRoot: string;
  readonly #options: Options;
  readonly #pathMapper: PathMapper;
  readonly #contents: Contents;
  readonly #observer: Observer;
  readonly #running = new Set<AbortController>();
  readonly #enqueue = oneAtATime();
  #exact: ExactFiles | undefined;
  #misses = 0;
  #pausedUntil = 0;
  #isClosed = false;

  private constructor(cwd: string, realRoot: string, options: Options) {
    this.#realRoot = realRoot;
    this.#options = options;
    this.#pathMapper = new PathMapper(cwd, realRoot);
    this.#contents = new Contents(realRoot);
    this.#observer = new Observer(realRoot, this.#contents, (path) =>
      options.isWatched(this.#pathMapper.absolute(path)),
    );
    this.root = this.#pathMapper.absolute("");
  }

  /** Undefined outside Git, and where the repository holds the home folder, which is no project. Runs nothing. */
  static async open(cwd: string, options: Options): Promise<WorkTree | undefined> {
    const root = await realpath(cwd).then(findGitRoot, () => undefined);
    return root === undefined || isInside(root, realPath(homedir())) ? undefined : new WorkTree(cwd, root, options);
  }

  /**
   * What differs from the last successful look. The first is the baseline, and has no changes. Calls queue.
   * Undefined after a fault, past the deadline, or during a pause: a later look then reports those changes.
   */
  async look(): Promise<TreeChanges | undefined> {
    const found = await this.#inTurn((signal) => this.#observer.look(signal));
    return (
      found && {
        changes: found.changes.map((change) => ({ ...change, path: this.#pathMapper.absolute(change.path) })),
        committed: found.committed.map((path) => this.#pathMapper.absolute(path)),
      }
    );
  }

  /**
   * A look at which any byte, mode or link counts, and which gives the earlier bytes. Its paths are real ones.
   * One WorkTree takes one kind of look, since each compares with the last.
   */
  lookExactly(): Promise<ExactChanges | undefined> {
    const { isWatched, isDisposable = () => false } = this.#options;
    this.#exact ??= new ExactFiles(this.#realRoot, { isWatched, isDisposable });
    const files = this.#exact;
    return this.#inTurn((signal) => this.#observer.lookExactly(files, signal));
  }

  /**
   * Whether a look would notice a write to the path, if it is watched. Not outside the root, in a submodule or a nested
   * repository, nor in what the last look found ignored or too full of untracked files.
   */
  sees(absolute: string): boolean {
    const path = this.#pathMapper.relative(realPath(absolute));
    if (path === undefined || path.split("/").includes(".git")) return false;
    return !this.#observer.hides(path) && !this.#isInOtherRepository(path);
  }

  /** Whether the last look found the path ignored. A repository that lies in an ignored folder has its own rules. */
  ignores(absolute: string): boolean {
    const path = this.#pathMapper.relative(realPath(absolute));
    return path !== undefined && this.#observer.ignores(path) && !this.#isInOtherRepository(path);
  }

  /** As they are on disk now. Null too for a path that is outside the root, is not watched, or cannot be read. */
  async versionsOf(absolutes: readonly string[]): Promise<(string | null)[]> {
    const paths = absolutes.map((absolute) => this.#watched(absolute));
    const read = async (path: string, signal: AbortSignal) => (await this.#contents.readDisk([path], signal)).get(path);
    const versions: (string | null)[] = [];
    // One at a time, so that a fault costs only its own file.
    for (const path of paths) versions.push((path && (await this.#attempt((signal) => read(path, signal)))) || null);
    return versions;
  }

  /** The exact text of a version that was reported, or that HEAD holds. Undefined if binary, too large or forgotten. */
  async textOf(absolute: string, version: string): Promise<string | undefined> {
    const path = this.#watched(absolute);
    if (path === undefined) return undefined;
    const kept = (): string | undefined => this.#contents.textOf(path, version);
    return (
      kept() ??
      this.#attempt(async (signal) => {
        const blob = await blobInHead(this.#realRoot, path, signal);
        if (blob) await this.#contents.rereadBlobs([{ path, blob }], signal);
        return kept();
      })
    );
  }

  /** The watched files that Git tracks or does not ignore. Empty after a fault. */
  async files(matches: (path: string) => boolean): Promise<string[]> {
    const files = await this.#attempt(async (signal) =>
      [...new Set(fieldsOf(await listGitFiles(this.#realRoot, signal)))]
        .filter((path) => !path.endsWith("/") && !this.#observer.hides(path))
        .map((path) => this.#pathMapper.absolute(path))
        .filter((path) => matches(path) && this.#options.isWatched(path) && existsSync(path)),
    );
    return files ?? [];
  }

  /** Kills Git if it is running, and forgets the texts. */
  close(): void {
    this.#isClosed = true;
    for (const work of this.#running) work.abort();
    this.#contents.clear();
    this.#exact = undefined;
  }

  #inTurn<Found>(look: (signal: AbortSignal) => Promise<Found>): Promise<Found | undefined> {
    return this.#enqueue(() => this.#lookNow(look));
  }

  async #lookNow<Found>(look: (signal: AbortSignal) => Promise<Found>): Promise<Found | undefined> {
    const start = performance.now();
    if (start < this.#pausedUntil) return undefined;
    const { reads } = this.#contents;
    const found = await this.#attempt(look);
    if (found) this.#misses = 0;
    // A quick fault costs little, and may be over by the next look.
    else if (performance.now() - start > this.#deadlineMs / 2) this.#miss(this.#contents.reads > reads);
    return found;
  }

  #miss(gotFurther: boolean): void {
    if (gotFurther) this.#misses = Math.min(this.#misses, MISSES_BEFORE_PAUSE - 1);
    const doublings = ++this.#misses - MISSES_BEFORE_PAUSE;
    if (doublings >= 0)
      this.#pausedUntil = performance.now() + Math.min(FIRST_PAUSE_MS * 2 ** doublings, LONGEST_PAUSE_MS);
  }

  get #deadlineMs(): number {
    return this.#options.deadlineMs ?? DEADLINE_MS;
  }

  /** Undefined after a fault, and at the deadline even if a read of the disk never returns. */
  async #attempt<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result | undefined> {
    if (this.#isClosed) return undefined;
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), this.#deadlineMs);
    const aborted = new Promise<undefined>((done) =>
      controller.signal.addEventListener("abort", () => done(undefined)),
    );
    this.#running.add(controller);
    const result = await Promise.race([
      work(controller.signal).catch((error: unknown) => void logError("observing the work tree", error)),
      aborted,
    ]);
    this.#running.delete(controller);
    clearTimeout(timer);
    // After a fault, another Git process of the same work may still be running.
    controller.abort();
    return result;
  }

  #isInOtherRepository(path: string): boolean {
    for (let folder = path; folder !== "." && folder !== ""; folder = posix.dirname(folder))
      if (existsSync(join(this.#realRoot, folder, ".git"))) return true;
    return false;
  }

  #watched(absolute: string): string | undefined {
    const path = this.#pathMapper.relative(absolute);
    return path && this.#options.isWatched(this.#pathMapper.absolute(path)) ? path : undefined;
  }
}
