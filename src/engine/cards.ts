import * as z from "zod";
import { CARD_REASONS } from "../config/schema.ts";
import { plural } from "../lib/text/words.ts";
import { actSchema, preflightText, switchLine } from "./decisions.ts";

export const CARD_ENTRY = "jev:card";

export const cardSchema = z.object({
  key: z.string(),
  otherKeys: z.array(z.string()).optional(),
  title: z.string(),
  lines: z.array(z.string()),
  reasons: z.array(z.enum(CARD_REASONS)).catch([]),
});

/** What a card shows of a saved decision, ours or the earlier plugin's. */
const shownDecision = z.object({
  skill: z.string().nullish(),
  tool: z.string().nullish(),
  model: z.string().nullish(),
  thinkingLevel: z.string().nullish(),
  activateTool: z.string().nullish(),
  discoverTools: z.boolean().nullish(),
  looping: z.boolean().nullish(),
  progress: z.object({ score: z.number() }).nullish(),
  recovery: z.object({ kind: z.string(), tool: z.string() }).nullish(),
  verifiedRequirements: z.array(z.unknown()).readonly().nullish(),
});

/** A decision's picks, a few words each. */
export function picksOf(decision: z.output<typeof shownDecision>): string[] {
  const { skill, tool, model, thinkingLevel, activateTool, discoverTools, looping, progress, recovery } = decision;
  const { verifiedRequirements } = decision;
  return [
    skill && `skill ${skill}`,
    tool && `tool ${tool}`,
    model && `model ${model}`,
    thinkingLevel && `thinking ${thinkingLevel}`,
    activateTool && `activate ${activateTool}`,
    discoverTools && "search for tools",
    looping && "looping",
    progress && `progress ${progress.score.toFixed(1)}/2`,
    recovery && `${recovery.kind} in ${recovery.tool}`,
    verifiedRequirements && `${plural(verifiedRequirements.length, "requirement")} linked`,
  ].filter((pick) => typeof pick === "string");
}

export function decisionLine(decision: unknown): string {
  const act = actSchema.safeParse(decision).data;
  if (act?.kind === "preflight") return `Jev: preflight ${preflightText(act)}`;
  if (act?.kind === "switch") return switchLine(act);
  if (act?.kind === "follow-up") return "Jev: asked for a check";
  return `Jev: ${picksOf(shownDecision.safeParse(decision).data ?? {}).join(" · ") || "no pick"}`;
}
