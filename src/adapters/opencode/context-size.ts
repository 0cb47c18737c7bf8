import type { CacheUse } from "../../transcript/cache-price.ts";
import type { History } from "../../transcript/history.ts";

/** The latest reply whose request the provider counted, unless a compaction has come since. */
function lastCounted(history: History): { readonly index: number; readonly use: CacheUse } | undefined {
  for (let index = history.length - 1; index >= 0 && history[index]?.kind !== "compaction"; index--) {
    const item = history[index];
    const tokens = item?.kind === "reply" ? item.usage?.()?.promptTokens : undefined;
    if (tokens) return { index, use: { at: Number(item?.time), tokens, long: false } };
  }
  return undefined;
}

export function cacheUseOf(history: History): CacheUse | undefined {
  return lastCounted(history)?.use;
}

/** The provider's last count, plus an estimate of what came since. */
export function contextTokens(history: History): number | undefined {
  const counted = lastCounted(history);
  return (
    counted &&
    history
      .slice(counted.index)
      .reduce((sum, item) => sum + (("message" in item && item.message?.size().tokens) || 0), counted.use.tokens)
  );
}
