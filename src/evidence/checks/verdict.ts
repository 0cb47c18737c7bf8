import type { Outcome } from "../call.ts";
import type { SimpleCommand } from "../shell/command.ts";
import type { Report, Run } from "./attribute.ts";
import type { Check, Doubt } from "./check.ts";
import { findTestNames } from "./names.ts";
import { isHearsay, suspectsOf } from "./neighbours.ts";
import { watches } from "./recognise.ts";
import type { Summary } from "./summaries.ts";
import { isMissing } from "./unstarted.ts";

type Verdict = Pick<Check, "status" | "doubt" | "failedCount">;

/** One finished or running command line. */
export interface Line {
  readonly commands: readonly SimpleCommand[];
  readonly outcome: Outcome;
  readonly lines: readonly string[];
  readonly reports: ReadonlyMap<Run, Report>;
  /** The runs of the project's own scripts that are not checks. */
  readonly scripts: readonly Run[];
  /** The exit codes of single commands, where they are known. */
  readonly statuses: ReadonlyMap<SimpleCommand, number>;
}

/** The exit codes of `timeout` and of death by SIGINT, SIGKILL or SIGTERM. */
const INTERRUPTED = [124, 130, 137, 143];
const PASSED: Verdict = { status: "passed" };

function unknown(doubt: Doubt): Verdict {
  return { status: "unknown", doubt };
}

export function verdictOf(run: Run, line: Line): Verdict {
  const { command } = run;
  const report = line.reports.get(run) ?? { summaries: [], shared: false };
  const own = line.statuses.get(command);
  if (line.outcome.status === "running" || command.mask === "background") return unknown("background");
  const lineFailed = line.outcome.status === "failed" || (line.outcome.exitCode ?? 0) !== 0;
  const vouched = own === undefined ? !lineFailed && command.mask === undefined : own === 0;
  const ranTests =
    report.summaries.some(({ format }) => format.kinds.length === 1) || findTestNames(line.lines).length > 0;
  if (!vouched && !ranTests && isMissing(command, line.lines)) return unknown("not-started");
  if (line.scripts.includes(run) && line.lines.includes("Traceback (most recent call last):"))
    return { status: "failed" };
  const failures = report.summaries.filter(
    ({ status, format }) => status === "failed" && !(vouched && format.diagnostic),
  );
  if (failures.length > 0) {
    const isLast = [...line.reports].findLast(([other]) => other.kind === run.kind)?.[0] === run;
    return !report.shared || isLast ? { status: "failed", failedCount: countOf(failures) } : { status: "unknown" };
  }
  if (watches(command) || wasInterrupted(line)) return unknown("unfinished");
  if (!report.shared && ranNothing(report.summaries, line.lines)) return unknown("no-tests");

  if (own !== undefined)
    return own === 0 ? PASSED : INTERRUPTED.includes(own) ? unknown("unfinished") : { status: "failed" };

  const passing = report.summaries.findLast(({ status }) => status === "passed");
  const proven = passing !== undefined && !report.shared && !isHearsay(passing, command, line.commands);
  if (lineFailed) return afterFailure(command, proven, line);
  return command.mask === undefined || (proven && !crashedAfter(passing, line)) ? PASSED : unknown(command.mask);
}

/** The line exited non-zero and the check printed no failing summary. */
function afterFailure(command: SimpleCommand, proven: boolean, line: Line): Verdict {
  const position = (other: SimpleCommand): number => line.commands.indexOf(other);
  const suspects = suspectsOf(line.commands, line.lines);
  const culprit = [...line.reports].find(
    ([run, { summaries, shared }]) =>
      run.command.canFailLine && !shared && summaries.some(({ status }) => status === "failed"),
  )?.[0].command;
  const stopper = culprit ?? suspects.find(({ program }) => program === "cd");
  if (stopper !== undefined && position(stopper) < position(command) && !proven) return unknown("not-reached");
  if (proven && culprit !== undefined && position(culprit) > position(command)) return PASSED;
  if (!command.canFailLine) {
    return proven && suspects.some((other) => position(other) > position(command))
      ? PASSED
      : unknown(command.mask ?? "ignored-status");
  }
  // A command that ran before a check that reported is not why the line stopped.
  const reported = [...line.reports].filter(([, { summaries, shared }]) => !shared && summaries.length > 0);
  const from = Math.max(0, ...reported.map(([run]) => position(run.command)));
  const clean = reported.filter(([run]) => run.command !== command).map(([run]) => run.command);
  const others = suspects.filter((other) => other !== command && position(other) >= from && !clean.includes(other));
  return others.length === 0 && position(command) >= from ? { status: "failed" } : { status: "unknown" };
}

function wasInterrupted({ outcome, lines }: Line): boolean {
  if (outcome.exitCode !== undefined) return INTERRUPTED.includes(outcome.exitCode);
  return (
    outcome.status === "failed" && /timed out|aborted|cancell?ed|killed|interrupted/i.test(lines.slice(-5).join(" "))
  );
}

function ranNothing(summaries: readonly Summary[], lines: readonly string[]): boolean {
  if (!summaries.some(({ status }) => status === "empty")) return false;
  // Maven and Gradle report success for a build without tests, and one empty module does not make a build empty.
  const ranSome = lines.some((line) =>
    /Tests run: (\d+), Failures: 0, Errors: 0, Skipped: (?!\1\b)|^> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$/.test(
      line,
    ),
  );
  return !ranSome && !summaries.some(({ status, format }) => status === "passed" && !format.kinds.includes("build"));
}

/** With the status hidden, an error after the summary may be a failure that we have no format for. */
function crashedAfter(summary: Summary, { lines }: Line): boolean {
  const error =
    /^(error\b|npm (ERR!|error)|Traceback |panic:|Segmentation fault|Killed$|Terminated$|FAIL|exit( code| status)?[ =:]+[1-9])/i;
  return lines.slice(summary.at + 1).some((line) => error.test(line) && !/^fail\w*:? +0$/i.test(line));
}

function countOf(failures: readonly Summary[]): number | undefined {
  const counted = failures.filter(({ failedCount }) => failedCount !== undefined);
  const last = counted.at(-1);
  if (!last?.format.partial) return last?.failedCount;
  return counted.reduce((sum, { failedCount = 0 }) => sum + failedCount, 0);
}
