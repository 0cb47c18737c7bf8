import type { Evidence } from "../evidence/record.ts";
import { isImproving, type TurnStep } from "../evidence/repeats.ts";
import type { ScoreQuestion } from "../judge/judge.ts";
import { type Advisor, type Situation, silent, speak, type Verdict } from "./advisor.ts";
import { stopsRepeating } from "./expected-actions.ts";
import {
  AFTER_REFUSAL,
  isRefused,
  openFailure,
  REMEDIES,
  recoveryAdvice,
  rulesFoundLoop,
  whileStuckOn,
} from "./recovery.ts";
import { toolName } from "./wording.ts";

/** Nearer to "no progress" than to "some". */
const LOW_SCORE = 0.5;

const PROGRESS: ScoreQuestion = {
  type: "score",
  instructions: "How far did the agent's latest results move it toward finishing the request?",
  levels: [
    "No progress: the calls failed, or told it nothing new.",
    "Some progress: it learnt something, or did part of the work.",
    "Clear progress: a needed step is done, or a check now passes.",
  ],
};

/** The one kind of failure in which every call of a turn ended, if it is a kind that we can name. */
function soleFailure({ history }: Evidence, turn: number): string | undefined {
  const kinds = new Set(
    history.filter((step) => step.turn === turn && step.nested !== "known").map((step) => step.failure?.kind),
  );
  const [kind] = kinds;
  return kinds.size === 1 && kind !== "other" ? kind : undefined;
}

/** Whether the last two turns both ended in one kind of failure. Without a judge, only this counts as no progress. */
function isBlockedAgain(evidence: Evidence): boolean {
  const kind = soleFailure(evidence, evidence.turn);
  return kind !== undefined && kind === soleFailure(evidence, evidence.turn - 1);
}

function assess(situation: Situation, step: TurnStep, score: number): Verdict {
  const { evidence } = situation;
  const before = situation.found();
  if (score >= LOW_SCORE) return silent(`progress scores ${score.toFixed(1)} of 2`, { progress: { score } });
  const lowSinceTurn = before.progress?.lowSinceTurn;
  if (lowSinceTurn === undefined) {
    return silent("one low score is not a stall", { progress: { score, lowSinceTurn: step.turn } });
  }
  const { advice, recovery } = recoveryAdvice(situation, step);
  const findings = { progress: { score, lowSinceTurn, stalled: true }, recovery };
  if (evidence.harnessWarnedSince(lowSinceTurn)) return silent("the host's loop guard has spoken", findings);
  if (before.looping && before.recovery?.tool === step.tool && before.recovery.failure === recovery.failure) {
    return silent("this was already pointed out as a loop", findings);
  }
  const cause = step.failure ? `failed with ${REMEDIES[step.failure.kind].name}` : "brought nothing new";
  return speak(
    {
      key: `stall:${evidence.requestNumber}:${step.tool}:${recovery.failure}`,
      text: `The last steps made no progress: ${toolName(situation, step.tool)} ${cause}. ${advice}`,
      callId: step.parentId ?? step.id,
      stillApplies: whileStuckOn(situation, step),
    },
    findings,
  );
}

export const resultAssessment: Advisor = {
  id: "resultAssessment",
  priority: 40,
  moments: ["turn"],
  asks: ["progress"],
  consider(situation) {
    const { evidence } = situation;
    const { history, latest, latestChecks } = evidence;
    if (isRefused(situation)) return silent(AFTER_REFUSAL, { progress: undefined });
    const failure = openFailure(situation);
    const step = failure ?? latest.findLast(({ waiting, nested }) => !waiting && nested !== "known");
    if (step === undefined) return silent("the agent is waiting for a job");
    if (rulesFoundLoop(situation)) return silent("the rules have found a loop");
    // Facts outrank the judge.
    const hasGained = latestChecks.some(({ status }) => status === "passed") && failure === undefined;
    if (hasGained || latest.some((each) => isImproving(history, each))) {
      return silent("a check passed, or fewer tests fail", { progress: undefined });
    }
    const blockedAgain = isBlockedAgain(evidence);
    return {
      kind: "inquiry",
      purpose: failure ? "recovery" : "progress",
      questions: { progress: PROGRESS },
      read({ progress }) {
        if (isRefused(situation)) return silent(AFTER_REFUSAL);
        if (progress?.type === "score") return assess(situation, step, progress.score);
        return blockedAgain ? assess(situation, step, 0) : silent("no obstacle recurs", { progress: undefined });
      },
    };
  },
  expectedActionOf: stopsRepeating,
};
