import type { Option, Questions } from "../judge/judge.ts";
import type { Situation } from "./advisor.ts";

/** The local judge indexes a list once, so one catalogue must keep giving the same list. */
const offered = new WeakMap<readonly Option[], readonly Option[]>();

/** The question `tool`, which two advisors share. Empty when there is nothing to choose from. */
export function toolChoice({ catalogue: { tools }, request, evidence }: Situation): Questions {
  const options = offered.get(tools) ?? tools.filter(({ name }) => name !== evidence.place.vocabulary.toolSearch);
  offered.set(tools, options);
  if (options.length === 0) return {};
  return {
    tool: {
      type: "choice",
      instructions: "Given the request and any recent results, which tool should the coding agent call next?",
      fitInstructions: "Can one of the listed tools do what the request needs next?",
      options,
      query: request.text,
    },
  };
}
