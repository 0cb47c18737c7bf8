import { randomUUID } from "node:crypto";
import { explainError } from "../lib/debug/log.ts";
import type { Redact } from "../lib/redaction/redact.ts";
import { CostlyPatternError } from "../lib/text/pattern.ts";
import type { Candidate } from "./candidates.ts";
import { SCHEMA_VERSION } from "./cases.ts";
import type { Fallback } from "./choose.ts";

export const LAYER_OFF: Fallback = { type: "disabled", reason: "JEV_LAYER_ENABLED turns the layer off." };

/** Hands control back after an error of our own, and says which. */
export function fallbackAfter(error: unknown, redact: Redact): Fallback {
  const cause = explainError("a routing request", error, redact);
  const reason =
    error instanceof CostlyPatternError
      ? "The request could not be redacted, so it was not recorded. Simplify redactPatterns."
      : `The request met an internal error (${cause}), so it was not recorded. JEV_DEBUG=1 logs its stack trace.`;
  return { type: "adapter_error", reason };
}

export interface Receipt {
  readonly correlation_id: string;
  readonly request_id: string;
  /** `demo`, `typesafe` or `openrouter:<model>`. */
  readonly provider: string;
  readonly latency_ms: number;
  /** Null when the provider's price is unknown. */
  readonly cost_usd: number | null;
  readonly candidate_count: number;
  readonly context_bytes: number;
  readonly replay_case_id: string | null;
  readonly replay_persisted: boolean;
  readonly context_filter?: object | undefined;
}

/** A recommendation. Only `selected` and `needs_confirmation` ask the harness to use `selected`. */
export interface Decision {
  readonly schema_version: typeof SCHEMA_VERSION;
  readonly correlation_id: string;
  readonly status: "selected" | "needs_confirmation" | "no_decision" | "fallback" | "error";
  readonly selected: string | null;
  readonly confidence: number | null;
  readonly probabilities: Readonly<Record<string, number>>;
  readonly reason: string;
  readonly candidates: readonly Candidate[];
  readonly raw_jev: object | null;
  readonly fallback: Fallback | null;
  readonly execution: { readonly enabled: false; readonly status: "not_started" };
  readonly receipt: Receipt;
}

/** A decision that hands control back, with a new id. Every other decision starts as one. */
export function fallbackDecision(provider: string, fallback: Fallback): Decision {
  const receipt = blankReceipt(provider);
  return {
    schema_version: SCHEMA_VERSION,
    correlation_id: receipt.correlation_id,
    status: "fallback",
    selected: null,
    confidence: null,
    probabilities: {},
    reason: fallback.reason,
    candidates: [],
    raw_jev: null,
    fallback,
    execution: { enabled: false, status: "not_started" },
    receipt,
  };
}

/** A receipt with a new id, for work that cost nothing and was not recorded. */
export function blankReceipt(provider: string): Receipt {
  const id = randomUUID();
  return {
    correlation_id: id,
    request_id: id,
    provider,
    latency_ms: 0,
    cost_usd: 0,
    candidate_count: 0,
    context_bytes: 0,
    replay_case_id: null,
    replay_persisted: false,
  };
}

export function latencySince(startedAt: number): number {
  return Math.round((performance.now() - startedAt) * 100) / 100;
}
