import { existsSync } from "node:fs";
import { join } from "node:path";
import { arrivedPaths } from "./arrival.ts";
import { Contents } from "./contents.ts";
import type { ExactChanges, ExactFiles } from "./exact-files.ts";
import { type HeadPosition, type History, readHistory } from "./history.ts";
import type { Blob } from "./objects.ts";
import { Repository } from "./repository.ts";
import type { StampedFile, StampedFiles } from "./stamped-files.ts";
import { crowdedFolders, entryCovering, MAX_UNTRACKED, readStatus, type Status } from "./status.ts";

export interface FileChange {
  path: string;
  /** Versions. Null is absent. */
  from: string | null;
  to: string | null;
  /** It came only with a pull, a merge, a rebase or a switch of branch. */
  arrived?: true;
}

export interface TreeChanges {
  changes: FileChange[];
  /** The paths in commits that were made here: not those that were pulled, or replayed by a rebase. */
  committed: string[];
}

/** The whole work tree at one look: a file that is not named here was as HEAD has it. */
interface Snapshot {
  readonly position: HeadPosition;
  readonly versions: ReadonlyMap<string, string | null>;
  readonly hidden: ReadonlySet<string>;
  readonly ignored: ReadonlySet<string>;
  /** Dirty, but not watched at the time. */
  readonly unread: ReadonlySet<string>;
}

/** Compares the work tree with what it was at the last look. Paths are relative to the root. */
export class Observer {
  readonly #root: string;
  readonly #contents: Contents;
  readonly #isWatched: (path: string) => boolean;
  #repository: Repository | undefined;
  #crowded: string[] = [];
  #last: Snapshot | undefined;

  constructor(root: string, contents = new Contents(root), isWatched: (path: string) => boolean = () => true) {
    this.#root = root;
    this.#contents = contents;
    // A name that is not UTF-8 cannot be opened again from its decoded form.
    this.#isWatched = (path) => !path.includes("\uFFFD") && isWatched(path);
  }

  hides(path: string): boolean {
    return this.#last !== undefined && entryCovering(this.#last.hidden, path) !== undefined;
  }

  ignores(path: string): boolean {
    return this.#last !== undefined && entryCovering(this.#last.ignored, path) !== undefined;
  }

  /** After a look that rejects, the next compares with the last that succeeded. */
  async look(signal: AbortSignal): Promise<TreeChanges> {
    const last = this.#last;
    const { status, position, diff, arrivals, committed } = await this.#askGit(signal);
    const crowded = new Set(this.#crowded);
    const paths = [...new Set([...status.dirty.keys(), ...(last?.versions.keys() ?? []), ...diff.keys()])];
    const onDisk = await this.#contents.readDisk(
      paths.filter((path) => !entryCovering(crowded, path) && this.#isWatched(path)),
      signal,
    );
    // A sparse checkout leaves out files that HEAD holds.
    for (const [path, { to }] of diff)
      if (to && onDisk.get(path) === null && !status.dirty.has(path) && !last?.versions.has(path)) onDisk.delete(path);

    const heldBefore = (path: string): Blob | null => (diff.get(path) ?? { from: status.dirty.get(path) }).from ?? null;
    const changes = last ? await this.#changesSince(last, onDisk, heldBefore, signal) : [];
    const arrived = await arrivedPaths(changes, arrivals, status.conflicted, this.#contents, signal);
    signal.throwIfAborted();

    // A file that changed is checked once more even if Git called it clean, as it may have been written since.
    const changed = new Set(changes.map(({ path }) => path));
    const versions = new Map([...onDisk].filter(([path]) => status.dirty.has(path) || changed.has(path)));
    const unread = new Set([...status.dirty.keys()].filter((path) => !onDisk.has(path)));
    this.#last = { position, versions, hidden: status.hidden, ignored: status.ignored, unread };
    return {
      changes: changes.map((change) => (arrived.has(change.path) ? { ...change, arrived: true } : change)),
      committed: [...committed].filter(this.#isWatched),
    };
  }

  /** Like a plain look, but `files` compares exact bytes instead of versions. */
  async lookExactly(files: ExactFiles, signal: AbortSignal): Promise<ExactChanges> {
    const { status, ...history } = await this.#askGit(signal);
    const changes = await files.compare(status, history, signal);
    const { hidden, ignored } = status;
    this.#last = { position: history.position, versions: new Map(), hidden, ignored, unread: new Set() };
    return changes;
  }

  /**
   * Every file with its stamp, for a reader that keeps its own copies. It reads none, and leaves other looks alone.
   * `meanwhile` is called once Git is at work.
   */
  async lookAtStamps(files: StampedFiles, signal: AbortSignal, meanwhile: () => void): Promise<readonly StampedFile[]> {
    this.#repository ??= await Repository.at(this.#root, signal);
    return files.update(this.#repository, signal, meanwhile);
  }

  async #askGit(signal: AbortSignal): Promise<History & { status: Status }> {
    this.#repository ??= await Repository.at(this.#root, signal);
    const status = await this.#readStatus(this.#repository, signal);
    return { status, ...(await readHistory(this.#repository, this.#last?.position, status.head, signal)) };
  }

  async #readStatus(repository: Repository, signal: AbortSignal): Promise<Status> {
    this.#crowded = this.#crowded.filter((folder) => existsSync(join(this.#root, folder)));
    const status = await readStatus(this.#root, this.#crowded, await repository.filterKeys(signal), signal);
    const untracked = status.untracked.length > MAX_UNTRACKED ? status.untracked.filter(this.#isWatched) : [];
    if (untracked.length <= MAX_UNTRACKED) return status;
    this.#crowded.push(...(await crowdedFolders(this.#root, untracked, signal)));
    for (const folder of this.#crowded) status.hidden.add(folder);
    return status;
  }

  async #changesSince(
    last: Snapshot,
    onDisk: ReadonlyMap<string, string | null>,
    heldBefore: (path: string) => Blob | null,
    signal: AbortSignal,
  ): Promise<FileChange[]> {
    // A file that was ignored at the last look has no earlier version, but must not be reported as new.
    const paths = [...onDisk.keys()]
      .filter((path) => last.versions.has(path) || !(last.unread.has(path) || entryCovering(last.hidden, path)))
      .sort();
    const blobs = paths.flatMap((path) => {
      const blob = last.versions.has(path) ? null : heldBefore(path);
      return blob ? { path, blob } : [];
    });
    await this.#contents.readBlobs(blobs, signal);
    return paths.flatMap((path) => {
      const known = last.versions.get(path);
      const from = known === undefined ? this.#contents.versionIn(path, heldBefore(path)) : known;
      const to = onDisk.get(path) ?? null;
      return from === to ? [] : { path, from, to };
    });
  }
}
