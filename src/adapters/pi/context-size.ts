import type { HostContext, HostEvents } from "./api.ts";
import { type Entry, roleOf } from "./entries.ts";
import { cacheUseOf } from "./models.ts";
import { THINKING_ENTRY } from "./thinking.ts";

/**
 * After the `context_edit` entries of a release, pi distrusts the provider's last count until the next reply. It adds up
 * the originals instead, with all that was pruned, though the view sends what it sent before.
 */
function countBeforeRelease(branch: readonly Entry[]): number | undefined {
  const edited = branch.findLastIndex(({ type }) => type === "context_edit");
  if (edited < 0) return undefined;
  const cause = branch.slice(0, edited).findLast(({ type }) => type !== "context_edit");
  const replies = branch.slice(edited).filter((entry) => roleOf(entry) === "assistant");
  return cause?.customType === THINKING_ENTRY && !cacheUseOf(replies) ? cacheUseOf(branch)?.tokens : undefined;
}

/** The size of what the model is sent. Unknown just after a compaction. */
export function contextTokens(context: HostContext, branch: readonly Entry[]): number | undefined {
  return countBeforeRelease(branch) ?? context.getContextUsage?.()?.tokens ?? undefined;
}

/** Whether the host is about to compact a conversation that fits. */
export function isEarlyCompaction(
  { reason, preparation: { settings } }: HostEvents["session_before_compact"],
  branch: readonly Entry[],
  window = 0,
): boolean {
  if (reason !== "threshold" || settings === undefined) return false;
  const tokens = countBeforeRelease(branch);
  return tokens !== undefined && tokens <= window - settings.reserveTokens;
}
