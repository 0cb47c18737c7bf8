import { actSchema, DECISION_ENTRY } from "../../engine/decisions.ts";
import { BREAK_ENTRY, breakSchema } from "../../runtime/cache-break.ts";
import { dataOf, type HistoryItem } from "../../transcript/history.ts";
import { PRUNE_ENTRY, pruneSchema } from "../prune/savings.ts";
import type { ContextPoint } from "./data.ts";

/** Providers cache in blocks, and may leave out a prompt's end, so a smaller loss is no break. A guess. */
export const LEAST_BREAK = { tokens: 2048, share: 0.2 };
/** The shortest time for which providers keep a prefix. */
const CACHE_MINUTES = 5;
const MINUTE_MS = 60_000;

export function timeOf({ time }: HistoryItem): number | undefined {
  return new Date(time ?? Number.NaN).getTime() || undefined;
}

/** What an item did to the start of the next prompt, in words for the user. */
function rewriteIn(item: HistoryItem): string | undefined {
  if (item.kind === "compaction") return "a compaction";
  if (dataOf([item], PRUNE_ENTRY, pruneSchema).length > 0) return "Jev's pruning";
  if (dataOf([item], BREAK_ENTRY, breakSchema).length > 0) return "a ban, a removal or a changed pin";
  const [act] = dataOf([item], DECISION_ENTRY, actSchema);
  return act?.kind === "switch" && act.cacheBreak.tokens > 0 ? "a switch by Jev" : undefined;
}

/** The size of each prompt of a session, and where the provider's cache did not hold. */
export class ContextSizes {
  readonly #points: ContextPoint[] = [];
  #rewrite: string | undefined;

  get points(): readonly ContextPoint[] {
    // A lone count may be that of the whole session, as Hermes saves it.
    if (this.#points.length < 2) return [];
    const hasCache = this.#points.some(({ cached }) => cached > 0);
    return hasCache ? this.#points : this.#points.map((point) => ({ ...point, cacheBreak: undefined }));
  }

  add(item: HistoryItem, request: number): void {
    this.#rewrite = rewriteIn(item) ?? this.#rewrite;
    const usage = item.kind === "reply" ? item.usage?.() : undefined;
    if (usage === undefined || usage.promptTokens <= 0) return;
    const point = { request, time: timeOf(item), tokens: usage.promptTokens, cached: usage.cacheReadTokens };
    this.#points.push({ ...point, cacheBreak: this.#breakAt(point) });
    this.#rewrite = undefined;
  }

  #breakAt({ time, tokens, cached }: ContextPoint): ContextPoint["cacheBreak"] {
    const previous = this.#points.at(-1);
    if (previous === undefined) return undefined;
    const expected = Math.min(previous.tokens, tokens);
    const lost = expected - cached;
    if (lost < Math.max(LEAST_BREAK.tokens, LEAST_BREAK.share * expected)) return undefined;
    const minutes = time && previous.time ? Math.floor((time - previous.time) / MINUTE_MS) : 0;
    const length = minutes < 120 ? `${minutes} minutes` : `${Math.floor(minutes / 60)} hours`;
    const pause = minutes >= CACHE_MINUTES ? `a pause of ${length}` : undefined;
    return { tokens: lost, after: this.#rewrite ?? pause };
  }
}
