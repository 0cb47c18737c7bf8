import type { Findings } from "../advisors/advisor.ts";
import type { Mode } from "../config/schema.ts";
import type { Round } from "../engine/engine.ts";

export const DECISION_ENTRY = "jev:decision";

export interface TurnDecision extends Findings {
  readonly kind: "turn";
  readonly mode: Mode;
  readonly turnIndex: number;
}

export function decisionOf({ turn, verdicts }: Round, mode: Mode): TurnDecision {
  const findings: Findings = Object.assign({}, ...[...verdicts.values()].map((verdict) => verdict.findings));
  return { kind: "turn", mode, turnIndex: turn, ...findings };
}
