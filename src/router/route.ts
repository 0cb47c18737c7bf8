import type { State } from "../judge/judge.ts";
import { type Candidate, candidateOf, settledByPolicy } from "./candidates.ts";
import { type Choice, choose, NO_CHOICE } from "./choose.ts";
import { filterContext, redactedContext } from "./context-filter.ts";
import { type Decision, fallbackAfter, fallbackDecision, LAYER_OFF, latencySince } from "./decision.ts";
import { jsonBytes } from "./fit.ts";
import type { Layer } from "./layer.ts";
import type { Operation } from "./operation.ts";
import { type Policy, type RouteRequest, routeInput } from "./request.ts";
import { routingCase } from "./routing-case.ts";

/** Version 1 fixes both numbers. */
const DEFAULT_MIN_CONFIDENCE = 0.62;
const MAX_CONTEXT_BYTES = 6000;

export const routeOperation: Operation<RouteRequest> = {
  name: "jev_route",
  description:
    "Recommends one of the capabilities that you offer for an intent, or abstains. It runs nothing. " +
    'Use `selected` only when `status` is "selected", or "needs_confirmation" once the user approves; otherwise decide yourself.',
  input: routeInput,
  run: route,
};

/** Decides, and records the case. Never rejects: whatever goes wrong is a `fallback`. */
export async function route(request: RouteRequest, layer: Layer, signal: AbortSignal): Promise<Decision> {
  const provider = layer.receiptName(request.provider);
  if (!layer.settings.enabled) {
    return fallbackDecision(provider, LAYER_OFF);
  }
  try {
    const { decision, context } = await decide(request, layer, signal);
    const stored = await layer.cases.append(routingCase({ ...request, context }, decision, layer.redact));
    if (!stored) return decision;
    const receipt = { ...decision.receipt, replay_case_id: decision.correlation_id, replay_persisted: true };
    return { ...decision, receipt };
  } catch (error) {
    return fallbackDecision(provider, fallbackAfter(error, layer.redact));
  }
}

/** Decides without recording. `context` is what the judge was shown. Throws when redaction fails. */
export async function decide(
  request: RouteRequest,
  layer: Layer,
  signal: AbortSignal,
): Promise<{ decision: Decision; context: State }> {
  const startedAt = performance.now();
  const policy = request.policy ?? {};
  const judge = layer.judge(request.provider);
  const mode = policy.context_filter_mode ?? layer.settings.contextFilter;
  const { context: fitted, report } = filterContext(
    redactedContext(request.context, layer.redact),
    mode,
    MAX_CONTEXT_BYTES,
  );
  // The filter only drops and shortens what was a state already.
  const context = fitted as State;

  const candidates = request.capabilities.map((capability) => candidateOf(capability, request));
  const eligible = candidates.filter(({ filtered }) => !filtered);
  const offered = request.capabilities.filter((_, index) => !candidates[index]?.filtered);
  const settled = settledByPolicy(eligible, policy);
  const intent = request.intent || request.request || "";
  let choice = NO_CHOICE;
  if (settled) choice = { ...NO_CHOICE, best: settled.id, confidence: 1, probabilities: new Map([[settled.id, 1]]) };
  else if (offered.length > 0) choice = await choose(judge, { intent, context }, offered, signal);

  const blank = fallbackDecision(layer.receiptName(request.provider), { type: "low_confidence", reason: "" });
  const decision: Decision = {
    ...blank,
    ...verdictOn(choice, eligible, policy),
    ...(settled && { reason: "The deterministic policy leaves one capability." }),
    selected: choice.best,
    confidence: choice.confidence,
    probabilities: Object.fromEntries(choice.probabilities),
    candidates: candidates.map((candidate) => ({
      ...candidate,
      probability: choice.probabilities.get(candidate.id) ?? null,
      confidence: candidate.id === choice.best ? choice.confidence : null,
    })),
    raw_jev: choice.raw,
    receipt: {
      ...blank.receipt,
      latency_ms: latencySince(startedAt),
      cost_usd: choice.spend.estimatedCost,
      candidate_count: eligible.length,
      context_bytes: jsonBytes(context),
      ...((mode !== "off" || report.trimmed) && { context_filter: report }),
    },
  };
  return { decision, context };
}

function verdictOn(
  { best, confidence, fallback }: Choice,
  eligible: readonly Candidate[],
  { min_confidence: least = DEFAULT_MIN_CONFIDENCE }: Policy,
): Pick<Decision, "status" | "reason" | "fallback"> {
  if (eligible.length === 0) {
    return {
      status: "no_decision",
      reason: "No capability passes availability, risk and permissions.",
      fallback: null,
    };
  }
  if (fallback) return { status: "fallback", reason: fallback.reason, fallback };
  const chosen = eligible.find(({ id }) => id === best);
  if (!chosen || (confidence ?? 0) < least) {
    const reason = chosen ? `Confidence ${confidence?.toFixed(2)} is under ${least}.` : "No capability stands out.";
    return { status: "fallback", reason, fallback: { type: "low_confidence", reason } };
  }
  return chosen.requires_confirmation
    ? { status: "needs_confirmation", reason: "This capability fits best, and needs approval first.", fallback: null }
    : { status: "selected", reason: "This capability fits best.", fallback: null };
}
