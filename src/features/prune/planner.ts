import {
  breakCost,
  EXPECTED_REQUESTS,
  isPriced,
  type Prices,
  reasoningCost,
  requestCost,
  USUAL_RATIOS,
} from "../../transcript/cache-price.ts";
import type { ContextWindow } from "../../transcript/context-window.ts";
import { type Cache, cachedFrom } from "../../transcript/edit-price.ts";
import type { Candidate } from "./stubs.ts";

export interface WindowUse {
  /** Zero when the host does not say. */
  readonly size: number;
  readonly used: number;
  /** The harness clears old results by itself from half the window on, with no way back. */
  readonly harnessClears: boolean;
}

interface Plan {
  readonly trigger: "cold" | "filling" | "pays";
  readonly batch: readonly Candidate[];
}

/** Ahead of the hosts' compaction, which comes at about nine tenths. */
const FILLING_SHARE = 0.7;
const FILLING_SHARE_IF_HARNESS_CLEARS = 0.45;
/** A full window must not mean a cache break at every turn, so a batch frees at least this share of it. */
const LEAST_RELIEF_SHARE = 0.05;
/** A rewrite also slows a reply, which a smaller saving is not worth. It keeps batches apart where caching is free. */
const LEAST_BATCH_TOKENS = 2000;
/** However long a session has run, compaction or its end is seldom further off than this. */
const MOST_EXPECTED_REQUESTS = 40;

/** The job may end at the next request, so a rewrite stakes no more than this share of what the job has cost. */
const MOST_STAKED_SHARE = 0.1;

const savedBy = (batch: readonly Candidate[]): number => batch.reduce((sum, { savedTokens }) => sum + savedTokens, 0);

/** A floor for the input billed so far: each turn written once, and read by every later request. */
function spentOn(held: ContextWindow, prices: Prices): number {
  const tokens = held.tokensFrom();
  let read = 0;
  for (const { role, number } of held.turns) if (role === "assistant") read += tokens - held.tokensFrom(number);
  return requestCost(prices, read, 0) + breakCost({ tokens, warm: true }, prices);
}

/** Of the batches that run from some candidate to the newest, the one that gains most over its rewrite and the thinking that it loses, if any does. */
function mostGainful(
  held: ContextWindow,
  candidates: readonly Candidate[],
  { warm, prices: listed }: Cache,
): readonly Candidate[] {
  const prices = isPriced(listed) ? listed : USUAL_RATIOS;
  const { turns } = held;
  // A job that has run long tends to run on: expect half as many turns again.
  const sofar = (turns.at(-1)?.number ?? 0) / 2;
  const requests = Math.min(MOST_EXPECTED_REQUESTS, Math.max(EXPECTED_REQUESTS, sofar));
  const mostStaked = spentOn(held, prices) * MOST_STAKED_SHARE;
  let best = { gain: 0, from: candidates.length };
  let saved = 0;
  for (const [from, { call, savedTokens }] of [...candidates.entries()].reverse()) {
    saved += savedTokens;
    const saving = requestCost(prices, saved, 0);
    const reasoning = held.reasoningAfter(call.turn.number);
    // A cold cache is written anyway, and the batch makes that write smaller.
    const rewritten = warm ? Math.max(0, cachedFrom(held, call.turn.number) - saved) : 0;
    const spared = warm ? 0 : breakCost({ tokens: saved, warm: true }, prices);
    const rewrite = breakCost({ tokens: rewritten, warm }, prices) - spared + reasoningCost(reasoning, prices);
    const gain = saving * requests - rewrite;
    if (saved >= LEAST_BATCH_TOKENS && rewrite - saving <= mostStaked && gain > best.gain) best = { gain, from };
  }
  return candidates.slice(best.from);
}

/** The batch to prune before this request. Mostly there is none, and the cache holds. */
export function plan(
  held: ContextWindow,
  candidates: readonly Candidate[],
  cache: Cache,
  use: WindowUse,
): Plan | undefined {
  const [oldest] = candidates;
  if (oldest === undefined) return undefined;
  if (!cache.warm && held.reasoningAfter(oldest.call.turn.number) === 0) return { trigger: "cold", batch: candidates };
  const { size, used, harnessClears } = use;
  const isFilling = size > 0 && used >= size * (harnessClears ? FILLING_SHARE_IF_HARNESS_CLEARS : FILLING_SHARE);
  if (isFilling && savedBy(candidates) >= size * LEAST_RELIEF_SHARE) return { trigger: "filling", batch: candidates };
  if (savedBy(candidates) < LEAST_BATCH_TOKENS) return undefined;
  const batch = mostGainful(held, candidates, cache);
  return batch.length > 0 ? { trigger: cache.warm ? "pays" : "cold", batch } : undefined;
}
