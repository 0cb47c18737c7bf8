import type { Option, Questions } from "../judge/judge.ts";
import type { Situation } from "./advisor.ts";

/** The local judge indexes a list once, so one catalogue must keep giving the same list. */
const offered = new WeakMap<readonly Option[], readonly Option[]>();

/** Enough to say what a tool is for. The rest of a description says how to call it, and is most of a run's cost. */
const BRIEF_CHARS = 100;

export const SAME_WORK = "the agent is going on with the tools of its last turn";

/** After a turn in which nothing failed. */
function isRoutine({ moment, evidence }: Situation): boolean {
  return moment === "turn" && !evidence.latest.some(({ failure }) => failure);
}

/**
 * Whether the judge would learn nothing about tools from this turn. It sees their names and how the calls ended, so
 * a second turn of reads looks like the first.
 */
export function isSameWork(situation: Situation): boolean {
  const { history, latest, latestChecks, turn } = situation.evidence;
  const isSlowing = situation.found().progress?.lowSinceTurn !== undefined;
  if (!isRoutine(situation) || isSlowing || latestChecks.length > 0 || situation.config.includeToolOutput) return false;
  const before = history.filter((step) => step.turn === turn - 1 && !step.failure);
  return latest.every(({ tool }) => before.some((step) => step.tool === tool));
}

/** The question `tool`, which two advisors share. Empty when there is nothing to choose from. */
export function toolChoice(situation: Situation): Questions {
  const { catalogue, request, evidence } = situation;
  const { tools } = catalogue;
  const options = offered.get(tools) ?? tools.filter(({ name }) => name !== evidence.place.vocabulary.toolSearch);
  offered.set(tools, options);
  if (options.length === 0) return {};
  return {
    tool: {
      type: "choice",
      instructions: "Given the request and any recent results, which tool should the coding agent call next?",
      fitInstructions: "Can one of the listed tools do what the request needs next?",
      options,
      descriptionChars: isRoutine(situation) ? BRIEF_CHARS : undefined,
      query: request.text,
    },
  };
}
