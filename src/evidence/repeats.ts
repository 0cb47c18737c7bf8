import type { Check } from "./checks/check.ts";
import type { Step } from "./step.ts";

export interface TurnStep extends Step {
  /** Counted from 1 within the request. */
  readonly turn: number;
}

/** Further apart than this, looking at something again is refreshing one's memory. A guess. */
const SAME_CALL_TURNS = 10;

/** The steps since the last one that `ends` the streak. */
function since(steps: readonly TurnStep[], ends: (step: TurnStep) => boolean): TurnStep[] {
  return steps.slice(steps.findLastIndex(ends) + 1);
}

function endingSignature(step: Step): string | undefined {
  return step.failure?.signature ?? step.resultSignature;
}

/** Whether the step changed files, may have done so unseen, or found a page or a device in a new state. */
function showsChange(history: readonly TurnStep[], step: TurnStep): boolean {
  if (step.changesFiles || step.kind === "delegate") return true;
  if (step.kind !== "other") return false;
  const before = history.findLast((other) => other.turn < step.turn && other.callSignature === step.callSignature);
  return before !== undefined && endingSignature(before) !== endingSignature(step);
}

/** Earlier runs of this very call that ended the same way, itself included. */
export function sameCallAndResult(history: readonly TurnStep[], step: TurnStep): TurnStep[] {
  if (endingSignature(step) === undefined) return [];
  const isSameCall = (other: TurnStep): boolean => other.callSignature === step.callSignature;
  // A different result ends the streak. So does an edit, unless the call keeps failing: rerunning green tests after
  // edits is no loop.
  const streak = since(history, (other) =>
    isSameCall(other)
      ? endingSignature(other) !== endingSignature(step)
      : step.failure === undefined && showsChange(history, other),
  );
  return streak.filter((other) => isSameCall(other) && step.turn - other.turn < SAME_CALL_TURNS);
}

/** Earlier steps that failed just as this one did, itself included. */
export function sameFailure(history: readonly TurnStep[], step: TurnStep): TurnStep[] {
  const signature = step.failure?.signature;
  if (signature === undefined) return [];
  // A failed edit is retried with other arguments, so any edit that succeeds ends a streak of mismatches.
  const isMend = (other: TurnStep): boolean =>
    other.callSignature === step.callSignature || (step.failure?.kind === "edit-mismatch" && other.kind === "edit");
  const streak = since(history, (other) => other.failure === undefined && other.status !== "refused" && isMend(other));
  return streak.filter((other) => other.failure?.signature === signature && !other.waiting);
}

/** The same check failed last time too, with more failures. */
export function isImproving(history: readonly TurnStep[], step: TurnStep): boolean {
  return step.checks.some(({ kind, failedCount }) => {
    if (failedCount === undefined) return false;
    const isLike = (check: Check): boolean => check.kind === kind;
    const earlier = history.findLast(({ turn, checks }) => turn < step.turn && checks.some(isLike));
    const before = earlier?.checks.findLast(isLike)?.failedCount;
    return before !== undefined && failedCount < before;
  });
}

/** Refused calls of this step's tool, itself included. One that ran ends the streak, unless this very call is retried. */
export function sameRefusal(history: readonly TurnStep[], step: TurnStep): TurnStep[] {
  const isSameCall = (other: TurnStep): boolean => other.callSignature === step.callSignature;
  const hasRun = (other: TurnStep): boolean => other.tool === step.tool && other.status !== "refused";
  const recent = since(history, (other) => hasRun(other) && isSameCall(other));
  const unbroken = since(recent, hasRun);
  return recent.filter((other) => isSameCall(other) || (other.tool === step.tool && unbroken.includes(other)));
}

/** Whether a call was refused, and has not been let through since. */
export function hasOpenRefusal(history: readonly TurnStep[]): boolean {
  return history.some(
    (step) =>
      step.status === "refused" &&
      history.findLast(({ callSignature }) => callSignature === step.callSignature)?.status === "refused",
  );
}

/** The turns of this step's last three runs, if the same calls came between them, in any order, to the same results. */
export function lastCycleTurns(history: readonly TurnStep[], step: TurnStep): number[] | undefined {
  if (endingSignature(step) === undefined) return undefined;
  const identity = (other: TurnStep): string => `${other.callSignature} ${endingSignature(other)}`;
  const runs = history.filter(
    (other) => other.callSignature === step.callSignature && endingSignature(other) === endingSignature(step),
  );
  const [first, second, third] = [...new Set(runs.map(({ turn }) => turn))].slice(-3);
  if (first === undefined || second === undefined || third === undefined) return undefined;
  const calls = history.filter(({ turn, nested }) => turn > first && nested !== "known");
  if (calls.some(({ waiting, status }) => waiting || status === "refused")) return undefined;
  const earlier = new Set(calls.filter(({ turn }) => turn <= second).map(identity));
  const later = new Set(calls.filter(({ turn }) => turn > second).map(identity));
  const isCycle = later.size > 1 && later.size === earlier.size && [...later].every((call) => earlier.has(call));
  return isCycle ? [first, second, third] : undefined;
}
