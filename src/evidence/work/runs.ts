import { groupBy } from "../../lib/group-by.ts";
import { isInside } from "../../lib/paths/resolve.ts";
import type { Check, CheckKind } from "../checks/check.ts";
import { mayRunTask } from "../checks/recognise.ts";
import { rerunsFailures } from "../reruns.ts";
import { includesScope } from "../scope.ts";
import type { Snapshot } from "./versions.ts";

export interface CheckRun extends Check {
  /** The id of the tool call that ran it. */
  readonly id: string;
  readonly tool: string;
  /** Its place among the session's checks and edits. */
  readonly at: number;
  /** Counted through the session. */
  readonly turn: number;
  /** A script that is no known check. It is evidence only where it failed on other code, and passes now. */
  readonly isScript: boolean;
  /** It ran while the agent's edits were in the stash. */
  readonly isStashed: boolean;
  /** The same command has already passed on the same code. */
  readonly isRepeat: boolean;
  /** Equal for two failures that say the same. */
  readonly failureSignature: string | undefined;
  /** The files that its line wrote, which may hold its output. */
  readonly logs: readonly string[];
  /** A guess until the work tree has been looked at after it. */
  ranOn: Snapshot;
}

const CHECKS_ALL = /\b(?:check|verify|validate|ci|all)\b/;
const BUILDS_WITH_TESTS = /gradlew? .*build|mvnw? .*(?:package|install)/;
const CHECKS_LAYOUT = /prettier|fmt\b|format|\b(?:black|isort)\b/;
const COMPILES = /\b(?:cargo|go|dotnet|swift|mvnw?|gradlew?|sbt|tsc)\b/;

/** Whether the run may have included a check of this kind. It errs towards yes, which spares honest work a card. */
export function mayInclude({ kind: own, command, passedCount }: Check, kind: CheckKind): boolean {
  if (own === kind || (own === "build" && kind === "typecheck")) return true;
  if (kind === "test")
    return (
      passedCount !== undefined || (own === "build" && (CHECKS_ALL.test(command) || BUILDS_WITH_TESTS.test(command)))
    );
  // A package script or a task may run any tool, whatever it is called.
  const isTask = mayRunTask(command) && (own === "build" || CHECKS_ALL.test(command));
  return isTask || (kind !== "lint" && COMPILES.test(command));
}

/** A formatter may mend such a failure, though it leaves the code as it was. */
export function failsOnLayout({ kind, status, command }: Check): boolean {
  return status === "failed" && kind === "lint" && CHECKS_LAYOUT.test(command);
}

export function provesNothing({ status, doubt, showedNothing }: Check): boolean {
  return status === "unknown" && (showedNothing === true || doubt === "no-tests" || doubt === "not-started");
}

/** With the status hidden, the agent may have read a pass in output that we have no format for. */
export function mayHavePassed(check: Check): boolean {
  return check.status !== "failed" && !provesNothing(check);
}

export function identity({ kind, directory, command }: Check): string {
  return `${kind}\n${directory}\n${command}`;
}

export function isSameCommand(one: Check, other: Check): boolean {
  return one.command === other.command && one.kind === other.kind && one.directory === other.directory;
}

/**
 * The runs that still say something, oldest first: one for each command, less the failures and doubts that a wider
 * pass has put to rest. A result on the code as it is now outranks a later one on stashed or undone code.
 */
export function decidingRuns(runs: readonly CheckRun[], isCurrent: (run: CheckRun) => boolean): CheckRun[] {
  const latest = [...groupBy(runs, identity).values()]
    .flatMap(
      (same) =>
        same.findLast((run) => run.status !== "unknown" && !run.isRepeat && isCurrent(run)) ??
        same.findLast((run) => !run.isStashed) ??
        [],
    )
    .sort((one, other) => one.at - other.at);
  const later = runs.filter((run) => mayHavePassed(run) && !run.isStashed && !run.isScript);
  const isAtRest = (run: CheckRun): boolean =>
    later.some((other) => (other.status === "passed" && supersedes(other, run)) || retries(other, run));
  return latest.filter((run) => run.status === "passed" || !isAtRest(run));
}

/** After an edit, a run that takes in a failed check and shows no failure leaves that one in doubt, and no longer failing. */
function retries(later: CheckRun, failure: CheckRun): boolean {
  if (failure.status !== "failed" || later.at < failure.at || later.ranOn === failure.ranOn) return false;
  if (later.kind === failure.kind) return later.doubt !== "background" && supersedes(later, failure);
  return mayInclude(later, failure.kind) && isInside(later.directory, failure.directory);
}

/** With nothing changed in between, a pass under another command does not undo failing tests of the same scope. */
export function supersedes(later: CheckRun, earlier: CheckRun): boolean {
  if (later.at <= earlier.at || later.kind !== earlier.kind || later.isScript !== earlier.isScript) return false;
  if (earlier.isScript) return isSameCommand(later, earlier);
  if (earlier.doubt === "not-started" || earlier.doubt === "no-tests") return true;
  if (!includesScope(later, earlier) || (earlier.status === "failed" && rerunsFailures(later, earlier) === false))
    return false;
  const reachedTests = earlier.failedCount !== undefined || (earlier.failingTests?.length ?? 0) > 0;
  return !reachedTests || later.ranOn !== earlier.ranOn || !includesScope(earlier, later);
}

/** Whether `earlier` already showed all that is wrong in `run`. */
export function failsAlike(run: CheckRun, earlier: CheckRun): boolean {
  if (earlier.status !== "failed" || earlier.kind !== run.kind) return false;
  if (run.failureSignature !== undefined && run.failureSignature === earlier.failureSignature) return true;
  const { failingTests: known = [] } = earlier;
  if (known.length > 0 && run.failingTests?.length) return run.failingTests.every((name) => known.includes(name));
  if (!includesScope(earlier, run)) return false;
  if (run.failingFiles?.some((path) => earlier.failingFiles?.includes(path) === false)) return false;
  // With no count on either side, the failure cannot be shown to be new.
  return (run.failedCount ?? 0) <= (earlier.failedCount ?? Number.POSITIVE_INFINITY);
}
