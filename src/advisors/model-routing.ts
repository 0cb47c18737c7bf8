import { breakPays, isPriced, requestCost } from "../transcript/cache-price.ts";
import { type Advisor, change, NEVER_OUTRANKED, silent } from "./advisor.ts";
import { judgedPick, type Model, type SetupAtRunStart } from "./controls.ts";

/** A harness compacts when about this many tokens are left in the window. The figure is pi's default. */
const RESERVED_TOKENS = 16_384;
/** What a coding agent writes in one request. A guess. */
const OUTPUT_TOKENS = 500;

function canServe(model: Model, { model: current, requestTokens, chosen, level }: SetupAtRunStart): boolean {
  if (chosen.level && level !== undefined && !model.levels.includes(level)) return false;
  if (model.contextWindow >= current.contextWindow) return true;
  return requestTokens !== undefined && model.contextWindow >= requestTokens + RESERVED_TOKENS;
}

/** A dearer model is picked for its ability, so only a move that is not dearer has to pay for the cache. */
function isWorthIt({ prices: to }: Model, { model: { prices: from }, prefix }: SetupAtRunStart): boolean {
  const savingPerRequest =
    requestCost(from, prefix.tokens, OUTPUT_TOKENS) - requestCost(to, prefix.tokens, OUTPUT_TOKENS);
  const isDearer = to.input + to.output > from.input + from.output;
  return isDearer || breakPays(prefix, from, { savingPerRequest, to });
}

function describe({ name, prices, contextWindow, levels }: Model): string {
  const price = isPriced(prices) ? `$${prices.input} in and $${prices.output} out a million tokens` : "no listed price";
  const reasons = levels.some((level) => level !== "off");
  return `${name}: ${reasons ? "can reason" : "does not reason"}, ${contextWindow} tokens of context, ${price}.`;
}

export const modelRouting: Advisor = {
  id: "modelRouting",
  priority: NEVER_OUTRANKED,
  moments: ["prompt"],
  acts: true,
  asks: ["model"],
  consider({ catalogue: { opening }, config, request, callsLeft }) {
    if (opening === undefined) return silent("the model changes only as a prompt opens a run");
    if (opening.chosen.model) return silent("you have just chosen the model");
    const offered = opening.models.filter((model) => canServe(model, opening));
    const others = offered.filter(({ name }) => name !== opening.model.name);
    if (others.length === 0) return silent("no other listed model is available and fits this conversation");
    const worthIt = others.filter((model) => isWorthIt(model, opening));
    if (worthIt.length === 0) return silent("no switch would earn back the lost cache");
    if (callsLeft() === 0) return silent("only a judge can pick a model");
    return {
      kind: "inquiry",
      purpose: "setup",
      questions: {
        model: {
          type: "choice",
          instructions: "Which is the cheapest model that can do this coding request well?",
          fitInstructions: "Is one of the listed models clearly suited to the request?",
          // Those that would not pay stay on offer, or their votes would pass to a worse choice.
          options: offered.map((model) => ({ name: model.name, description: describe(model) })),
          query: request.text,
        },
      },
      read(answers) {
        const pick = judgedPick(answers.model, config.thresholds);
        if (pick.name === undefined) return silent(pick.reason);
        const { name } = pick;
        if (name === opening.model.name) return silent(`${name} is in use already`);
        return worthIt.some((model) => model.name === name)
          ? change({ kind: "model", name }, { model: name })
          : silent(`${name} would not earn back the lost cache`);
      },
    };
  },
};
