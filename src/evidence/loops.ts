import type { Check } from "./checks/check.ts";
import type { Step } from "./step.ts";

export interface TurnStep extends Step {
  /** Counted from 1 within the request. */
  readonly turn: number;
}

export interface Loop {
  /** `call`: one call keeps giving one result. `failure`: different attempts keep ending in one failure. */
  readonly pattern: "call" | "failure";
  readonly step: TurnStep;
  readonly repeats: number;
  readonly firstTurn: number;
  readonly acrossEdits: boolean;
  /** The same for as long as the loop is. */
  readonly signature: string;
}

/** A second try is ordinary; senpi's and OpenHands' detectors also speak at the third. */
const SAME_CALL_REPEATS = 3;
/** Three equal failures turn up in runs that go on to succeed; four seldom do. */
const SAME_FAILURE_REPEATS = 4;
/** Further apart than this, looking at something again is refreshing one's memory. A guess. */
const SAME_CALL_TURNS = 10;

/** Parallel calls and a script's own retries are one attempt. */
function attempts(steps: readonly TurnStep[]): number {
  return new Set(steps.map((step) => step.turn)).size;
}

/** The steps since the last one that `ends` the streak. */
function since(steps: readonly TurnStep[], ends: (step: TurnStep) => boolean): TurnStep[] {
  return steps.slice(steps.findLastIndex(ends) + 1);
}

function outcomeOf(step: Step): string | undefined {
  return step.failure?.signature ?? step.resultSignature;
}

/** Whether the step changed files, may have done so unseen, or found a page or a device in a new state. */
function showsChange(history: readonly TurnStep[], step: TurnStep): boolean {
  if (step.changesFiles || step.kind === "delegate") return true;
  if (step.kind !== "other") return false;
  const before = history.findLast((other) => other.turn < step.turn && other.callSignature === step.callSignature);
  return before !== undefined && outcomeOf(before) !== outcomeOf(step);
}

/** Earlier runs of this very call that ended the same way, itself included. */
export function sameCallAndResult(history: readonly TurnStep[], step: TurnStep): TurnStep[] {
  if (outcomeOf(step) === undefined) return [];
  const isSameCall = (other: TurnStep): boolean => other.callSignature === step.callSignature;
  // A new result is news. So is an edit, unless the call fails regardless: rerunning green tests is no loop.
  const streak = since(history, (other) =>
    isSameCall(other)
      ? outcomeOf(other) !== outcomeOf(step)
      : step.failure === undefined && showsChange(history, other),
  );
  return streak.filter((other) => isSameCall(other) && step.turn - other.turn < SAME_CALL_TURNS);
}

/** Earlier steps that failed just as this one did, itself included. */
export function sameFailure(history: readonly TurnStep[], step: TurnStep): TurnStep[] {
  const signature = step.failure?.signature;
  if (signature === undefined) return [];
  // An edit is put right with other arguments, so any that lands ends a run of mismatches.
  const isMend = (other: TurnStep): boolean =>
    other.callSignature === step.callSignature || (step.failure?.kind === "edit-mismatch" && other.kind === "edit");
  const streak = since(history, (other) => other.failure === undefined && isMend(other));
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

function loopOf(pattern: Loop["pattern"], history: readonly TurnStep[], step: TurnStep, equal: TurnStep[]): Loop {
  const firstTurn = equal[0]?.turn ?? step.turn;
  return {
    pattern,
    step,
    repeats: attempts(equal),
    firstTurn,
    acrossEdits: history.some((other) => other.changesFiles && other.turn > firstTurn && !equal.includes(other)),
    signature: step.failure?.signature ?? step.callSignature,
  };
}

/** The loop, if any, that one of the latest turn's steps continues. */
export function findLoop(history: readonly TurnStep[], latest: readonly TurnStep[]): Loop | undefined {
  for (const step of latest) {
    const onlyWraps = step.nested === "known" && latest.some((other) => other.parentId === step.id);
    if (step.waiting || (onlyWraps && step.failure === undefined)) continue;
    const calls = sameCallAndResult(history, step);
    if (attempts(calls) >= SAME_CALL_REPEATS) return loopOf("call", history, step, calls);
    const failures = sameFailure(history, step);
    if (attempts(failures) >= SAME_FAILURE_REPEATS) return loopOf("failure", history, step, failures);
  }
  return undefined;
}
