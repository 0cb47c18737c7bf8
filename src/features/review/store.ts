import { randomUUID } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { join, parse, sep } from "node:path";
import * as z from "zod";
import { isAgentState, isGenerated } from "../../evidence/project-code.ts";
import { parseAs } from "../../lib/files/parse.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { lookAt } from "../../lib/files/state.ts";
import { replaceFile } from "../../lib/files/write.ts";
import type { WorkTree } from "../../lib/git/work-tree.ts";
import { realPath } from "../../lib/paths/resolve.ts";
import { digest } from "../../lib/text/digest.ts";
import { changesSchema } from "./changes.ts";
import { readCopy } from "./copies.ts";
import { Journal } from "./journal.ts";

/** Long enough to regret a revert after a weekend. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
/** Tens of thousands of files. */
const MAX_RECORD_BYTES = 32 * 1024 * 1024;
/** A call waits for each look at the work tree, but a missed one loses the revert, so this is generous. */
const LOOK_DEADLINE_MS = 5000;
const RECORD_SUFFIX = ".json";

const revertSchema = z.object({
  /** The name of its folder of copies. */
  copies: z.uuid(),
  changes: changesSchema,
  /** The session's entries: the prompt, the end of the reply, and the prompt before it. */
  promptId: z.string(),
  leafId: z.string(),
  earlierPromptId: z.string().optional(),
  finished: z.boolean(),
});
export type Revert = z.output<typeof revertSchema>;

/** The folder that holds every session's copies, and one session's last revert. */
export class RevertStore {
  readonly #root: string;
  readonly #record: string;
  /** Where the versions that a revert or an undo took away end up. Nothing in it is ever deleted. */
  readonly archive: string;

  constructor(root: string, archive: string, sessionId: string) {
    this.#root = root;
    this.archive = archive;
    this.#record = join(root, digest(sessionId) + RECORD_SUFFIX);
  }

  /** Touches no file, and runs nothing, until the reply makes a call that may write. */
  newJournal(cwd: string): Journal {
    return new Journal(join(this.#root, randomUUID()), () => this.#openTree(realPath(cwd)));
  }

  copiesOf({ copies }: Revert): string {
    return join(this.#root, copies);
  }

  last(): Promise<Revert | undefined> {
    return readRecord(this.#record);
  }

  /** Replaces the session's last revert, whose copies go with it. Undefined leaves none. */
  async save(revert: Revert | undefined): Promise<void> {
    const earlier = await this.last();
    const replaced = earlier?.copies === revert?.copies ? undefined : earlier;
    if (replaced) await this.#archiveCopies(replaced);
    if (revert) await replaceFile(this.#record, Buffer.from(JSON.stringify(revert)));
    else await rm(this.#record, { force: true });
    if (replaced) await removeAll(this.copiesOf(replaced));
  }

  /**
   * Call it after a revert, and show the folder, if one is returned. What the reply wrote may be all that is left of a
   * file whose loss nobody saw, so it does not wait in a cache under a hash.
   */
  async archiveReplaced(revert: Revert): Promise<string | undefined> {
    return (await this.#archiveCopies(revert, "after")) ? join(this.archive, revert.copies, "after") : undefined;
  }

  /** Ends old reverts, and deletes what killed sessions left. */
  async sweep(now = Date.now()): Promise<void> {
    const old = new Set<string>();
    const names = await readdir(this.#root).catch(() => []);
    const paths = names.map((name) => join(this.#root, name));
    for (const path of paths) {
      // Another session may be sweeping too.
      const entry = await stat(path).catch(() => undefined);
      if (entry && now - entry.mtimeMs > KEPT_MS) old.add(path);
    }
    if (old.size === 0) return;
    for (const path of paths.filter((each) => each.endsWith(RECORD_SUFFIX))) {
      const revert = await readRecord(path);
      if (revert && old.has(path)) await this.#archiveCopies(revert);
      else if (revert) old.delete(this.copiesOf(revert));
    }
    for (const path of old) await removeAll(path);
  }

  /** Saves, under its own name, each version that is not in its place. It may be the last copy of someone's work. */
  async #archiveCopies(revert: Revert, only?: "after"): Promise<boolean> {
    const { files, earlier = [] } = revert.changes;
    const versions = [
      ...files.flatMap(({ path, before, after }) => [
        { path, state: before, side: "before" },
        { path, state: after, side: "after" },
      ]),
      ...earlier.map((file) => ({ ...file, side: "earlier" })),
    ];
    let hasSaved = false;
    for (const { path, state, side } of versions) {
      if (only !== undefined && side !== only) continue;
      const bytes = await readCopy(this.copiesOf(revert), state);
      if (bytes === undefined || (await lookAt(path)).bytes?.equals(bytes)) continue;
      await replaceFile(join(this.archive, revert.copies, side, path.slice(parse(path).root.length)), bytes);
      hasSaved = true;
    }
    return hasSaved;
  }

  async #openTree(cwd: string): Promise<WorkTree | undefined> {
    const { WorkTree } = await import("../../lib/git/work-tree.ts");
    const own = realPath(this.#root);
    return WorkTree.open(cwd, {
      // Harnesses write their state during a call, and a revert must not lift a ban.
      isWatched: (path) => !path.startsWith(own) && !isAgentState(cwd, path),
      // A folder is judged by a file in it.
      isDisposable: (path) => isGenerated(cwd, path.endsWith(sep) ? `${path}file` : path),
      deadlineMs: LOOK_DEADLINE_MS,
    });
  }
}

async function readRecord(path: string): Promise<Revert | undefined> {
  return parseAs(revertSchema, await readSmallFile(path, MAX_RECORD_BYTES));
}

function removeAll(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
