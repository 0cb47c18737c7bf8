import { type Advisor, change, NEVER_OUTRANKED, silent, type Verdict } from "./advisor.ts";
import { judgedPick } from "./controls.ts";
import { AFTER_REFUSAL, isRefused } from "./recovery.ts";

const activate = (name: string): Verdict => change({ kind: "tool", name }, { activateTool: name });

export const toolActivation: Advisor = {
  id: "toolActivation",
  priority: NEVER_OUTRANKED,
  moments: ["prompt", "turn"],
  acts: true,
  asks: ["activate"],
  consider(situation) {
    const { catalogue, config, evidence, request, moment, callsLeft } = situation;
    const { dormantTools = [], opening } = catalogue;
    const options = dormantTools.filter(({ name }) => config.activatableTools.includes(name));
    if (options.length === 0) return silent("no tool in activatableTools is waiting to be activated");
    if (moment === "prompt" && opening === undefined) return silent("this prompt came in mid-run");
    if (isRefused(situation)) return silent(AFTER_REFUSAL);
    const wanted = evidence.latest.find(
      ({ tool, failure }) => failure?.kind === "missing-tool" && options.some(({ name }) => name === tool),
    );
    if (wanted !== undefined) return activate(wanted.tool);
    // A new tool breaks the cache, so in mid-run one is considered only after a failure.
    if (moment === "turn" && !evidence.latest.some(({ failure }) => failure)) return silent("nothing has failed");
    if (callsLeft() === 0) return silent("only a judge can pick a tool to activate");
    return {
      kind: "inquiry",
      purpose: "setup",
      questions: {
        activate: {
          type: "choice",
          instructions: "Which of these switched-off tools does the coding agent need for the request?",
          fitInstructions: "Does the request need one of the listed switched-off tools?",
          options,
          query: request.text,
        },
      },
      read(answers) {
        if (isRefused(situation)) return silent(AFTER_REFUSAL);
        const pick = judgedPick(answers.activate, config.thresholds);
        return pick.name === undefined ? silent(pick.reason) : activate(pick.name);
      },
    };
  },
};
