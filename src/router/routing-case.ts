import type { Redact } from "../lib/redaction/redact.ts";
import { cut, cutMiddle } from "../lib/text/cut.ts";
import type { CaseRecord } from "./cases.ts";
import type { Decision } from "./decision.ts";
import type { RouteRequest } from "./request.ts";
import { sanitise } from "./sanitise.ts";

/** As much as the local judge reads, so that a replay meets the same words. */
const INTENT_CHARS = 4000;
const DESCRIPTION_CHARS = 2048;

/**
 * The record of one decision. Unlike other lists, capabilities are all kept: a replay must be offered the same ones.
 * `request.context` must be sanitised already.
 */
export function routingCase(request: RouteRequest, decision: Decision, redact: Redact): CaseRecord {
  const { correlation_id, status, selected, confidence, fallback, candidates, receipt } = decision;
  const text = (value: string | null | undefined): string | undefined => (value ? redact(value) : undefined);
  const ids = storedIds(request, redact);
  const idOf = (id: string): string => ids.get(id) ?? redact(id);
  const { policy } = request;
  return {
    record_type: "routing_case",
    correlation_id,
    case_id: correlation_id,
    harness: request.harness,
    request: {
      intent: cutMiddle(redact(request.intent || request.request || ""), INTENT_CHARS),
      context: request.context,
      actor_permissions: request.actor_permissions?.map(redact),
      policy: policy && {
        ...policy,
        deterministic_capability_id: policy.deterministic_capability_id && idOf(policy.deterministic_capability_id),
        prefer_source: text(policy.prefer_source),
      },
      capabilities: request.capabilities.map((capability, index) => ({
        available: candidates[index]?.available,
        description: cut(redact(capability.description), DESCRIPTION_CHARS),
        id: idOf(capability.id),
        kind: candidates[index]?.kind,
        metadata: sanitise(capability.metadata, redact),
        name: redact(capability.name),
        permissions: capability.permissions?.map(redact),
        policy: capability.policy,
        risk: candidates[index]?.risk,
        source: text(capability.source),
        verified: capability.verified,
      })),
    },
    decision: {
      status,
      selected: selected && idOf(selected),
      confidence,
      probabilities: Object.fromEntries(Object.entries(decision.probabilities).map(([id, p]) => [idOf(id), p])),
      fallback: fallback && { type: fallback.type, reason: redact(fallback.reason) },
      candidates: candidates.map((candidate) => ({
        ...candidate,
        id: idOf(candidate.id),
        name: redact(candidate.name),
        filter_reason: text(candidate.filter_reason) ?? null,
        source: text(candidate.source) ?? null,
        metadata: sanitise(candidate.metadata, redact),
      })),
      receipt: { ...receipt, replay_case_id: correlation_id, replay_persisted: true },
    },
  };
}

/** Ids that differ only in a secret must stay distinct, or the case could not be replayed. */
function storedIds({ capabilities }: RouteRequest, redact: Redact): Map<string, string> {
  return new Map(capabilities.map(({ id }, index) => [id, redact(id) === id ? id : `${redact(id)}#${index}`]));
}
