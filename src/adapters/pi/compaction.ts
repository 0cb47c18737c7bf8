// A host's summaries do not go through the view. It summarises the very arrays that it hands over, and takes no replacement.
import type { ActiveEdit } from "../../transcript/edits.ts";
import type { HostEvents } from "./api.ts";
import type { Message } from "./messages.ts";
import { render, withhold } from "./view.ts";

function overwrite(messages: Message[], replacement: readonly Message[]): void {
  messages.length = 0;
  for (const message of replacement) messages.push(message);
}

/** The originals hold what the user took out, and pruning may have let them grow past the window. */
export function editCompaction(
  { preparation }: HostEvents["session_before_compact"],
  edits: readonly ActiveEdit[],
): void {
  const lists = [preparation.messagesToSummarize, preparation.turnPrefixMessages ?? []];
  // First, so that it holds even if the rest throws.
  for (const messages of lists) overwrite(messages, withhold(messages, edits));
  const shortening = edits.filter(({ kind }) => kind === "stub" || kind === "summary");
  for (const messages of lists) overwrite(messages, render(messages, shortening));
}

export function editBranchSummary(
  { preparation }: HostEvents["session_before_tree"],
  edits: readonly ActiveEdit[],
): void {
  const { entriesToSummarize: entries } = preparation;
  const messages = withhold(
    entries.map(({ message }) => message ?? { role: "" }),
    edits,
  );
  for (const [at, entry] of entries.entries()) if (entry.message) entries[at] = { ...entry, message: messages[at] };
}
