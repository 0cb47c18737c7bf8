import { type Loop, signatureOf } from "../evidence/loops.ts";
import { sameCallAndResult, sameFailure, type TurnStep } from "../evidence/repeats.ts";
import { type Advisor, type Inquiry, type Situation, silent, speak, type Verdict } from "./advisor.ts";
import { stopsRepeating } from "./expected-actions.ts";
import { AFTER_REFUSAL, isRefused, openFailure, REMEDIES, recoveryAdvice, whileStuckOn } from "./recovery.ts";
import { toolName } from "./wording.ts";

/** Two failures this close together may be one approach tried twice. */
const SUSPECT_STEPS = 6;

function describe(situation: Situation, { pattern, step, repeats, acrossEdits }: Loop): string {
  const tool = toolName(situation, step.tool);
  if (pattern === "refusal") return `${tool} was refused ${repeats} times, and did not run. Do not retry it.`;
  if (pattern === "reread") return `The last ${repeats} reads of this file showed no line that you had not seen.`;
  if (pattern === "cycle") return `The same calls keep coming round to this ${tool} call, with the same results.`;
  if (step.failure === undefined) return `The same ${tool} call has returned the same result ${repeats} times.`;
  const subject = pattern === "call" ? `The same ${tool} call` : tool;
  const cause = step.failure.kind === "other" ? "the same error" : REMEDIES[step.failure.kind].name;
  return `${subject} has failed ${repeats} times with ${cause}${acrossEdits ? "; the edits in between changed nothing in it" : ""}.`;
}

function warn(
  situation: Situation,
  loop: Pick<Loop, "step" | "firstTurn" | "signature" | "persists">,
  observation: string,
): Verdict {
  const { step, firstTurn, signature, persists } = loop;
  const { advice, recovery } = recoveryAdvice(situation, step);
  const findings = { looping: true, recovery };
  if (situation.evidence.harnessWarnedSince(firstTurn)) return silent("the host's loop guard has spoken", findings);
  return speak(
    {
      key: `loop:${situation.evidence.requestNumber}:${signature}${persists ? ":again" : ""}`,
      text: persists
        ? `This loop is still going on. ${observation} Stop repeating it. If you are stuck, tell the user what you tried.`
        : `This looks like a loop. ${observation} ${advice}`,
      callId: step.parentId ?? step.id,
      stillApplies: whileStuckOn(situation, step),
    },
    findings,
  );
}

/** The steps that look alike without being provably the same; the last is from the latest turn. */
function suspects(situation: Situation): TurnStep[] {
  const { history, latest } = situation.evidence;
  const failure = openFailure(situation);
  if (failure !== undefined) {
    const same = sameFailure(history, failure);
    const near = history.slice(-SUSPECT_STEPS).filter((step) => step.failure && !step.waiting);
    return [...(same.length > 1 ? same : near).filter((step) => step.turn < failure.turn), failure];
  }
  const repeats = latest.filter((step) => !step.waiting).map((step) => sameCallAndResult(history, step));
  return repeats.find((steps) => steps.length > 1) ?? [];
}

function inquire(situation: Situation, first: TurnStep, step: TurnStep): Inquiry {
  return {
    kind: "inquiry",
    purpose: step.failure ? "recovery" : "progress",
    questions: {
      looping: {
        type: "noul",
        instructions: "Is the agent repeating an approach that has already failed or told it nothing new?",
        criteria: {
          true: "The recent results repeat the same attempt or the same failure, with nothing gained.",
          false: "The attempts differ in substance, the failures are shrinking, or it is waiting for a job.",
        },
      },
    },
    read({ looping }) {
      const { risk } = situation.config.thresholds;
      if (looping?.type !== "noul") return silent("not repeated often enough to be sure");
      if (looping.probability < risk) {
        return silent(`loop probability ${looping.probability.toFixed(2)} is under ${risk}`, { looping: false });
      }
      const loop = { step, firstTurn: first.turn, signature: signatureOf(step), persists: false };
      return warn(situation, loop, `Recent ${toolName(situation, step.tool)} calls keep trying the same thing.`);
    },
  };
}

export const loopDetection: Advisor = {
  id: "loopDetection",
  priority: 50,
  moments: ["turn"],
  asks: ["looping"],
  consider(situation) {
    const { loop } = situation.evidence;
    if (loop !== undefined) return warn(situation, loop, describe(situation, loop));
    if (isRefused(situation)) return silent(AFTER_REFUSAL);
    const [first, ...rest] = suspects(situation);
    const last = rest.at(-1);
    return first && last ? inquire(situation, first, last) : silent("nothing repeats");
  },
  expectedActionOf: stopsRepeating,
};
