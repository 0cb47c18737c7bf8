import { lstat, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { Action } from "../evidence/action.ts";
import { undefinedIfAbsent } from "../files/read.ts";
import { realPath } from "../paths/resolve.ts";
import { errorMessage } from "../text/error.ts";
import { type FileState, keepCopy, lookAt, type Sighting } from "./copies.ts";
import type { Changes } from "./restore.ts";

/** Thousands of source files, and still no strain on a disk. */
const MAX_REPLY_BYTES = 256 * 1024 * 1024;

interface Tracked {
  readonly before: FileState;
  /** As the reply's last edit left it. */
  after: FileState;
}

interface OpenCall {
  readonly action: Action;
  readonly found: ReadonlyMap<string, FileState>;
  readonly missingFolders: readonly string[];
}

/** What one reply does to files, with a copy of each from before its first edit. */
export class Journal {
  readonly folder: string;
  readonly #tracked = new Map<string, Tracked>();
  /** The paths that a revert must leave, and why. */
  readonly #left = new Map<string, string>();
  readonly #folders = new Set<string>();
  readonly #open = new Map<string, OpenCall>();
  readonly #moves: Changes["moves"] = [];
  #bytesLeft: number;
  #hasUnseen = false;
  #discarded = false;
  /** Parallel calls are recorded one at a time. */
  #queue: Promise<unknown> = Promise.resolve();

  constructor(folder: string, maxBytes = MAX_REPLY_BYTES) {
    this.folder = folder;
    this.#bytesLeft = maxBytes;
  }

  /** Call it, and wait, before the tool runs. */
  begin(id: string, action: Action): Promise<void> {
    this.#hasUnseen ||= ["shell", "script", "delegate"].includes(action.kind) || action.unresolved.length > 0;
    return this.#inTurn(async () => {
      const found = new Map<string, FileState>();
      const missingFolders: string[] = [];
      for (const path of new Set(action.writes.flatMap(placesOf))) {
        const sighting = await sight(path);
        found.set(path, sighting.state);
        if (action.kind === "shell") continue;
        await this.#beforeEdit(path, sighting);
        if (sighting.state.kind === "absent") missingFolders.push(...(await missingAbove(path)));
      }
      if (found.size > 0) this.#open.set(id, { action, found, missingFolders });
    });
  }

  /** Call it when the tool has returned. */
  end(id: string, failed: boolean): Promise<void> {
    return this.#inTurn(async () => {
      const call = this.#open.get(id);
      this.#open.delete(id);
      if (call === undefined) return;
      const { action, found, missingFolders } = call;
      // Only a patch fails half way. After another failed edit, a difference is someone else's work.
      if (failed && action.kind !== "shell" && action.patch === undefined) return;
      for (const folder of missingFolders) this.#folders.add(folder);
      for (const [path, before] of found) {
        const { state } = await sight(path);
        const tracked = action.kind === "shell" ? undefined : this.#tracked.get(path);
        if (tracked) tracked.after = state;
        if (isDeepStrictEqual(state, before)) continue;
        if (action.kind === "shell") this.#leave(path, "changed through the shell");
        else if (state.kind === "other") this.#leave(path, state.reason);
        else if (before.kind === "other") this.#leave(path, before.reason);
        if (action.patch && state.kind === "absent") this.#noteMove(path, call);
      }
    });
  }

  /** Call it at the end of a turn: a call that was blocked after `begin` never returns. */
  forgetOpenCalls(): Promise<void> {
    return this.#inTurn(async () => this.#open.clear());
  }

  async changes(): Promise<Changes> {
    await this.#queue;
    return {
      files: [...this.#tracked].flatMap(([path, { before, after }]) =>
        this.#left.has(path) || isDeepStrictEqual(before, after) ? [] : { path, before, after },
      ),
      moves: [...this.#moves],
      folders: [...this.#folders],
      left: [...this.#left].map(([path, reason]) => ({ path, reason })),
      hasUnseen: this.#hasUnseen,
    };
  }

  /** Deletes the copies, and takes no more. */
  async discard(): Promise<void> {
    this.#discarded = true;
    await this.#queue;
    await rm(this.folder, { recursive: true, force: true }).catch(undefinedIfAbsent);
  }

  async #beforeEdit(path: string, sighting: Sighting): Promise<void> {
    const { state, bytes } = sighting;
    const tracked = this.#tracked.get(path);
    if (tracked) {
      const isBeingEdited = [...this.#open.values()].some(
        ({ action, found }) => action.kind !== "shell" && found.has(path),
      );
      if (!isBeingEdited && !isDeepStrictEqual(state, tracked.after)) {
        this.#leave(path, "changed between two of the reply's edits");
      }
      return;
    }
    this.#tracked.set(path, { before: state, after: state });
    const size = bytes?.length ?? 0;
    if (size > this.#bytesLeft) return this.#leave(path, "the reply's copies reached their size limit");
    this.#bytesLeft -= size;
    await keepCopy(this.folder, sighting).catch((error: unknown) =>
      this.#leave(path, `no copy could be saved: ${errorMessage(error)}`),
    );
  }

  /** A file that a patch did not delete is gone, so it is now one of those that the patch added. */
  #noteMove(source: string, { action: { patch }, found }: OpenCall): void {
    const deleted = patch?.deletes.flatMap(placesOf) ?? [];
    if (deleted.includes(source)) return;
    const named = new Set([source, ...deleted, ...(patch?.updates.flatMap(placesOf) ?? [])]);
    const origins = new Set([source, ...this.#moves.filter(({ to }) => to === source).map(({ from }) => from)]);
    for (const to of found.keys()) if (!named.has(to)) for (const from of origins) this.#moves.push({ from, to });
  }

  #leave(path: string, reason: string): void {
    if (!this.#left.has(path)) this.#left.set(path, reason);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(() => (this.#discarded ? undefined : work()));
    this.#queue = done.catch(() => undefined);
    return done;
  }
}

/** A write goes through a link to its target, while a delete or a move takes the link itself. */
function placesOf(path: string): string[] {
  return [join(realPath(dirname(path)), basename(path)), realPath(path)];
}

function sight(path: string): Promise<Sighting> {
  return lookAt(path).catch((error: unknown) => ({
    state: { kind: "other", reason: `it could not be read: ${errorMessage(error)}`, stamp: "" },
  }));
}

async function missingAbove(path: string): Promise<string[]> {
  const folder = dirname(path);
  const exists = folder === path || (await lstat(folder).catch(undefinedIfAbsent));
  return exists ? [] : [folder, ...(await missingAbove(folder))];
}
