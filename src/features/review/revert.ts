import { basename } from "node:path";
import * as z from "zod";
import type { HostContext } from "../../adapters/pi/api.ts";
import type { Entry } from "../../adapters/pi/entries.ts";
import { roleOf } from "../../adapters/pi/entries.ts";
import type { Session } from "../../runtime/session.ts";
import { anchorOf } from "../../transcript/view.ts";
import { redactOrWithhold } from "../logs/plain.ts";
import type { Journal } from "./journal.ts";
import { namesOf, restore, restoredLines } from "./restore.ts";
import type { Revert, RevertStore } from "./store.ts";

export const REVERT_ENTRY = "jev:revert";
export const revertCardSchema = z.object({ heading: z.string(), details: z.array(z.string()) });

const promptSchema = z.object({ role: z.literal("user"), timestamp: z.number() });

/** Where the user message with this anchor stands on a branch, or -1. */
export function indexOfPrompt(branch: readonly Entry[], anchor: string | undefined): number {
  return branch.findLastIndex(({ message }) => {
    const prompt = promptSchema.safeParse(message).data;
    return prompt !== undefined && anchorOf(prompt) === anchor;
  });
}

function lastPromptId(branch: readonly Entry[]): string | undefined {
  return branch.findLast((entry) => roleOf(entry) === "user")?.id;
}

/** Takes a reply back, and brings it back again. It needs a command's context, as only that can move in the session. */
export class Reverter {
  readonly #session: Session;
  readonly #store: RevertStore;

  constructor(session: Session, store: RevertStore) {
    this.#session = session;
    this.#store = store;
  }

  /** Saves all that finishing or undoing the revert needs, before anything changes. The copies are then the store's. */
  async plan(journal: Journal, anchor: string | undefined): Promise<void> {
    const branch = this.#session.branch();
    const at = indexOfPrompt(branch, anchor);
    const promptId = branch[at]?.id;
    const leafId = branch.at(-1)?.id;
    if (!promptId || !leafId) throw new Error("That prompt is no longer in this conversation. Nothing was changed.");
    await this.#store.save({
      copies: basename(journal.folder),
      changes: await journal.changes(),
      promptId,
      leafId,
      earlierPromptId: lastPromptId(branch.slice(0, at)),
      finished: false,
    });
  }

  /** Carries out the planned revert, which a killed process may have begun. */
  async finish(context: HostContext): Promise<void> {
    const revert = await this.#store.last();
    if (revert === undefined || revert.finished) {
      throw new Error("There is no reply to revert. Only the latest can be, after a Critical or Warning finding.");
    }
    const branch = this.#session.branch();
    const sinceReply = branch.findIndex(({ id }) => id === revert.leafId);
    const isLatest = sinceReply >= 0 && lastPromptId(branch.slice(sinceReply + 1)) === undefined;
    if (isLatest) await moveTo(revert.promptId, context);
    const details = await this.#restore(revert, "before");
    const archived = await this.#store.archiveReplaced(revert);
    await this.#store.save({ ...revert, finished: true });
    if (archived)
      details.push(`What was removed or overwritten is kept in ${namesOf([archived], this.#session.place)}.`);
    if (revert.changes.hasUnseen)
      details.push("Commits, stashes and whatever else its commands or subagents did still stand.");
    this.#show("Reverted the reply. /aasm undo brings it back.", details);
  }

  async undo(context: HostContext): Promise<void> {
    const revert = await this.#store.last();
    if (revert === undefined) throw new Error("There is no revert to undo in this session.");
    const branch = this.#session.branch();
    const isThere = branch.some(({ id }) => id === revert.leafId);
    const hasGoneOn = !isThere && lastPromptId(branch) !== revert.earlierPromptId;
    if (!isThere && !hasGoneOn) await moveTo(revert.leafId, context);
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
    this.#session.showCard(REVERT_ENTRY, { heading, details } satisfies z.input<typeof revertCardSchema>);
  }
}

async function moveTo(entryId: string, context: HostContext): Promise<void> {
  const moved = await context.navigateTree?.(entryId, { summarize: false });
  if (moved === undefined || moved.cancelled) {
    throw new Error("The host would not move in the conversation, so no file was changed.");
  }
}
