import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { type FileState, isFolder, type StateWithBytes, uncopiedSize } from "../../lib/files/state.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { keepCopy } from "./copies.ts";
import { mayHold } from "./last-copies.ts";

const MOVED_IN = "it is older than the reply, and may have been moved here";

const stateSchema: z.ZodType<FileState> = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("absent") }),
  z.object({ kind: z.literal("file"), hash: z.string().regex(/^[0-9a-f]{64}$/), mode: z.int() }),
  z.object({ kind: z.literal("link"), target: z.string() }),
  z.object({ kind: z.literal("other"), reason: z.string(), stamp: z.string() }),
]);

export const changesSchema = z.object({
  files: z.array(z.object({ path: z.string(), before: stateSchema, after: stateSchema })),
  /** Those that the reply created. */
  folders: z.array(z.string()),
  left: z.array(z.object({ path: z.string(), reason: z.string() })),
  /** The earlier states of changed files that a revert does not restore. It must not destroy their last copies. */
  earlier: z.array(z.object({ path: z.string(), state: stateSchema })).optional(),
  /** Why any file that the reply wrote may be the last copy of something. */
  doubt: z.string().optional(),
  /** Something ran that can do more than change the files that it names. */
  hasUnseen: z.boolean(),
});
export type Changes = z.output<typeof changesSchema>;

interface Tracked {
  readonly before: FileState;
  /** As the reply last left it. */
  after: FileState;
}

/** A journal's entries: each file's state before the reply and after it, with a copy of the first. */
export class ChangedFiles {
  readonly folders = new Set<string>();
  doubt: string | undefined;
  readonly #copies: string;
  readonly #tracked = new Map<string, Tracked>();
  /** The paths that a revert must leave, and why. */
  readonly #left = new Map<string, string>();
  /** The first state of the files that changed in some other way. */
  readonly #others = new Map<string, FileState>();
  readonly #old = new Set<string>();
  #bytesLeft: number;

  constructor(copies: string, maxBytes: number) {
    this.#copies = copies;
    this.#bytesLeft = maxBytes;
  }

  lastStateOf(path: string): FileState | undefined {
    return this.#tracked.get(path)?.after;
  }

  /** Records the state of a file from before the reply changes it. */
  async track(path: string, file: StateWithBytes): Promise<void> {
    const last = this.lastStateOf(path);
    if (last === undefined) this.#tracked.set(path, { before: await this.#copy(file), after: file.state });
    else if (!isDeepStrictEqual(last, file.state)) this.leave(path, "changed between two of the reply's edits");
  }

  update(path: string, state: FileState): void {
    const tracked = this.#tracked.get(path);
    if (tracked === undefined || isDeepStrictEqual(tracked.after, state)) return;
    const { before, after } = tracked;
    tracked.after = state;
    if (before.kind === "other") {
      this.leave(path, before.reason);
      this.noteLoss(path, after.kind === "other" ? after : before, state);
    } else if (state.kind === "other") this.leave(path, state.reason);
  }

  /** A change that is not known to be the reply's. */
  async noteOther(path: string, from: StateWithBytes): Promise<void> {
    const tracked = this.#tracked.get(path);
    // Only content from before the reply needs a copy.
    if (tracked && !isDeepStrictEqual(tracked.before, tracked.after)) return;
    if (!this.#others.has(path) && from.bytes) this.#others.set(path, await this.#copy(from));
  }

  /** The content of an uncopied file that is gone or smaller may now be in any other. A log that grows is no loss. */
  noteLoss(path: string, from: FileState, to: FileState): void {
    if (from.kind === "other" && (to.kind !== "other" || isFolder(to) || uncopiedSize(to) < uncopiedSize(from)))
      this.doubt ??= mayHold(path);
  }

  /** What is now at `path` was written before the reply began. */
  noteOld(path: string): void {
    this.#old.add(path);
  }

  leave(path: string, reason: string): void {
    if (!this.#left.has(path)) this.#left.set(path, reason);
  }

  summary(): Omit<Changes, "hasUnseen"> {
    const tracked = [...this.#tracked].map(([path, { before, after }]) => ({ path, before, after }));
    const sources = new Set(tracked.flatMap(({ before }) => (before.kind === "file" ? before.hash : [])));
    for (const { path, after } of tracked)
      if (this.#old.has(path) && after.kind === "file" && !sources.has(after.hash)) this.leave(path, MOVED_IN);
    const earlier = [
      ...tracked.filter(({ path }) => this.#left.has(path)).map(({ path, before }) => ({ path, state: before })),
      ...[...this.#others].map(([path, state]) => ({ path, state })),
    ];
    return {
      files: tracked.filter(
        ({ path, before, after }) =>
          !this.#left.has(path) && before.kind !== "other" && !isDeepStrictEqual(before, after),
      ),
      folders: [...this.folders],
      left: [...this.#left].map(([path, reason]) => ({ path, reason })),
      earlier: earlier.filter(({ state }) => state.kind === "file"),
      doubt: this.doubt,
    };
  }

  /** Saves a copy and returns the file's state, or a state that says why it has no copy. */
  async #copy(file: StateWithBytes): Promise<FileState> {
    const size = file.bytes?.length ?? 0;
    const failed = (reason: string): FileState => ({ kind: "other", reason, stamp: String(size) });
    if (size > this.#bytesLeft) return failed("the reply's copies reached their size limit");
    this.#bytesLeft -= size;
    return keepCopy(this.#copies, file).then(
      () => file.state,
      (error: unknown) => failed(`no copy could be saved: ${errorMessage(error)}`),
    );
  }
}
