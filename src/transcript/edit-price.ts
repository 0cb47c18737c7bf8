import { breakCost, isPriced, type Prices, reasoningCost } from "./cache-price.ts";
import { ContextWindow } from "./context-window.ts";
import { type Edit, inForce } from "./edits.ts";
import type { Turn } from "./turn.ts";

export interface Cache {
  readonly warm: boolean;
  readonly prices: Prices;
}

interface Price {
  /** Fewer in each later request. Negative when a change brings text back. */
  readonly savedTokens: number;
  /** What the provider must read afresh, any thinking that is lost, and their dollars: null where no prices are listed. */
  readonly cacheBreak: { readonly tokens: number; readonly reasoning?: number; readonly estimatedCost: number | null };
}

/** The tokens from a turn on that the last request had cached: the newest turn has not been sent yet. */
export function cachedFrom(held: ContextWindow, number: number): number {
  const newest = held.turns.findLast(({ role }) => role === "assistant")?.number ?? 0;
  return Math.max(0, held.tokensFrom(number) - held.tokensFrom(newest));
}

/** The number of the first turn that follows a pin which these edits take away. A pin adrift comes before them all. */
function afterLiftedPin({ turns, edits: active }: ContextWindow, edits: readonly Edit[]): number {
  const undone = new Set(edits.flatMap((edit) => (edit.kind === "undo" ? edit.id : [])));
  const anchors = new Set(active.flatMap((edit) => (edit.kind === "pin" && undone.has(edit.id) ? edit.anchor : [])));
  const holds = (turn: Turn, wanted: string): boolean => [turn, ...turn.calls].some(({ anchor }) => anchor === wanted);
  return Math.min(...[...anchors].map((anchor) => (turns.find((turn) => holds(turn, anchor))?.number ?? 0) + 1));
}

/** What any change to the view saves, and what it costs in cache: a prune, a summary, a ban or a pin. */
export function priceOf(before: ContextWindow, edits: readonly Edit[], { warm, prices }: Cache): Price {
  const after = new ContextWindow(before.turns, inForce([...before.edits, ...edits]), before.lost);
  const resized = before.turns.find((turn) => before.tokensOf(turn) !== after.tokensOf(turn));
  const [first, afterPin] = [resized?.number ?? Infinity, afterLiftedPin(before, edits)];
  const tokens = warm ? cachedFrom(after, Math.min(first, afterPin)) : 0;
  const reasoning = after.reasoningAfter(Math.min(first, afterPin - 1));
  const cost = breakCost({ tokens, warm }, prices) + reasoningCost(reasoning, prices);
  const estimatedCost = tokens + reasoning === 0 || isPriced(prices) ? cost : null;
  return {
    savedTokens: before.tokensFrom() - after.tokensFrom(),
    cacheBreak: { tokens, ...(reasoning > 0 && { reasoning }), estimatedCost },
  };
}
