import { join } from "node:path";
import { isUnchanged, type Stamp, stampOf, statRegular } from "../files/stamp.ts";
import { TimeSlicer } from "../time-slicer.ts";
import { eachField, listFiles, listSubmoduleFiles } from "./files.ts";
import type { Repository } from "./repository.ts";
import { GitError, runGit } from "./run.ts";

/** Git compares whole seconds, so it can miss a second write to a file this young. Some disks count in twos. */
const YOUNG_MS = 2100;
/**
 * The files whose size, times or inode are not those in the index. `git status` would go on to read each of them, at
 * every look: all the files of a project that was copied. The two settings undo a config that compares less.
 */
const TOUCHED = [
  ...["-c", "core.trustctime=true", "-c", "core.checkStat=default"],
  ...["diff-files", "-z", "--name-only", "--relative", "--ignore-submodules=all", "--", "."],
];
/** How `git ls-files -v` tags a file that Git compares: one not in conflict, assumed unchanged or outside a sparse checkout. */
const COMPARED = "H ";

export interface StampedFile {
  /** Relative to the root of the selection. */
  readonly path: string;
  readonly absolute: string;
  readonly size: number;
  readonly stamp: Stamp;
}

interface Selection {
  readonly root: string;
  /** Relative to the root, with forward slashes. Empty for the root itself. */
  readonly folder: string;
  isWanted(path: string): boolean;
  /** With more than this, a look rejects before it checks any. */
  readonly maxFiles: number;
}

/**
 * What the observer remembers for looks at stamps: the regular files of a folder that Git tracks or does not ignore.
 * While the index stays the same, only those that Git cannot vouch for are checked again.
 */
export class StampedFiles {
  readonly #selection: Selection;
  readonly #folder: string;
  readonly #prefix: string;
  #indexStamp: Stamp;
  #tracked = new Set<string>();
  /** Those that the next look checks, whatever Git says then. */
  #doubted = new Set<string>();
  #uncompared: string[] = [];
  #files = new Map<string, StampedFile>();

  constructor(selection: Selection) {
    this.#selection = selection;
    this.#folder = join(selection.root, selection.folder);
    this.#prefix = selection.folder && `${selection.folder}/`;
  }

  /** A file is the same object until it changes. One call at a time; after one that rejects, the next checks all. */
  async update(repository: Repository, signal: AbortSignal, meanwhile: () => void): Promise<readonly StampedFile[]> {
    const before = this.#indexStamp;
    this.#indexStamp = undefined;
    const blanked = await repository.filterKeys(signal);
    const asked = Promise.all([
      runGit(this.#folder, TOUCHED, { signal, blanked }),
      listFiles(this.#folder, ["--others", "--exclude-standard"], signal),
      listSubmoduleFiles(this.#folder, signal),
    ]);
    meanwhile();
    const answers = await asked;
    // Taken after Git's answers, so that a `git add` in between cannot hide an edit.
    const indexStamp = await repository.indexStamp();
    const slicer = new TimeSlicer(signal);
    if (!isUnchanged(before, indexStamp)) await this.#readTracked(signal, slicer);

    const reported = new Set<string>();
    let count = this.#tracked.size;
    await slicer.each(eachField(Buffer.concat(answers)), (name) => {
      const path = this.#prefix + name;
      if (!this.#selection.isWanted(path)) return;
      reported.add(path);
      if (!this.#tracked.has(path)) this.#refuseOver(++count);
    });
    await slicer.each(this.#uncompared, (path) => reported.add(path));

    const unsettled: string[] = [];
    await slicer.each(reported, (path) => this.#check(path));
    await slicer.each(this.#doubted, (path) => {
      if (reported.has(path)) return;
      if (!this.#tracked.has(path)) this.#files.delete(path);
      else if (this.#check(path) !== "old") unsettled.push(path);
    });
    for (const path of unsettled) reported.add(path);
    this.#doubted = reported;
    this.#indexStamp = indexStamp;
    return [...this.#files.values()];
  }

  async #readTracked(signal: AbortSignal, slicer: TimeSlicer): Promise<void> {
    this.#tracked = new Set();
    // Every one of them is checked.
    this.#doubted = this.#tracked;
    this.#uncompared = [];
    this.#files = new Map();
    await slicer.each(eachField(await listFiles(this.#folder, ["--cached", "-v"], signal)), (entry) => {
      const path = this.#prefix + entry.slice(COMPARED.length);
      if (!this.#selection.isWanted(path)) return;
      this.#refuseOver(this.#tracked.add(path).size);
      if (!entry.startsWith(COMPARED)) this.#uncompared.push(path);
    });
  }

  #refuseOver(count: number): void {
    if (count > this.#selection.maxFiles) throw new GitError("too-many-files", `${this.#folder} holds too many files`);
  }

  #check(path: string): "gone" | "young" | "old" {
    const absolute = join(this.#selection.root, path);
    const now = Date.now();
    const stats = statRegular(absolute);
    if (!stats) {
      this.#files.delete(path);
      return "gone";
    }
    const stamp = stampOf(stats, now);
    if (!isUnchanged(this.#files.get(path)?.stamp, stamp))
      this.#files.set(path, { path, absolute, size: stats.size, stamp });
    return now - stats.ctimeMs < YOUNG_MS ? "young" : "old";
  }
}
