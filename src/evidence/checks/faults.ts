import { basename } from "node:path";
import { anyOf } from "../../lib/text/match.ts";
import type { CheckCommand } from "./attribute.ts";
import type { CommandLine } from "./line.ts";
import { namesFailingTest, namesPassingTest } from "./names.ts";
import { isOnlyErrorSource, printsOtherFiles } from "./neighbours.ts";
import type { VisibleOutput } from "./visible-output.ts";

/** A script states its verdict within this many lines of its end. */
const CLOSING_LINES = 3;

/** One test's failure, in a form that no passing test prints. */
const TEST_FAULT = anyOf(
  /^FAIL +\S+\.\w+(?: |$)|^Failure\/Error: |^\d+\) (?:Failure|Error):$|^E {3,}(?:assert |\w+Error\b)/,
  /\*\*\*(?:Failed|Exception|Timeout)|^The following tests FAILED|^Errors while running CTest|Fatal Python error: /,
  /^❯ \S+ \(\d+ tests? \| [1-9]\d* failed|^⎯+ (?:Failed (?:Suites|Tests)|Unhandled Errors)|^# Unhandled error between tests/,
  /^✖ failing tests:|^● Test suite failed to run|^FAILURE: Build failed|: Assertion .+ failed\.$/,
);
/** A compiler's or a linter's error. */
const CODE_FAULT = anyOf(
  /^\S+\.\w+(?:\(\d+,\d+\)|:\d+(?::\d+)?)(?::| -) (?:fatal )?error\b|^error\[E\d+\]: |^(?:vet: )?\S+\.go:\d+:\d+: /,
  /^\d+:\d+ +error |^\[ERROR\] (?:\S+:\[\d|COMPILATION ERROR)|^\d+ ERROR "|^Oops! Something went wrong!/,
);
/** The last line of a program that died, or of a launcher whose child did. */
const DYING_LINE =
  /^Node\.js v\d|^exit status [1-9]|^(?:\S*sh: .*)?(?:Segmentation fault|Aborted|Bus error)\b|^npm (?:ERR!|error) /;
/** The end of an error's report, which a run that passes may log as well. */
const TRACE_END = /^at .*:\d+(?::\d+)?\)?(?: \{)?$|^from \S+:\d+:in |^[\w.]*(?:Error|Exception)(?::|$)|^\[ERROR\] /;
const TRACE_START =
  /^Traceback \(most recent call last\):|^Node\.js v\d|^panic: |^thread .* panicked at |^Exception in thread /;
/** How a script without a runner says that it failed. */
const OWN_VERDICT = anyOf(
  /^\W*(?:(?:\d+|SOME) )?(?:TESTS? |CHECKS? )?FAIL(?:ED|URES?)?(?![\w-]|\W*0\b)/,
  /^\W*(?:[Ss]ome (?:tests|checks) failed|(?:\d+ passed, )?[1-9]\d* (?:(?:tests?|checks?) )?failed(?! (?!in |of |out of )\w))/,
);

/** Whether the output shows that the run failed, though no runner's summary says so. */
export function showsFault(run: CheckCommand, view: VisibleOutput, line: CommandLine, exitedZero: boolean): boolean {
  const { command, kind } = run;
  if (kind === "behavior" || printsOtherFiles(command, line.commands)) return false;
  // An error before a passing summary is one that a test provoked, or that a retry overcame.
  const passedAt = line.summaries.findLast(({ status }) => status === "passed")?.at ?? -1;
  const lines = line.unechoed.slice(passedAt + 1).filter((text) => text !== "");
  const isAlone = isOnlyErrorSource(command, line.commands, line.lines);
  if (line.scripts.includes(run) && showsTrace(run, lines, isAlone)) return true;

  const ending = isAlone && view.end && view.lines === "all" ? lines.slice(-CLOSING_LINES) : [];
  if (kind === "test" && passedAt < 0 && ending.some((text) => OWN_VERDICT.test(text))) return true;
  if (exitedZero || line.scripts.includes(run)) return false;
  const last = ending.at(-1) ?? "";
  if (DYING_LINE.test(last) || (passedAt < 0 && TRACE_END.test(last))) return true;
  if (isAlone && lines.some((text) => CODE_FAULT.test(text))) return true;
  const isOnlyTest = [...line.reports.keys()].every((other) => (other === run) === (other.kind === "test"));
  return isOnlyTest && (isAlone || line.scripts.length === 0) && lines.some(isTestFault);
}

function isTestFault(text: string, at: number, lines: readonly string[]): boolean {
  // Mocha gives a failing test a number where the others have a tick.
  const isNumberedAmongTicks =
    /^\d+\) /.test(text) && /^[✓✔]/.test(lines[at - 1] ?? "") && namesPassingTest(lines[at + 1] ?? "");
  return namesFailingTest(text) || TEST_FAULT.test(text) || isNumberedAmongTicks;
}

/** A script that reproduces a bug often catches the error, prints it and exits with 0. */
function showsTrace({ script = "" }: CheckCommand, lines: readonly string[], isAlone: boolean): boolean {
  if (!lines.some((text) => TRACE_START.test(text))) return false;
  return isAlone || lines.some((text) => /^(?:File "|at )/.test(text) && text.includes(`/${basename(script)}`));
}
