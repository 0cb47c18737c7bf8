import type { ViewUpdater } from "../../features/pins/view-updater.ts";
import { type Message, withhold } from "../../transcript/view.ts";

/** Gives the host's compaction and branch summaries the stubs, since they do not go through the view. */
export function withholdFromSummaries(updater: ViewUpdater): void {
  const { session } = updater;
  // Hosts summarise the very arrays that they hand over here, and take no replacement for them.
  const cleaned = (messages: readonly Message[]): Message[] => withhold(messages, session.delivery.edits);
  session.on("session_before_compact", async ({ preparation }) => {
    await updater.withhold();
    for (const messages of [preparation.messagesToSummarize, preparation.turnPrefixMessages ?? []]) {
      for (const [at, message] of cleaned(messages).entries()) messages[at] = message;
    }
  });
  session.on("session_before_tree", async ({ preparation: { entriesToSummarize: entries } }) => {
    await updater.withhold();
    const messages = cleaned(entries.map(({ message }) => message ?? { role: "" }));
    for (const [at, entry] of entries.entries()) if (entry.message) entries[at] = { ...entry, message: messages[at] };
  });
}
