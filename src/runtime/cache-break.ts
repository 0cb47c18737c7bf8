import * as z from "zod";
import { tokenCount } from "../lib/text/tokens.ts";
import { dollars } from "../lib/text/words.ts";
import { isWarm, pricesFor } from "../transcript/cache-price.ts";
import { type Cache, priceOf } from "../transcript/edit-price.ts";
import type { Edit } from "../transcript/edits.ts";
import { dataOf, type History } from "../transcript/history.ts";
import type { Harness } from "./harness.ts";
import type { Session } from "./session.ts";

/** What a ban, a removal or a changed pin cost the cache. */
export const BREAK_ENTRY = "jev:context-cost";

export const breakSchema = z.object({
  tokens: z.number(),
  reasoning: z.number().optional(),
  estimatedCost: z.number().nullable(),
});

export const andReasoning = (tokens = 0): string => (tokens > 0 ? ` and ${tokenCount(tokens)} of reasoning` : "");

/** The provider's cache, as far as the harness shows it. */
export function cacheOf(harness: Harness): Cache {
  const [model = {}, use] = [harness.model(), harness.transcript?.cacheUse()];
  return { warm: isWarm(model, use, Date.now()), prices: pricesFor(model, use) };
}

/** Applies edits that the user's rules or pins call for, and saves what they cost the prompt cache, if anything. */
export function applyUserEdits(session: Session, edits: readonly Edit[]): void {
  try {
    // A new pin joins the request's end.
    if (edits.every(({ kind }) => kind === "pin")) return;
    const { cacheBreak } = priceOf(session.edits.window(), edits, cacheOf(session.harness));
    if (cacheBreak.tokens > 0 || cacheBreak.reasoning) session.save(BREAK_ENTRY, cacheBreak);
  } finally {
    session.edits.append(edits);
  }
}

/** What the user's own changes have cost this branch, if anything. It is no part of pruning's balance. */
export function breakLines(history: History): string[] {
  const breaks = dataOf(history, BREAK_ENTRY, breakSchema);
  if (breaks.length === 0) return [];
  const tokens = breaks.reduce((total, each) => total + each.tokens, 0);
  const reasoning = breaks.reduce((total, each) => total + (each.reasoning ?? 0), 0);
  const cost = breaks.reduce((total, each) => total + (each.estimatedCost ?? Number.NaN), 0);
  const price = Number.isNaN(cost) ? "" : `, about ${dollars(cost)}`;
  return [`Cache lost to bans, removals and changed pins: ${tokenCount(tokens)}${andReasoning(reasoning)}${price}`];
}
