import type { CheckCommand } from "./attribute.ts";
import { countGoTests } from "./counts.ts";
import type { RunnerSummary } from "./formats.ts";

/** Maven and Gradle report success for a build without tests, and one empty module does not make a build empty. */
const RAN_SOME =
  /Tests run: (\d+), Failures: 0, Errors: 0, Skipped: (?!\1\b)|^> Task \S*:test( UP-TO-DATE| FROM-CACHE)?$/;
/** These runners fail when they find no test, and so does whatever launched them. */
const FAILS_WHEN_EMPTY =
  /^> No tests found for given includes|No tests matching pattern ".*" were executed|^No test(?:s| files) found, exiting with code 1|^(?:=+ )?(?:no tests ran|\d+ deselected) in /;

/** Whether all the reports in this output are of runs without a test that passed. */
export function ranNothing(summaries: readonly RunnerSummary[], lines: readonly string[]): boolean {
  // Go says "ok" of a package whose tests were all skipped.
  const isGoEmpty = summaries.some(({ format }) => format.tool === "go") && countGoTests(lines).passedCount === 0;
  if (!isGoEmpty && !summaries.some(({ status }) => status === "empty")) return false;
  const ranTests = ({ status, format }: RunnerSummary): boolean =>
    status !== "empty" && !format.kinds.includes("build") && !(isGoEmpty && format.tool === "go");
  return !summaries.some(ranTests) && !showsTestsRan(lines);
}

export function showsTestsRan(lines: readonly string[]): boolean {
  return lines.some((line) => RAN_SOME.test(line));
}

export function failedForNoTests(lines: readonly string[]): boolean {
  return lines.some((line) => FAILS_WHEN_EMPTY.test(line));
}

/** A package manager found no script to run, of which it says nothing. `lines` must be all that it printed. */
export function launchedNothing({ command }: CheckCommand, lines: readonly string[]): boolean {
  return lines.every((line) => line === "") && command.forms.some((words) => words.includes("--if-present"));
}
