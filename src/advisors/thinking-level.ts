import { breakPays, requestCost } from "../transcript/cache-price.ts";
import { type Advisor, change, NEVER_OUTRANKED, silent } from "./advisor.ts";
import { judgedPick, type SetupAtRunStart, THINKING_LEVELS, type ThinkingLevel } from "./controls.ts";

/** The thinking tokens that one level less saves in a request. A guess. */
const TOKENS_A_LEVEL = 300;

const SUITED_TO: Readonly<Record<ThinkingLevel, string>> = {
  off: "No thinking: a greeting, a look-up, or running one named command.",
  minimal: "A mechanical change that is fully spelled out, such as a typo or a rename.",
  low: "A small, clear change in one place, or a simple question about the code.",
  medium: "An ordinary feature or fix that touches a few files.",
  high: "A bug with an unknown cause, or a change that needs a design.",
  xhigh: "Subtle work across a system, such as concurrency, security or a large migration.",
  max: "The hardest problems, where time and cost do not matter.",
};

/** Most providers key the cache on the thinking settings, so thinking less has to pay for it. */
function isWorthIt(level: ThinkingLevel, { level: current = level, model, prefix }: SetupAtRunStart): boolean {
  const { prices, levelKeepsCache } = model;
  if (levelKeepsCache) return true;
  const fewer = THINKING_LEVELS.indexOf(current) - THINKING_LEVELS.indexOf(level);
  return fewer <= 0 || breakPays(prefix, prices, { savingPerRequest: requestCost(prices, 0, fewer * TOKENS_A_LEVEL) });
}

export const thinkingLevel: Advisor = {
  id: "thinkingLevel",
  priority: NEVER_OUTRANKED,
  moments: ["prompt"],
  acts: true,
  asks: ["thinking"],
  consider({ catalogue: { opening }, config, request, callsLeft, found }) {
    if (opening === undefined) return silent("the level changes only as a prompt opens a run");
    if (opening.chosen.level) return silent("you have just chosen the level");
    // The model is picked in the same call, so any that may be in use afterwards has its levels offered.
    const mayRoute = config.decisions.modelRouting && !opening.chosen.model;
    const models = [opening.model, ...(mayRoute ? opening.models : [])];
    const offered = THINKING_LEVELS.filter((level) => models.some(({ levels }) => levels.includes(level)));
    if (offered.length < 2) return silent("the model has no levels to choose from");
    if (callsLeft() === 0) return silent("only a judge can pick a level");
    return {
      kind: "inquiry",
      purpose: "setup",
      questions: {
        thinking: {
          type: "choice",
          instructions: "What is the least thinking with which a coding agent would do this request well?",
          fitInstructions: "Does the request show how hard the work is?",
          options: offered.map((name) => ({ name, description: SUITED_TO[name] })),
          query: request.text,
        },
      },
      read(answers) {
        const pick = judgedPick(answers.thinking, config.thresholds);
        if (pick.name === undefined) return silent(pick.reason);
        const routed = models.find(({ name }) => name === found().model);
        const model = routed ?? opening.model;
        const level = model.levels.find((supported) => supported === pick.name);
        if (level === undefined) return silent(`${model.name} does not support ${pick.name}`);
        // A new model loses the cache anyway, and the harness may give it a level of its own.
        if (routed === undefined && level === opening.level) return silent(`${level} is in use already`);
        if (routed === undefined && !isWorthIt(level, opening)) {
          return silent(`${level} would not earn back the lost cache`);
        }
        return change({ kind: "level", name: level }, { thinkingLevel: level });
      },
    };
  },
};
