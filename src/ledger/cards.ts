import * as z from "zod";
import { plural } from "../text/terminal.ts";

export const CARD_ENTRY = "jev:card";

export const cardSchema = z.object({ key: z.string(), title: z.string(), lines: z.array(z.string()) });

/** What a card shows of a saved decision, ours or the earlier plugin's. */
const shownDecision = z.object({
  skill: z.string().nullish(),
  tool: z.string().nullish(),
  discoverTools: z.boolean().nullish(),
  looping: z.boolean().nullish(),
  progress: z.object({ score: z.number() }).nullish(),
  recovery: z.object({ kind: z.string(), tool: z.string() }).nullish(),
  verifiedRequirements: z.array(z.unknown()).nullish(),
});

/** A decision's picks, a few words each. */
export function picksOf(decision: unknown): string[] {
  const { skill, tool, discoverTools, looping, progress, recovery, verifiedRequirements } =
    shownDecision.safeParse(decision).data ?? {};
  return [
    skill && `skill ${skill}`,
    tool && `tool ${tool}`,
    discoverTools && "search for tools",
    looping && "looping",
    progress && `progress ${progress.score.toFixed(1)}/2`,
    recovery && `${recovery.kind} in ${recovery.tool}`,
    verifiedRequirements && `${plural(verifiedRequirements.length, "requirement")} linked`,
  ].filter((pick) => typeof pick === "string");
}

export function decisionLine(decision: unknown): string {
  return `Jev: ${picksOf(decision).join(" · ") || "no pick"}`;
}
