import * as z from "zod";
import { tokenCount } from "../../lib/text/tokens.ts";
import { dollars } from "../../lib/text/words.ts";
import { andReasoning, breakSchema } from "../../runtime/cache-break.ts";
import {
  breakCost,
  isPriced,
  type Prices,
  reasoningCost,
  requestCost,
  USUAL_RATIOS,
} from "../../transcript/cache-price.ts";
import { dataOf, type History, type HistoryItem } from "../../transcript/history.ts";

export const PRUNE_ENTRY = "jev:prune";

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

export function pruneLine({ trigger, subject, savedTokens, cacheBreak }: PruneRecord): string {
  const { tokens, reasoning = 0, estimatedCost } = cacheBreak;
  const change = `${tokenCount(Math.abs(savedTokens))} ${savedTokens < 0 ? "more" : "fewer"} a request`;
  const price = estimatedCost === null ? "" : `, about ${dollars(estimatedCost)}`;
  const loss = tokens + reasoning > 0 ? ` · ${tokenCount(tokens)} of cache${andReasoning(reasoning)} lost${price}` : "";
  return `Jev ${TRIGGER_WORDING[trigger].replace("%", subject)} · ${change}${loss}`;
}

/** What pruning has kept from being sent, and what it has cost the cache, in tokens. */
export class PruneBalance {
  changes = 0;
  perRequest = 0;
  unsent = 0;
  rewritten = 0;
  reasoning = 0;

  /** An item that a fork copied still shortens later requests, but has been counted. Nothing outlasts a compaction. */
  add(item: HistoryItem, isCopy = false): void {
    if (item.kind === "compaction") this.perRequest = 0;
    if (item.kind === "reply" && !isCopy) this.unsent += Math.max(0, this.perRequest);
    for (const { savedTokens, cacheBreak } of dataOf([item], PRUNE_ENTRY, pruneSchema)) {
      this.perRequest += savedTokens;
      if (isCopy) continue;
      this.changes += 1;
      this.rewritten += cacheBreak.tokens;
      this.reasoning += cacheBreak.reasoning ?? 0;
    }
  }
}

/** The branch's balance. Tokens that were not sent are valued as cache reads. */
export function statsLines(history: History, listed: Prices): string[] {
  const totals = new PruneBalance();
  for (const item of history) totals.add(item);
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
