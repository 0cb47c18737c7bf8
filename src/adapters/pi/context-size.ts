import type { HostContext, HostEvents } from "./api.ts";
import { type Entry, roleOf } from "./entries.ts";
import { contentTokens, type Message } from "./messages.ts";
import { cacheUseOf, tokensThrough } from "./models.ts";
import { THINKING_ENTRY } from "./thinking.ts";

/** After these, the provider's last count is of another conversation. */
const REWRITES = new Set(["compaction", "branch_summary", "context_edit"]);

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

/** The provider's last count, plus an estimate of what came since. Undefined where only the host can weigh that. */
function countFromLastReply(branch: readonly Entry[]): number | undefined {
  let since = 0;
  for (let at = branch.length - 1; at >= 0; at--) {
    const entry = branch[at] as Entry;
    const message = entry.message as Message | undefined;
    const counted = roleOf(entry) === "assistant" ? tokensThrough(message) : 0;
    if (counted > 0) return counted + since;
    // A message of the host's own, such as a user's `!command`, has no content until it is sent.
    if (REWRITES.has(entry.type) || (message && message.content === undefined)) return undefined;
    since += contentTokens((message ?? entry).content);
  }
  return undefined;
}

/** The size of what the model is sent. Unknown just after a compaction. The host's count walks the whole session. */
export function contextTokens(context: HostContext, branch: readonly Entry[]): number | undefined {
  return countFromLastReply(branch) ?? countBeforeRelease(branch) ?? context.getContextUsage?.()?.tokens ?? undefined;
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
