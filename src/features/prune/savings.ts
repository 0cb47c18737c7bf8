import * as z from "zod";
import { dataOf, type Entry, roleOf } from "../../adapters/pi/entries.ts";
import { tokenCount } from "../../lib/text/tokens.ts";
import {
  breakCost,
  isPriced,
  type Prices,
  reasoningCost,
  requestCost,
  USUAL_RATIOS,
} from "../../transcript/cache-price.ts";

export const PRUNE_ENTRY = "jev:prune";

/** What a ban, a removal or a changed pin cost the cache. */
export const BREAK_ENTRY = "jev:context-cost";

const breakSchema = z.object({
  tokens: z.number(),
  reasoning: z.number().optional(),
  estimatedCost: z.number().nullable(),
});

/** One change to the view, with what it saved and cost. */
export const pruneSchema = z.object({
  trigger: z.enum(["cold", "filling", "pays", "sweep", "compress", "decompress", "recompress"]),
  /** Such as "12 results" or "b1". */
  subject: z.string(),
  savedTokens: z.number(),
  cacheBreak: breakSchema,
  details: z.array(z.string()),
});
export type PruneRecord = z.output<typeof pruneSchema>;

const TRIGGER_WORDING: Readonly<Record<PruneRecord["trigger"], string>> = {
  cold: "pruned % while the cache was cold",
  filling: "pruned % as the window is filling",
  pays: "pruned %",
  sweep: "swept %",
  compress: "compressed %",
  decompress: "decompressed %",
  recompress: "recompressed %",
};

const dollars = (amount: number): string => `${amount < 0 ? "-" : ""}$${Math.abs(amount).toFixed(4)}`;

const andReasoning = (tokens = 0): string => (tokens > 0 ? ` and ${tokenCount(tokens)} of reasoning` : "");

export function pruneLine({ trigger, subject, savedTokens, cacheBreak }: PruneRecord): string {
  const { tokens, reasoning = 0, estimatedCost } = cacheBreak;
  const change = `${tokenCount(Math.abs(savedTokens))} ${savedTokens < 0 ? "more" : "fewer"} a request`;
  const price = estimatedCost === null ? "" : `, about ${dollars(estimatedCost)}`;
  const loss = tokens + reasoning > 0 ? ` · ${tokenCount(tokens)} of cache${andReasoning(reasoning)} lost${price}` : "";
  return `Jev ${TRIGGER_WORDING[trigger].replace("%", subject)} · ${change}${loss}`;
}

/** What the user's own changes have cost this branch, if anything. It is no part of pruning's balance. */
export function breakLines(branch: readonly Entry[]): string[] {
  const breaks = dataOf(branch, BREAK_ENTRY, breakSchema);
  if (breaks.length === 0) return [];
  const tokens = breaks.reduce((total, each) => total + each.tokens, 0);
  const reasoning = breaks.reduce((total, each) => total + (each.reasoning ?? 0), 0);
  const cost = breaks.reduce((total, each) => total + (each.estimatedCost ?? Number.NaN), 0);
  const price = Number.isNaN(cost) ? "" : `, about ${dollars(cost)}`;
  return [`Cache lost to bans, removals and changed pins: ${tokenCount(tokens)}${andReasoning(reasoning)}${price}`];
}

/** The branch's balance. Tokens that were not sent are valued as cache reads, and none is counted past a compaction. */
export function statsLines(branch: readonly Entry[], listed: Prices): string[] {
  const totals = { changes: 0, perRequest: 0, unsent: 0, rewritten: 0, reasoning: 0 };
  for (const entry of branch) {
    if (entry.type === "compaction") totals.perRequest = 0;
    if (roleOf(entry) === "assistant") totals.unsent += Math.max(0, totals.perRequest);
    for (const { savedTokens, cacheBreak } of dataOf([entry], PRUNE_ENTRY, pruneSchema)) {
      totals.changes += 1;
      totals.perRequest += savedTokens;
      totals.rewritten += cacheBreak.tokens;
      totals.reasoning += cacheBreak.reasoning ?? 0;
    }
  }
  if (totals.changes === 0) return ["Nothing has been pruned on this branch."];
  const [prices, amount] = isPriced(listed) ? [listed, dollars] : [USUAL_RATIOS, tokenCount];
  const saved = requestCost(prices, totals.unsent, 0);
  const lost = breakCost({ tokens: totals.rewritten, warm: true }, prices) + reasoningCost(totals.reasoning, prices);
  const basis = isPriced(listed) ? "at this model's prices" : "as plain input, since this model lists no prices";
  return [
    `Changes: ${totals.changes}, now ${tokenCount(Math.max(0, totals.perRequest))} fewer a request`,
    `Not sent: ${tokenCount(totals.unsent)}, worth ${amount(saved)}`,
    `Cache lost: ${tokenCount(totals.rewritten)}${andReasoning(totals.reasoning)}, costing ${amount(lost)}`,
    `Net saving: ${amount(saved - lost)} (an estimate, ${basis})`,
  ];
}
