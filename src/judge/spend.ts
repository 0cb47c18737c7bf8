import * as z from "zod";
import { withCommas } from "../lib/text/words.ts";
import type { Exchange } from "./exchange.ts";
import { costOf } from "./prices.ts";

export const USAGE_ENTRY = "jev:usage";

const amount = z.number().min(0);

/** The earlier plugin wrote only the first three fields. */
const savedSpend = z.object({
  inputTokens: amount,
  outputTokens: amount,
  /** Null once any answered request had no price. */
  estimatedCost: amount.nullable(),
  knownCost: amount.optional(),
  requests: amount.default(0),
  failed: amount.default(0),
});
const share = z.object({ knownCost: amount, unpriced: z.boolean(), waitedMs: amount });

export const usageSchema = z.object({
  turnIndex: z.number(),
  turn: savedSpend,
  session: savedSpend,
  /** The turn's cost and waits, by the decision that caused them. */
  decisions: z.record(z.string(), share).catch({}),
});
export type UsageEntry = z.output<typeof usageSchema>;
export type Spend = Required<z.output<typeof savedSpend>>;
export type Share = z.output<typeof share>;

export const NO_SPEND: Spend = {
  inputTokens: 0,
  outputTokens: 0,
  estimatedCost: 0,
  knownCost: 0,
  requests: 0,
  failed: 0,
};
export const NO_SHARE: Share = { knownCost: 0, unpriced: false, waitedMs: 0 };

export function spendOf(exchange: Exchange): Spend {
  const cost = exchange.fault ? 0 : costOf(exchange);
  return {
    inputTokens: exchange.usage?.inputTokens ?? 0,
    outputTokens: exchange.usage?.outputTokens ?? 0,
    estimatedCost: cost ?? null,
    knownCost: cost ?? 0,
    requests: 1,
    failed: exchange.fault ? 1 : 0,
  };
}

export function addSpend(a: Spend, b: Spend): Spend {
  const knownCost = a.knownCost + b.knownCost;
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    outputTokens: a.outputTokens + b.outputTokens,
    estimatedCost: a.estimatedCost === null || b.estimatedCost === null ? null : knownCost,
    knownCost,
    requests: a.requests + b.requests,
    failed: a.failed + b.failed,
  };
}

export function addShare(a: Share, b: Partial<Share>): Share {
  const { knownCost, unpriced, waitedMs } = { ...NO_SHARE, ...b };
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

/** A request costs millionths of a dollar, so small sums keep six decimals. */
function dollars(value: number): string {
  if (value === 0) return "$0";
  return value < 0.000001 ? "<$0.000001" : `$${value.toFixed(value < 0.01 ? 6 : 4)}`;
}

export function costText(knownCost: number, unpriced: boolean): string {
  if (!unpriced) return dollars(knownCost);
  return knownCost > 0 ? `${dollars(knownCost)} + unavailable` : "cost unavailable";
}

export function spendText({ inputTokens, outputTokens, estimatedCost, knownCost, failed }: UsageEntry["turn"]): string {
  const cost = costText(knownCost ?? estimatedCost ?? 0, estimatedCost === null);
  return `${withCommas(inputTokens)} in, ${withCommas(outputTokens)} out, ${cost}${failed > 0 ? `, ${failed} failed` : ""}`;
}

export function usageLine({ turn, session }: UsageEntry): string {
  return `Jev usage: turn ${spendText(turn)} · session ${spendText(session)}`;
}
