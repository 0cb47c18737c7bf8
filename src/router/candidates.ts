import { type Capability, type Policy, RISKS, type Risk, type RouteRequest } from "./request.ts";
import { sanitise } from "./sanitise.ts";

const DEFAULT_RISK: Risk = "medium";
const DEFAULT_MAX_RISK: Risk = "high";
const DEFAULT_CONFIRMED: readonly Risk[] = ["medium", "high"];

export interface Candidate {
  readonly id: string;
  readonly kind: string;
  readonly name: string;
  readonly risk: Risk;
  readonly available: boolean;
  readonly filtered: boolean;
  readonly filter_reason: string | null;
  readonly probability: number | null;
  readonly confidence: number | null;
  readonly requires_confirmation: boolean;
  readonly source: string | null;
  readonly verified: boolean;
  readonly metadata: unknown;
}

/** Applies availability, risk and permissions. No judge sees a capability that fails one. */
export function candidateOf(capability: Capability, request: RouteRequest): Candidate {
  const risk = (typeof capability.risk === "string" ? capability.risk : capability.risk?.level) ?? DEFAULT_RISK;
  const available = capability.available !== false && capability.availability?.available !== false;
  const reason = available ? filterReason(capability, risk, request) : capability.availability?.reason || "unavailable";
  const confirmed = request.policy?.confirmation_risk_levels ?? DEFAULT_CONFIRMED;
  return {
    id: capability.id,
    kind: plainKind(capability.kind ?? capability.type ?? "tool"),
    name: capability.name,
    risk,
    available,
    filtered: reason !== null,
    filter_reason: reason,
    probability: null,
    confidence: null,
    requires_confirmation:
      risk === "critical" || confirmed.includes(risk) || capability.policy?.requires_confirmation === true,
    source: capability.source ?? null,
    verified: capability.verified ?? false,
    // Bounded, since any depth can be parsed but not printed. The harness wrote these texts, so it gets them back.
    metadata: sanitise(capability.metadata ?? {}, (text) => text),
  };
}

/** The one candidate that a deterministic policy leaves, if it leaves one. */
export function settledByPolicy(eligible: readonly Candidate[], policy: Policy): Candidate | undefined {
  if (!policy.deterministic) return undefined;
  const { deterministic_capability_id: id, prefer_kind: kind, prefer_source: source, prefer_verified } = policy;
  const left = eligible.filter(
    (candidate) =>
      (id === undefined || candidate.id === id) &&
      (kind === undefined || candidate.kind === plainKind(kind)) &&
      (source === undefined || candidate.source === source) &&
      (!prefer_verified || candidate.verified),
  );
  return left.length === 1 ? left[0] : undefined;
}

function filterReason(
  { permissions }: Capability,
  risk: Risk,
  { actor_permissions: held, policy }: RouteRequest,
): string | null {
  const maxRisk = policy?.max_risk ?? DEFAULT_MAX_RISK;
  if (RISKS.indexOf(risk) > RISKS.indexOf(maxRisk)) return `risk ${risk} is above max_risk ${maxRisk}`;
  const missing = (held && permissions?.filter((permission) => !held.includes(permission))) ?? [];
  return missing.length > 0 ? `missing permissions: ${missing.join(", ")}` : null;
}

function plainKind(kind: string): string {
  return kind === "mcp_tool" ? "mcp" : kind;
}
