import * as z from "zod";
import type { Findings } from "../advisors/advisor.ts";
import type { Mode } from "../config/schema.ts";
import { dollars } from "../lib/text/words.ts";
import type { Round } from "./rounds.ts";

export const DECISION_ENTRY = "jev:decision";

interface TurnDecision extends Findings {
  readonly kind: "turn";
  readonly mode: Mode;
  readonly turnIndex: number;
}

export function decisionOf({ turn, verdicts }: Round, mode: Mode): TurnDecision {
  const findings: Findings = Object.assign({}, ...[...verdicts.values()].map((verdict) => verdict.findings));
  return { kind: "turn", mode, turnIndex: turn, ...findings };
}

/** The part of a turn's decision that a card rests on. */
export const linksSchema = z.object({
  judgedCheckId: z.string(),
  verifiedRequirements: z.array(
    z.object({ requirementIndex: z.number(), resultId: z.string(), kind: z.string(), tool: z.string() }),
  ),
});

export const preflightSchema = z.object({
  kind: z.literal("preflight"),
  mode: z.string(),
  tool: z.string(),
  /** In shadow, what `act` would have done. */
  blocked: z.boolean(),
  risk: z.number().optional(),
  /** Why there was no verdict. */
  unjudged: z.string().optional(),
});
export type PreflightDecision = z.output<typeof preflightSchema>;

/** What `act` really changed before one request, and what that cost. */
const switchSchema = z.object({
  kind: z.literal("switch"),
  mode: z.string(),
  model: z.string().optional(),
  thinkingLevel: z.string().optional(),
  activatedTools: z.array(z.string()).optional(),
  /** In dollars; null where the harness lists no prices. */
  cacheBreak: z.object({ tokens: z.number(), estimatedCost: z.number().nullable() }),
});
export type SwitchDecision = z.output<typeof switchSchema>;

export const followUpSchema = z.object({ kind: z.literal("follow-up"), mode: z.string() });

export const actSchema = z.discriminatedUnion("kind", [preflightSchema, switchSchema, followUpSchema]);
export type ActDecision = z.output<typeof actSchema>;

export function preflightText({ mode, tool, blocked, risk, unjudged }: PreflightDecision): string {
  const verb = !blocked ? "did not object to" : mode === "shadow" ? "would have blocked" : "blocked";
  const basis = risk === undefined ? unjudged : `risk ${risk.toFixed(2)}`;
  return `${verb} ${tool}${basis === undefined ? "" : ` (${basis})`}`;
}

export function switchLine({ model, thinkingLevel, activatedTools, cacheBreak }: SwitchDecision): string {
  const { tokens, estimatedCost } = cacheBreak;
  const price = estimatedCost === null ? "" : `, about ${dollars(estimatedCost)}`;
  const parts = [
    model && `model ${model}`,
    thinkingLevel && `thinking ${thinkingLevel}`,
    activatedTools && `activated ${activatedTools.join(", ")}`,
    tokens > 0 && `${tokens} cached tokens lost${price}`,
  ];
  return `Jev: ${parts.filter(Boolean).join(" · ")}`;
}
