import { withCommas } from "../lib/text/words.ts";
import type { Exchange } from "./exchange.ts";
import { costOf } from "./prices.ts";

/** What requests to a judge have cost. */
export interface Spend {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** Null once any answered request had no price. */
  readonly estimatedCost: number | null;
  readonly knownCost: number;
  readonly requests: number;
  readonly failed: number;
}

export const NO_SPEND: Spend = {
  inputTokens: 0,
  outputTokens: 0,
  estimatedCost: 0,
  knownCost: 0,
  requests: 0,
  failed: 0,
};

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

/** A request costs millionths of a dollar, so small sums keep six decimals. */
function preciseDollars(value: number): string {
  if (value === 0) return "$0";
  return value < 0.000001 ? "<$0.000001" : `$${value.toFixed(value < 0.01 ? 6 : 4)}`;
}

export function costText(knownCost: number, unpriced: boolean): string {
  if (!unpriced) return preciseDollars(knownCost);
  return knownCost > 0 ? `${preciseDollars(knownCost)} + unavailable` : "cost unavailable";
}

export function spendText({
  inputTokens,
  outputTokens,
  estimatedCost,
  knownCost,
  failed,
}: Omit<Spend, "knownCost"> & Partial<Spend>): string {
  const cost = costText(knownCost ?? estimatedCost ?? 0, estimatedCost === null);
  return `${withCommas(inputTokens)} in, ${withCommas(outputTokens)} out, ${cost}${failed > 0 ? `, ${failed} failed` : ""}`;
}
