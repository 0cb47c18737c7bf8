import type { HostContext } from "../adapters/pi/api.ts";
import { cacheUseOf } from "../adapters/pi/models.ts";
import { type Cache, priceOf } from "../features/prune/planner.ts";
import { BREAK_ENTRY } from "../features/prune/savings.ts";
import { isWarm, pricesFor } from "../transcript/cache-price.ts";
import type { Edit } from "../transcript/edits.ts";
import type { Session } from "./session.ts";

/** The provider's cache, as far as the branch and the host's catalogue show it. */
export function cacheOf(session: Session, { model }: HostContext): Cache {
  const use = cacheUseOf(session.branch());
  return { warm: isWarm(model ?? {}, use, Date.now()), prices: pricesFor(model ?? {}, use) };
}

/** Saves what the user's edits are about to cost the prompt cache, if anything. */
export function recordBreak(session: Session, edits: readonly Edit[]): void {
  // A new pin joins the request's end.
  if (edits.every(({ kind }) => kind === "pin")) return;
  const { cacheBreak } = priceOf(session.delivery.holding(), edits, cacheOf(session, session.context));
  if (cacheBreak.tokens > 0 || cacheBreak.reasoning) session.host.appendEntry(BREAK_ENTRY, cacheBreak);
}
