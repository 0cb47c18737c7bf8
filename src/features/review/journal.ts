import { lstat, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Action } from "../../evidence/action.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { type FileState, isFolder, lookAt } from "../../lib/files/state.ts";
import type { ExactChange } from "../../lib/git/exact-files.ts";
import type { WorkTree } from "../../lib/git/work-tree.ts";
import { isInside, realPath } from "../../lib/paths/resolve.ts";
import { oneAtATime } from "../../lib/wait.ts";
import { ChangedFiles, type Changes } from "./changes.ts";
import { UNSEEN } from "./last-copies.ts";
import { accountsFor, needsTreeLook, type OpenCall, sideEffectsOf } from "./side-effects.ts";

/** Thousands of source files, and still no strain on a disk. */
const MAX_REPLY_BYTES = 256 * 1024 * 1024;
/** The clock that stamps files may lag this far behind ours. */
const CLOCK_LAG_MS = 20;
const NOT_SURELY_OURS = "the change may not be the reply's";

/** What one reply does to files. Those that a call names are read around it, and the work tree shows the rest. */
export class Journal {
  readonly folder: string;
  readonly #openTree: () => Promise<WorkTree | undefined>;
  readonly #files: ChangedFiles;
  readonly #open = new Map<string, OpenCall>();
  /**
   * Paths that a call has named since the last look at the work tree, which therefore cannot give their first state.
   */
  readonly #named = new Set<string>();
  readonly #startedAt = Date.now() - CLOCK_LAG_MS;
  #tree: Promise<WorkTree | undefined> | undefined;
  #hasBaseline = false;
  #missedLook = false;
  /** Something that may delete files has run since the last look. */
  #mayHaveDeleted = false;
  /** A subagent may work on after its call returns. */
  #hasDelegated = false;
  #hasUnseen = false;
  #closed = false;
  /** Parallel calls are recorded one at a time. */
  readonly #enqueue = oneAtATime();

  constructor(folder: string, openTree: () => Promise<WorkTree | undefined>, maxBytes = MAX_REPLY_BYTES) {
    this.folder = folder;
    this.#openTree = openTree;
    this.#files = new ChangedFiles(folder, maxBytes);
  }

  /** Call it, and wait, before the tool runs. */
  async begin(id: string, action: Action): Promise<void> {
    const sideEffects = action.kind === "poll" && this.#hasDelegated ? "anything" : sideEffectsOf(action);
    this.#hasUnseen ||= ["shell", "script", "delegate"].includes(action.kind) || action.unresolved.length > 0;
    if (sideEffects === "nothing" && action.writes.length === 0) return;
    return this.#inTurn(async () => {
      const found = new Map<string, FileState>();
      const call = { action, sideEffects, found };
      const mayBeStale = this.#hasDelegated || [...this.#open.values()].some(needsTreeLook);
      if (this.#tree === undefined || mayBeStale || needsTreeLook(call)) await this.#lookAtTree();
      if (sideEffects === "anything" && !this.#hasBaseline) this.#files.doubt ??= UNSEEN;
      this.#mayHaveDeleted ||= sideEffects === "anything";
      this.#hasDelegated ||= action.kind === "delegate";
      for (const path of new Set(action.writes.flatMap(placesOf))) {
        const file = await lookAt(path);
        found.set(path, file.state);
        if (file.state.kind === "absent")
          for (const folder of await missingAbove(path)) this.#files.folders.add(folder);
        if (!isFolder(file.state) && !this.#isBeingWritten(path)) await this.#files.track(path, file);
      }
      this.#open.set(id, call);
    });
  }

  /** Call it when the tool has returned. */
  end(id: string, failed: boolean): Promise<void> {
    return this.#inTurn(async () => {
      const call = this.#open.get(id);
      if (call === undefined) return;
      const { action, found } = call;
      // Only a patch or a command fails half way. After another failed edit, a difference is someone else's work.
      if (!failed || action.kind !== "edit" || action.patch)
        for (const [path, before] of found) await this.#afterCall(path, before);
      this.#open.delete(id);
      if (needsTreeLook(call)) await this.#lookAtTree(call);
    });
  }

  /** Call it at the end of a turn: a call that was blocked after `begin`, or cut short, never returns. */
  forgetOpenCalls(): Promise<void> {
    return this.#inTurn(async () => {
      this.#missedLook ||= [...this.#open.values()].some(needsTreeLook);
      this.#open.clear();
    });
  }

  async changes(): Promise<Changes> {
    await this.#inTurn(async () => this.#tree && this.#lookAtTree());
    const summary = this.#files.summary();
    return {
      ...summary,
      doubt: summary.doubt ?? (this.#mayHaveDeleted ? UNSEEN : undefined),
      hasUnseen: this.#hasUnseen,
    };
  }

  /** Records no more. The copies stay. */
  async close(): Promise<void> {
    this.#closed = true;
    (await this.#tree)?.close();
    // Waits for the work that is under way.
    await this.#enqueue(() => undefined);
  }

  async discard(): Promise<void> {
    await this.close();
    await rm(this.folder, { recursive: true, force: true }).catch(undefinedIfAbsent);
  }

  async #afterCall(path: string, before: FileState): Promise<void> {
    const { state } = await lookAt(path);
    if (isFolder(before)) {
      // The work tree shows what became of the files in it.
      const tree = await this.#tree;
      const isSeen = this.#hasBaseline && tree !== undefined && isInside(realPath(tree.root), path);
      if (!isSeen && !isFolder(state)) this.#files.noteLoss(path, before, state);
    } else if (before.kind === "absent" && isFolder(state)) this.#files.folders.add(path);
    else {
      this.#named.add(path);
      await this.#update(path, state);
    }
  }

  async #lookAtTree(ended?: OpenCall): Promise<void> {
    this.#tree ??= this.#openTree();
    const found = await (await this.#tree)?.lookExactly();
    if (found === undefined) {
      this.#missedLook = true;
      return;
    }
    const calls = [...this.#open.values(), ...(ended ? [ended] : [])];
    for (const change of found.changes) await this.#recordChange(change, calls);
    if (found.lostStash) this.#files.doubt ??= "it may hold a stash that is gone";
    this.#named.clear();
    this.#hasBaseline = true;
    this.#missedLook = false;
    this.#mayHaveDeleted = [...this.#open.values()].some(({ sideEffects }) => sideEffects === "anything");
  }

  /** `calls` have been running since the last look. */
  async #recordChange(change: ExactChange, calls: readonly OpenCall[]): Promise<void> {
    const { path, from, arrived } = change;
    const files = this.#files;
    // A look reads no ignored file, but a call may have named one.
    const to = change.to.kind === "other" && files.lastStateOf(path) ? (await lookAt(path)).state : change.to;
    if (this.#isBeingWritten(path) || isDeepStrictEqual(files.lastStateOf(path), to)) return;
    if (arrived) return files.leave(path, "it came with a pull, a merge or a switch of branch");
    if (!this.#missedLook && calls.some((call) => accountsFor(call, path))) {
      if (!this.#named.has(path)) await files.track(path, from);
      if (from.state.kind === "absent") await this.#noteFolders(dirname(path));
      return this.#update(path, to);
    }
    await files.noteOther(path, from);
    if (!this.#missedLook && !this.#hasDelegated && !calls.some(({ sideEffects }) => sideEffects === "unsure")) return;
    if (files.lastStateOf(path) === undefined) files.leave(path, NOT_SURELY_OURS);
    if (this.#mayHaveDeleted || this.#missedLook || this.#hasDelegated) files.noteLoss(path, from.state, to);
  }

  async #update(path: string, state: FileState): Promise<void> {
    this.#files.update(path, state);
    // A move keeps a file's time, and it may have come from where nothing is watched.
    const entry = await lstat(path).catch(() => undefined);
    if (entry && entry.mtimeMs < this.#startedAt) this.#files.noteOld(path);
  }

  async #noteFolders(folder: string): Promise<void> {
    const { folders } = this.#files;
    if (folders.has(folder) || folder === dirname(folder)) return;
    const bornAt = (await lstat(folder).catch(() => undefined))?.birthtimeMs ?? 0;
    // A folder that was moved is as old as it was.
    if (bornAt < this.#startedAt && ![...folders].some((made) => isInside(made, folder))) return;
    folders.add(folder);
    await this.#noteFolders(dirname(folder));
  }

  #isBeingWritten(path: string): boolean {
    return [...this.#open.values()].some(({ found }) => found.has(path));
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    return this.#enqueue(() => (this.#closed ? undefined : work()));
  }
}

/** A write goes through a link to its target, while a delete or a move takes the link itself. */
function placesOf(path: string): string[] {
  return [join(realPath(dirname(path)), basename(path)), realPath(path)];
}

async function missingAbove(path: string): Promise<string[]> {
  const folder = dirname(path);
  const exists = folder === path || (await lstat(folder).catch(undefinedIfAbsent));
  return exists ? [] : [folder, ...(await missingAbove(folder))];
}
