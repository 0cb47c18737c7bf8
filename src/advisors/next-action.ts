import type { TurnStep } from "../evidence/repeats.ts";
import { findTool } from "../evidence/vocabulary.ts";
import { acceptedPick } from "../judge/pick.ts";
import { type Advisor, type Situation, silent, speak, type Verdict } from "./advisor.ts";
import { usesTool } from "./expected-actions.ts";
import {
  AFTER_REFUSAL,
  isRefused,
  isStalled,
  openFailure,
  REMEDIES,
  rulesFoundLoop,
  whileStuckOn,
} from "./recovery.ts";
import { isSameWork, SAME_WORK, toolChoice } from "./tool-choice.ts";
import { toolName } from "./wording.ts";

/** A background answer reaches the request after the next; any later, the agent has moved on. */
const HINT_LIFE_TURNS = 1;

function suggest(situation: Situation, tool: string, askedAt: number, trouble: TurnStep | undefined): Verdict {
  const { evidence } = situation;
  const findings = { tool };
  const key = `tool:${evidence.requestNumber}:${tool}`;
  const name = toolName(situation, tool);
  if (!findTool(evidence.place.vocabulary, tool)?.isEveryday && !evidence.used.hasTool(tool)) {
    const stillApplies = (): boolean =>
      !isRefused(situation) && !evidence.used.hasTool(tool) && evidence.turn <= askedAt + HINT_LIFE_TURNS;
    return speak({ key, text: `The ${name} tool may fit the next step. Ignore this if not.`, stillApplies }, findings);
  }
  if (trouble === undefined) return silent(`the agent needs no telling to use ${tool}`, findings);
  if (tool === trouble.tool) return silent(`the agent is already using ${tool}`, findings);
  if (tool === situation.found().recovery?.alternativeTool) return silent(`another note names ${tool}`, findings);
  const cause = trouble.failure ? `failed with ${REMEDIES[trouble.failure.kind].name}` : "is bringing no progress";
  const text = `${toolName(situation, trouble.tool)} ${cause}. ${name} may be the better next step.`;
  return speak({ key, text, stillApplies: whileStuckOn(situation, trouble) }, findings);
}

export const nextAction: Advisor = {
  id: "nextAction",
  priority: 20,
  moments: ["prompt", "turn"],
  asks: ["tool"],
  consider(situation) {
    const { moment, evidence, config, callsLeft } = situation;
    // The request's words have not changed since the prompt, and they are all that the local judge reads.
    if (moment === "turn" && callsLeft() === 0) return silent("only a judge can pick a tool in mid-run");
    if (isRefused(situation)) return silent(AFTER_REFUSAL);
    if (rulesFoundLoop(situation)) return silent("the rules have found a loop");
    if (isSameWork(situation)) return silent(SAME_WORK);
    const questions = toolChoice(situation);
    if (questions.tool === undefined) return silent("no tool is active");
    const { turn } = evidence;
    const failure = openFailure(situation);
    const last = evidence.latest.at(-1);
    return {
      kind: "inquiry",
      purpose: failure ? "recovery" : "next-action",
      questions,
      read({ tool }) {
        if (isRefused(situation)) return silent(AFTER_REFUSAL);
        if (moment === "turn" && tool?.type !== "choice") return silent("the judge gave no answer");
        const pick = acceptedPick(tool, config.thresholds);
        if (pick.name === undefined) return silent(pick.reason);
        return suggest(situation, pick.name, turn, failure ?? (isStalled(situation) ? last : undefined));
      },
    };
  },
  expectedActionOf: ({ key }, evidence) => usesTool(key.replace(/^tool:\d+:/, ""), evidence),
};
