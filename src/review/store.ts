import { randomUUID } from "node:crypto";
import { readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { parseAs } from "../files/parse.ts";
import { readSmallFile } from "../files/read.ts";
import { replaceFile } from "../files/write.ts";
import { digest } from "../text/digest.ts";
import { Journal } from "./journal.ts";
import { changesSchema } from "./restore.ts";

/** Long enough to regret a revert after a weekend. */
const KEPT_MS = 7 * 24 * 60 * 60 * 1000;
/** Tens of thousands of files. */
const MAX_RECORD_BYTES = 32 * 1024 * 1024;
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

  constructor(root: string, sessionId: string) {
    this.#root = root;
    this.#record = join(root, digest(sessionId) + RECORD_SUFFIX);
  }

  /** Touches no file until the reply edits one. */
  newJournal(): Journal {
    return new Journal(join(this.#root, randomUUID()));
  }

  copiesOf({ copies }: Revert): string {
    return join(this.#root, copies);
  }

  async last(): Promise<Revert | undefined> {
    return parseAs(revertSchema, await readSmallFile(this.#record, MAX_RECORD_BYTES));
  }

  /** Replaces the session's last revert, whose copies go with it. Undefined leaves none. */
  async save(revert: Revert | undefined): Promise<void> {
    const earlier = await this.last();
    if (revert) await replaceFile(this.#record, Buffer.from(JSON.stringify(revert)));
    else await rm(this.#record, { force: true });
    if (earlier && earlier.copies !== revert?.copies) await removeAll(this.copiesOf(earlier));
  }

  /** Deletes old reverts, and what killed sessions left. */
  async sweep(now = Date.now()): Promise<void> {
    for (const name of await readdir(this.#root).catch(() => [])) {
      const path = join(this.#root, name);
      // Another session may be sweeping too.
      const entry = await stat(path).catch(() => undefined);
      if (entry && now - entry.mtimeMs > KEPT_MS) await removeAll(path);
    }
  }
}

function removeAll(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}
