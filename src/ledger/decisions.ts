import * as z from "zod";
import type { Findings } from "../advisors/advisor.ts";
import type { Mode } from "../config/schema.ts";
import type { Round } from "../engine/rounds.ts";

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

export interface PreflightDecision {
  readonly kind: "preflight";
  readonly mode: Mode;
  readonly tool: string;
  /** In shadow, what `act` would have done. */
  readonly blocked: boolean;
  readonly risk?: number;
  /** Why there was no verdict. */
  readonly unjudged?: string;
}

/** What `act` really changed before one request, and what that cost. */
export interface SwitchDecision {
  readonly kind: "switch";
  readonly mode: Mode;
  readonly model?: string;
  readonly thinkingLevel?: string;
  readonly activatedTools?: readonly string[];
  /** In dollars; null where the host lists no prices. */
  readonly cacheBreak: { readonly tokens: number; readonly estimatedCost: number | null };
}

export const followUpSchema = z.object({ kind: z.literal("follow-up"), mode: z.string() });
export type FollowUpDecision = z.output<typeof followUpSchema>;

export function switchLine({ model, thinkingLevel, activatedTools, cacheBreak }: SwitchDecision): string {
  const { tokens, estimatedCost } = cacheBreak;
  const price = estimatedCost === null ? "" : `, about $${estimatedCost.toFixed(4)}`;
  const parts = [
    model && `model ${model}`,
    thinkingLevel && `thinking ${thinkingLevel}`,
    activatedTools && `activated ${activatedTools.join(", ")}`,
    tokens > 0 && `${tokens} cached tokens lost${price}`,
  ];
  return `Jev: ${parts.filter(Boolean).join(" · ")}`;
}
