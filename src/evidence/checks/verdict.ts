import type { SimpleCommand } from "../../shell/command.ts";
import { type CheckCommand, isRepeated, type OwnSummaries } from "./attribute.ts";
import type { Check, Doubt } from "./check.ts";
import { failedForNoTests, launchedNothing, ranNothing } from "./emptiness.ts";
import { showsFault } from "./faults.ts";
import type { RunnerSummary } from "./formats.ts";
import { type CommandLine, isTestSummary } from "./line.ts";
import { findTestNames } from "./names.ts";
import { suspectsOf } from "./neighbours.ts";
import { crashedAfter, passedQuietly, provesPass } from "./passes.ts";
import { spansPackages, watches } from "./recognise.ts";
import { isMissing, namesUnknownLabel } from "./unstarted.ts";
import { isWhole, type VisibleOutput } from "./visible-output.ts";

type Verdict = Pick<Check, "status" | "doubt" | "failedCount">;

/** The exit codes of `timeout` and of death by SIGINT, SIGKILL or SIGTERM. */
const INTERRUPTED = [124, 130, 137, 143];
const PASSED: Verdict = { status: "passed" };
const FAILED: Verdict = { status: "failed" };
const NO_REPORT: OwnSummaries = { summaries: [], shared: false };
const LEFT_OUT = /\b[1-9]\d* (?:filtered out|ignored|skipped)|no tests to run|^--- SKIP/;
const IGNORED_BY_MAKE = /^g?make(?:\[\d+\])?: .*\(ignored\)$/;

function unknown(doubt: Doubt): Verdict {
  return { status: "unknown", doubt };
}

export function verdictOf(run: CheckCommand, view: VisibleOutput, line: CommandLine): Verdict {
  const { command } = run;
  if (line.outcome.status === "running" || command.mask === "background") return unknown("background");
  const report = line.reports.get(run) ?? NO_REPORT;
  const own = line.statuses.get(command);
  const lineFailed = line.outcome.status === "failed" || (line.outcome.exitCode ?? 0) !== 0;
  const exitedZero = own === undefined ? !lineFailed && command.mask === undefined : own === 0;
  if (!exitedZero && namesUnknownLabel(command, line.lines)) return unknown("not-started");
  if (!exitedZero && !hasStarted(run, report, line)) {
    if (isMissing(command, line.unechoed)) return unknown("not-started");
    if (run.kind === "test" && !spansPackages(command) && failedForNoTests(line.lines)) return unknown("no-tests");
  }

  const failures = report.summaries.filter(
    ({ status, format }) => status === "failed" && !(exitedZero && format.diagnostic),
  );
  if (failures.length > 0) {
    const isLast = [...line.reports].findLast(([other]) => other.kind === run.kind)?.[0] === run;
    return !report.shared || isLast ? { status: "failed", failedCount: countOf(failures) } : { status: "unknown" };
  }
  if (watches(command) || wasInterrupted(own, line)) return unknown("unfinished");
  if (showsFault(run, view, line, exitedZero)) return FAILED;
  const emptiness = report.shared ? undefined : doubtIfEmpty(run, report, view, line, exitedZero);
  if (emptiness !== undefined) return unknown(emptiness);

  const passing = report.summaries.findLast(({ status }) => status === "passed");
  const ignoresErrors = run.kind === "test" && line.lines.some((text) => IGNORED_BY_MAKE.test(text));
  if (ignoresErrors && passing === undefined && !lineFailed) return unknown("ignored-status");
  if (exitedZero) return PASSED;
  // `head` closes the pipe, and a program that writes to it then dies.
  if (!view.end && (own !== undefined || (lineFailed && command.canFailLine))) return unknown("pipe");
  if (own !== undefined) return FAILED;
  const proven = passing !== undefined && !report.shared && provesPass(passing, run, view, line);
  if (lineFailed) return afterFailure(command, proven, line);
  const passed = passing === undefined ? passedQuietly(run, view, line) : proven && !crashedAfter(passing, line);
  return passed ? PASSED : unknown(command.mask ?? "ignored-status");
}

/** Whether any test ran. From then on an error in the output is a test's, and not about starting the runner. */
function hasStarted(run: CheckCommand, { summaries }: OwnSummaries, { lines }: CommandLine): boolean {
  const ranTests = summaries.some(
    (summary) => isTestSummary(summary) && summary.status !== "empty" && !/^FAIL$|\[setup failed\]$/.test(summary.line),
  );
  return ranTests || (run.kind === "test" && findTestNames(lines).length > 0);
}

function doubtIfEmpty(
  run: CheckCommand,
  { summaries }: OwnSummaries,
  view: VisibleOutput,
  line: CommandLine,
  exitedZero: boolean,
): Doubt | undefined {
  if (isWhole(view) && launchedNothing(run, line.lines)) return "no-tests";
  if (!ranNothing(summaries, line.lines)) return undefined;
  const hasParts = spansPackages(run.command) || summaries.some(({ format }) => isRepeated(format));
  if (isWhole(view) || !hasParts) return "no-tests";
  // The tests may be in a part that was cut off.
  return exitedZero && !line.lines.some((text) => LEFT_OUT.test(text)) ? undefined : "pipe";
}

/** The line exited non-zero and the check printed no failing summary. */
function afterFailure(command: SimpleCommand, proven: boolean, line: CommandLine): Verdict {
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

function wasInterrupted(own: number | undefined, { outcome, lines }: CommandLine): boolean {
  const exitCode = own ?? outcome.exitCode;
  if (exitCode !== undefined) return INTERRUPTED.includes(exitCode);
  return (
    outcome.status === "failed" && /timed out|aborted|cancell?ed|killed|interrupted/i.test(lines.slice(-5).join(" "))
  );
}

function countOf(failures: readonly RunnerSummary[]): number | undefined {
  const counted = failures.filter(({ failedCount }) => failedCount !== undefined);
  const last = counted.at(-1);
  if (!last?.format.partial) return last?.failedCount;
  return counted.reduce((sum, { failedCount = 0 }) => sum + failedCount, 0);
}
