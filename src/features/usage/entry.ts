import * as z from "zod";
import { type Spend, spendText } from "../../judge/spend.ts";

export const USAGE_ENTRY = "jev:usage";

const amount = z.number().min(0);

/** The earlier plugin wrote only the first three fields. */
const savedSpend = z.object({
  inputTokens: amount,
  outputTokens: amount,
  estimatedCost: amount.nullable(),
  knownCost: amount.optional(),
  requests: amount.default(0),
  failed: amount.default(0),
});
const decisionCost = z.object({ knownCost: amount, unpriced: z.boolean(), waitedMs: amount });

export const usageSchema = z.object({
  turnIndex: z.number(),
  turn: savedSpend,
  session: savedSpend,
  /** The turn's cost and waits, by the decision that caused them. */
  decisions: z.record(z.string(), decisionCost).catch({}),
});
export type UsageEntry = z.output<typeof usageSchema>;
export type DecisionCost = z.output<typeof decisionCost>;

export const NO_COST: DecisionCost = { knownCost: 0, unpriced: false, waitedMs: 0 };

export function addCost(a: DecisionCost, b: Partial<DecisionCost>): DecisionCost {
  const { knownCost, unpriced, waitedMs } = { ...NO_COST, ...b };
  return { knownCost: a.knownCost + knownCost, unpriced: a.unpriced || unpriced, waitedMs: a.waitedMs + waitedMs };
}

/** The session's total as of an entry. Where the earlier plugin gave up on a total, its turns still have prices. */
export function totalAfter(before: Spend, { turn, session }: UsageEntry): Spend {
  const knownCost = session.knownCost ?? session.estimatedCost ?? before.knownCost + (turn.estimatedCost ?? 0);
  // That plugin counts no requests, and may have continued a session of ours.
  const requests = Math.max(before.requests, session.requests);
  return { ...session, knownCost, requests, failed: Math.max(before.failed, session.failed) };
}

/** What a session spent between two of its totals. */
export function spentBetween(before: Spend, after: Spend): Spend {
  const gain = (field: Exclude<keyof Spend, "estimatedCost">): number => Math.max(0, after[field] - before[field]);
  return {
    inputTokens: gain("inputTokens"),
    outputTokens: gain("outputTokens"),
    estimatedCost: after.estimatedCost === null ? null : gain("knownCost"),
    knownCost: gain("knownCost"),
    requests: gain("requests"),
    failed: gain("failed"),
  };
}

export function usageLine({ turn, session }: UsageEntry): string {
  return `Jev usage: turn ${spendText(turn)} · session ${spendText(session)}`;
}
