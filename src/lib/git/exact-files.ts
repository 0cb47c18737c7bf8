import type { Stats } from "node:fs";
import { lstat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isUnchanged, type Stamp, stampOf } from "../files/stamp.ts";
import {
  ABSENT,
  type FileState,
  fileWith,
  lookAt,
  MAX_FILE_BYTES,
  type StateWithBytes,
  uncopied,
} from "../files/state.ts";
import { realPath } from "../paths/resolve.ts";
import { STATS_AT_ONCE } from "./contents.ts";
import type { History } from "./history.ts";
import { filesUnder, readIndex, readStashes } from "./inventory.ts";
import { readBlobs } from "./objects.ts";
import { entryCovering, type Status } from "./status.ts";

/** Uncommitted files are held in memory, so that none is copied to disk unless it changes. Thousands fit. */
const MAX_HELD_BYTES = 64 * 1024 * 1024;
const NO_COPY = "there is no copy of what it held";

export interface ExactChange {
  readonly path: string;
  /** With a file's bytes. */
  readonly from: StateWithBytes;
  readonly to: FileState;
  /** It had no uncommitted edits, and came with a pull, a merge, a rebase or a switch of branch. */
  readonly arrived: boolean;
}

export interface ExactChanges {
  readonly changes: ExactChange[];
  /** A stash from before the first look was popped or dropped, so the work tree may be the only place that holds it. */
  readonly lostStash: boolean;
}

interface Filters {
  isWatched(absolute: string): boolean;
  isDisposable(absolute: string): boolean;
}

/** A file at one look. One that has not been read has its blob at most. */
interface Known {
  readonly stamp: Stamp;
  readonly stats: Pick<Stats, "size" | "mtimeMs" | "mode">;
  readonly blob?: string | undefined;
  readonly read?: StateWithBytes;
  /** Ignored, or in another repository. It is never read. */
  readonly isUnlisted?: boolean;
}

/** What the observer remembers for exact looks: every file's stamp, and where its bytes can be had. */
export class ExactFiles {
  readonly #root: string;
  readonly #filters: Filters;
  #known = new Map<string, Known>();
  #submodules: string[] = [];
  #last: { dirty: Status["dirty"]; hidden: ReadonlySet<string>; stashes: string[] } | undefined;

  constructor(root: string, filters: Filters) {
    this.#root = root;
    this.#filters = filters;
  }

  /** The first call is the baseline. After one that rejects, the next compares with the last that succeeded. */
  async compare(status: Status, { diff, arrivals, committed }: History, signal: AbortSignal): Promise<ExactChanges> {
    const last = this.#last;
    const stashes = await readStashes(this.#root, signal);
    const before = last ? this.#known : await this.#takeStock(status, signal);
    const hidden = new Set([...status.hidden, ...this.#submodules]);
    const listed = [...status.dirty.keys(), ...diff.keys()].filter((path) => !entryCovering(hidden, path));
    const now = await this.#readChanged(before, listed, signal);

    // A file that was ignored at the last look has no earlier state, but must not be reported as new.
    const touched = [...new Set([...before.keys(), ...now.keys()])].filter(
      (path) => last && before.get(path) !== now.get(path) && (before.has(path) || !entryCovering(last.hidden, path)),
    );
    const earlier = await this.#statesOf(touched, before, signal);
    signal.throwIfAborted();
    this.#known = now;
    this.#last = { dirty: status.dirty, hidden, stashes: last?.stashes ?? stashes };

    const changes = touched.flatMap((path) => {
      const from = earlier.get(path) ?? ABSENT;
      const to = (now.get(path)?.read ?? ABSENT).state;
      const isClean = !status.dirty.has(path) && !last?.dirty.has(path) && !committed.has(path);
      const arrived = isClean && arrivals.some((brought) => brought.has(path));
      return isDeepStrictEqual(from.state, to) ? [] : { path: join(this.#root, path), from, to, arrived };
    });
    return { changes, lostStash: last?.stashes.some((id) => !stashes.includes(id)) ?? false };
  }

  /** The files that need no reading: those that Git holds, and those that it does not list, whose loss must be noticed. */
  async #takeStock(status: Status, signal: AbortSignal): Promise<Map<string, Known>> {
    const { blobs, submodules } = await readIndex(this.#root, signal);
    this.#submodules = submodules;
    const isWanted = (entry: string): boolean => !this.#filters.isDisposable(join(this.#root, entry));
    const unlisted = await filesUnder(this.#root, [...status.hidden, ...submodules], isWanted, signal);
    const known = new Map<string, Known>();
    for await (const [path, found] of this.#stamps([...unlisted, ...blobs.keys()], signal)) {
      const isCompared = !status.dirty.has(path) && !entryCovering(status.hidden, path);
      const blob = isCompared ? blobs.get(path) : undefined;
      // With no stamp, it is read.
      const stamp = blobs.has(path) && !blob ? undefined : found.stamp;
      known.set(path, { ...found, blob, stamp, isUnlisted: !blobs.has(path) });
    }
    return known;
  }

  async #readChanged(before: Map<string, Known>, listed: string[], signal: AbortSignal): Promise<Map<string, Known>> {
    const now = new Map<string, Known>();
    let room = MAX_HELD_BYTES;
    for (const { read } of before.values()) room -= read?.bytes?.length ?? 0;
    for await (const [path, found] of this.#stamps([...listed, ...before.keys()], signal)) {
      const known = before.get(path);
      const absolute = join(this.#root, path);
      if (known && isUnchanged(known.stamp, found.stamp)) now.set(path, known);
      else if (known?.isUnlisted) now.set(path, { ...found, read: uncopied(NO_COPY, found.stats), isUnlisted: true });
      // When a folder on the way is a link, the file is gone to Git.
      else if (realPath(dirname(absolute)) === dirname(absolute)) {
        room += known?.read?.bytes?.length ?? 0;
        const read = found.stats.size > room ? uncopied(NO_COPY, found.stats) : await lookAt(absolute);
        room -= read.bytes?.length ?? 0;
        now.set(path, { ...found, read });
      }
    }
    return now;
  }

  async #statesOf(
    paths: string[],
    known: Map<string, Known>,
    signal: AbortSignal,
  ): Promise<Map<string, StateWithBytes>> {
    const states = new Map<string, StateWithBytes>();
    const inGit: [path: string, blob: string, stats: Known["stats"]][] = [];
    let room = MAX_HELD_BYTES;
    for (const path of paths) {
      const file = known.get(path);
      if (file === undefined) continue;
      states.set(path, file.read ?? uncopied(NO_COPY, file.stats));
      if (!file.blob || file.stats.size > room) continue;
      room -= file.stats.size;
      inGit.push([path, file.blob, file.stats]);
    }
    const ids = inGit.map(([, id]) => id);
    let at = 0;
    for await (const blob of readBlobs(this.#root, ids, MAX_FILE_BYTES, signal)) {
      const [path, , { size, mode }] = inGit[at++] as (typeof inGit)[number];
      const bytes = blob && asCheckedOut(blob, size);
      if (bytes) states.set(path, fileWith(bytes, mode));
    }
    return states;
  }

  /** Leaves out the files that are not watched, or do not exist. */
  async *#stamps(paths: readonly string[], signal: AbortSignal): AsyncGenerator<[string, Known]> {
    const watched = [...new Set(paths)].filter((path) => this.#filters.isWatched(join(this.#root, path)));
    for (let start = 0; start < watched.length; start += STATS_AT_ONCE) {
      const batch = watched.slice(start, start + STATS_AT_ONCE);
      const time = Date.now();
      const found = await Promise.all(batch.map((path) => lstat(join(this.#root, path)).catch(() => undefined)));
      for (const [at, path] of batch.entries()) {
        signal.throwIfAborted();
        const stats = found[at];
        if (!stats || stats.isDirectory()) continue;
        const { size, mtimeMs, mode } = stats;
        yield [path, { stamp: stampOf(stats, time), stats: { size, mtimeMs, mode } }];
      }
    }
  }
}

/** Git may turn line ends into CRLF on the way out. If the size still differs, a filter such as LFS made the file. */
function asCheckedOut(blob: Buffer, size: number): Buffer | undefined {
  const bytes = blob.length === size ? blob : Buffer.from(blob.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
  return bytes.length === size ? bytes : undefined;
}
