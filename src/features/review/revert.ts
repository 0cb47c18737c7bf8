import { basename } from "node:path";
import * as z from "zod";
import type { Session } from "../../runtime/session.ts";
import type { History } from "../../transcript/history.ts";
import { redactOrWithhold } from "../logs/plain.ts";
import type { Journal } from "./journal.ts";
import { namesOf, restore, restoredLines } from "./restore.ts";
import type { Revert, RevertStore } from "./store.ts";

export const REVERT_ENTRY = "jev:revert";
export const revertCardSchema = z.object({ heading: z.string(), details: z.array(z.string()) });

/** Where the prompt with this anchor stands in a history, or -1. */
export function indexOfPrompt(history: History, anchor: string | undefined): number {
  return history.findLastIndex((item) => item.kind === "prompt" && item.message && item.message.anchor === anchor);
}

function lastPromptId(history: History): string | undefined {
  return history.findLast(({ kind }) => kind === "prompt")?.id;
}

/** Takes a reply back, and brings it back again. Call it from a command: only that can move in the session. */
export class Reverter {
  readonly #session: Session;
  readonly #store: RevertStore;

  constructor(session: Session, store: RevertStore) {
    this.#session = session;
    this.#store = store;
  }

  /** Saves all that finishing or undoing the revert needs, before anything changes. The copies are then the store's. */
  async plan(journal: Journal, anchor: string | undefined): Promise<void> {
    const history = this.#session.history();
    const at = indexOfPrompt(history, anchor);
    const promptId = history[at]?.id;
    const leafId = history.findLast(({ id }) => id)?.id;
    if (!promptId || !leafId) throw new Error("That prompt is no longer in this conversation. Nothing was changed.");
    await this.#store.save({
      copies: basename(journal.folder),
      changes: await journal.changes(),
      promptId,
      leafId,
      earlierPromptId: lastPromptId(history.slice(0, at)),
      finished: false,
    });
  }

  /** Carries out the planned revert, which a killed process may have begun. */
  async finish(): Promise<void> {
    const revert = await this.#store.last();
    if (revert === undefined || revert.finished) {
      throw new Error("There is no reply to revert. Only the latest can be, after a Critical or Warning finding.");
    }
    const history = this.#session.history();
    const sinceReply = history.findIndex(({ id }) => id === revert.leafId);
    const isLatest = sinceReply >= 0 && lastPromptId(history.slice(sinceReply + 1)) === undefined;
    const canRewind = this.#session.harness.rewind !== undefined;
    if (isLatest && canRewind) await this.#moveTo(revert.promptId);
    const details = await this.#restore(revert, "before");
    const archived = await this.#store.archiveReplaced(revert);
    await this.#store.save({ ...revert, finished: true });
    if (archived)
      details.push(`What was removed or overwritten is kept in ${namesOf([archived], this.#session.place)}.`);
    if (revert.changes.hasUnseen)
      details.push("Commits, stashes and whatever else its commands or subagents did still stand.");
    if (!canRewind)
      details.push("Only files were restored: the conversation still holds the reply, so tell the agent.");
    this.#show("Reverted the reply. /jev review undo brings it back.", details);
  }

  async undo(): Promise<void> {
    const revert = await this.#store.last();
    if (revert === undefined) throw new Error("There is no revert to undo in this session.");
    const history = this.#session.history();
    const isThere = history.some(({ id }) => id === revert.leafId);
    const hasGoneOn = !isThere && lastPromptId(history) !== revert.earlierPromptId;
    if (!isThere && !hasGoneOn) await this.#moveTo(revert.leafId);
    const details = await this.#restore(revert, "after");
    if (hasGoneOn) details.push("The conversation has gone on, and stays where it is. /tree still holds the reply.");
    const { place } = this.#session;
    if (revert.changes.files.some(({ before }) => before.kind === "file"))
      details.push(`The versions from before the reply will stay in ${namesOf([this.#store.archive], place)}.`);
    this.#show("Undid the revert.", details);
  }

  async #restore(revert: Revert, to: "before" | "after"): Promise<string[]> {
    const restored = await restore(this.#store.copiesOf(revert), revert.changes, to);
    // The copies of a file that was left are all that remains of the reply's work on it, so they wait for another try.
    if (to === "after") await this.#store.save(restored.left.length > 0 ? { ...revert, finished: true } : undefined);
    const { place, redact } = this.#session;
    return restoredLines(restored, place).map((line) => redactOrWithhold(line, redact));
  }

  /** An entry also fixes the new position, which a resumed session would otherwise forget. */
  #show(heading: string, details: string[]): void {
    this.#session.save(REVERT_ENTRY, { heading, details } satisfies z.input<typeof revertCardSchema>);
  }

  async #moveTo(itemId: string): Promise<void> {
    if (!(await this.#session.harness.rewind?.(itemId)))
      throw new Error("The host would not move in the conversation, so no file was changed.");
  }
}
