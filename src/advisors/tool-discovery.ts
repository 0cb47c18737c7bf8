import { acceptedPick } from "../judge/pick.ts";
import { type Advisor, type Situation, silent, speak, type Verdict } from "./advisor.ts";
import { usesTool } from "./expected-actions.ts";
import { AFTER_REFUSAL, isRefused, openFailure, rulesFoundLoop } from "./recovery.ts";
import { isSameWork, SAME_WORK, toolChoice } from "./tool-choice.ts";

/** Enough names to show what kind of tools there are; the `tool` question describes them all. */
const LISTED_TOOLS = 100;

function suggest(situation: Situation, observation: string): Verdict {
  const { evidence } = situation;
  const { turn } = evidence;
  const { toolSearch } = evidence.place.vocabulary;
  return speak(
    {
      key: `discover:${evidence.requestNumber}`,
      text: `${observation} \`${toolSearch}\` can find tools that are not loaded yet.`,
      stillApplies: () =>
        !isRefused(situation) && !evidence.history.some((step) => step.tool === toolSearch && step.turn > turn),
    },
    { discoverTools: true },
  );
}

export const toolDiscovery: Advisor = {
  id: "toolDiscovery",
  priority: 10,
  moments: ["prompt", "turn"],
  asks: ["tool", "discover_tools"],
  consider(situation) {
    const { catalogue, config, evidence } = situation;
    const { toolSearch } = evidence.place.vocabulary;
    if (toolSearch === undefined) return silent("the harness has no tool that finds tools");
    const hasSearched = (): boolean => evidence.history.some(({ tool }) => tool === toolSearch);
    if (!catalogue.tools.some(({ name }) => name === toolSearch)) return silent(`${toolSearch} is not active`);
    if (hasSearched()) return silent("the agent has just searched for tools");
    if (isRefused(situation)) return silent(AFTER_REFUSAL);
    if (rulesFoundLoop(situation)) return silent("the rules have found a loop");
    if (openFailure(situation)?.failure?.kind === "missing-tool") return suggest(situation, "That tool is not loaded.");
    if (situation.callsLeft() === 0) return silent("only a judge can tell that no tool fits");
    if (isSameWork(situation)) return silent(SAME_WORK);
    return {
      kind: "inquiry",
      purpose: "discovery",
      state: { tools: catalogue.tools.slice(0, LISTED_TOOLS).map(({ name }) => name) },
      questions: {
        ...toolChoice(situation),
        discover_tools: {
          type: "noul",
          instructions: "Does the next step of the request need an ability that none of the agent's tools has?",
          criteria: {
            true: "It needs a service, application or device that the tools in the state cannot reach.",
            false: "The tools in the state are enough, or no tool is needed.",
          },
        },
      },
      read({ tool, discover_tools: need }) {
        const { fit } = config.thresholds;
        if (need?.type !== "noul") return silent("the judge gave no answer");
        if (hasSearched()) return silent("the agent has just searched for tools");
        const present = acceptedPick(tool, config.thresholds).name;
        if (present !== undefined) return silent(`${present} fits`, { discoverTools: false });
        return need.probability < fit
          ? silent(`the need for another tool, ${need.probability.toFixed(2)}, is under ${fit}`, {
              discoverTools: false,
            })
          : suggest(situation, "None of the present tools seems to fit this step.");
      },
    };
  },
  expectedActionOf: (_note, evidence) => usesTool(evidence.place.vocabulary.toolSearch ?? "", evidence),
};
