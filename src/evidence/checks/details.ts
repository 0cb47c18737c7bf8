import { type CheckCommand, isRepeated } from "./attribute.ts";
import { findFailingFiles } from "./blame.ts";
import type { Check } from "./check.ts";
import { countGoTests, countTests } from "./counts.ts";
import type { CommandLine } from "./line.ts";
import { findFailingTests, findTestNames } from "./names.ts";
import { spansPackages } from "./recognise.ts";
import { isWhole, type VisibleOutput } from "./visible-output.ts";

type Details = Pick<
  Check,
  "passedCount" | "skippedCount" | "failingTests" | "failingFiles" | "showedNothing" | "variables" | "testNames"
>;

/** What a run's output and line tell besides its status. */
export function detailsOf(
  run: CheckCommand,
  { status, directory }: Pick<Check, "status" | "directory">,
  view: VisibleOutput,
  line: CommandLine,
): Details {
  const { command, kind } = run;
  const { lines } = line;
  const failingTests = status === "failed" && kind === "test" ? findFailingTests(lines) : [];
  const failingFiles = status === "failed" ? findFailingFiles(lines, directory) : [];
  const isSilent = status === "unknown" && line.unechoed.every((text) => text === "");
  return {
    ...(kind === "test" && countsOf(run, view, line)),
    ...(failingTests.length > 0 && { failingTests }),
    ...(failingFiles.length > 0 && { failingFiles }),
    ...(isSilent && { showedNothing: true }),
    ...(command.variables !== undefined && { variables: [...command.variables] }),
    testNames: kind === "test" ? findTestNames(lines) : [],
  };
}

function countsOf(
  run: CheckCommand,
  view: VisibleOutput,
  { reports, lines }: CommandLine,
): Pick<Check, "passedCount" | "skippedCount"> {
  const summaries = reports.get(run)?.summaries ?? [];
  const isOnlyTest = [...reports.keys()].every((other) => other === run || other.kind !== "test");
  if (!isOnlyTest || summaries.length === 0) return {};
  if (isWhole(view)) return { ...countGoTests(lines), ...countTests(lines) };
  const totals = summaries.filter(({ format }) => !format.diagnostic && format.kinds.length === 1);
  const hasOneTotal = !spansPackages(run.command) && totals.every(({ format }) => !isRepeated(format));
  // Where each count has a line of its own, `tail` may have cut between them.
  const isOneLine = totals.every(({ format, at }) => at > 0 || !/^(mocha|bun|node|playwright)$/.test(format.tool));
  const showsPasses = totals.some(({ format }) => format.passed !== undefined) || (totals[0]?.at ?? 0) > 1;
  return view.end && view.lines === "all" && hasOneTotal && isOneLine && showsPasses ? countTests(lines) : {};
}
