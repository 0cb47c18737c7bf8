import { isWarm, type Prices } from "../context/cache-price.ts";
import type { Edit } from "../context/edits.ts";
import { type Cache, priceOf } from "../context/prune/planner.ts";
import { BREAK_ENTRY } from "../context/prune/savings.ts";
import type { HostContext } from "./api.ts";
import { modelOf } from "./models.ts";
import type { Session } from "./session.ts";

export function pricesOf({ model }: HostContext): Prices {
  return modelOf(model ?? { provider: "", id: "" }).prices;
}

/** The provider's cache, as far as the branch shows it. */
export function cacheOf({ delivery }: Session, context: HostContext): Cache {
  return { warm: isWarm(delivery.calls().cachedAt, Date.now()), prices: pricesOf(context) };
}

/** Saves what the user's edits are about to cost the prompt cache, if anything. */
export function recordBreak(session: Session, edits: readonly Edit[]): void {
  // A new pin joins the request's end.
  if (edits.every(({ kind }) => kind === "pin")) return;
  const { cacheBreak } = priceOf(session.delivery.holding(), edits, cacheOf(session, session.context));
  if (cacheBreak.tokens > 0) session.host.appendEntry(BREAK_ENTRY, cacheBreak);
}
