export const DIMENSIONS = [
  "requirements_addressed",
  "verification_needed",
  "meaningful_progress",
  "worker_stuck",
  "work_off_track",
  "completion",
] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** The probability of each judgment. One that is absent or null is unknown, and never holds. */
export type Assessment = { readonly [dimension in Dimension]?: number | null | undefined };
export type EvidenceState = "present" | "missing" | "contradictory";
type SupervisionAction = "continue" | "verify" | "retry" | "finish" | "escalate";

/** Version 1 fixes both numbers. */
export const DEFAULT_POLICY = { threshold: 0.7, max_retries: 2 };

interface Situation {
  readonly assessment: Assessment;
  readonly evidence: EvidenceState;
  /** Retries made so far. */
  readonly attempts: number;
  readonly policy: Readonly<typeof DEFAULT_POLICY>;
}

/** The first row that matches decides. Only present evidence can reach `finish`. */
export function decideSupervision({ assessment, evidence, attempts, policy }: Situation): {
  action: SupervisionAction;
  reason: string;
} {
  const holds = (dimension: Dimension): boolean => (assessment[dimension] ?? -1) >= policy.threshold;

  if (evidence === "contradictory") return { action: "verify", reason: "The evidence shows a failure." };
  if (holds("worker_stuck") || holds("work_off_track")) {
    const fault = holds("worker_stuck") ? "The worker is stuck" : "The work is off track";
    return attempts < policy.max_retries
      ? { action: "retry", reason: `${fault}.` }
      : { action: "escalate", reason: `${fault}, and no retries are left.` };
  }
  if (holds("verification_needed")) return { action: "verify", reason: "The work needs checking." };
  if (holds("completion") && evidence !== "present") {
    return { action: "verify", reason: "The work looks complete, but no evidence shows it." };
  }
  if (holds("completion") && holds("requirements_addressed")) {
    return { action: "finish", reason: "The requirements are met, and the evidence agrees." };
  }
  const reason = holds("meaningful_progress") ? "The work is making progress." : "Nothing calls for a change.";
  return { action: "continue", reason };
}
