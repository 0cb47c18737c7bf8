import type { SimpleCommand } from "../../shell/command.ts";
import type { CheckCommand } from "./attribute.ts";
import { showsTestsRan } from "./emptiness.ts";
import type { RunnerSummary } from "./formats.ts";
import type { CommandLine } from "./line.ts";
import { isOnlyErrorSource, mayBeFromOtherCommand } from "./neighbours.ts";
import { isKnownTool, runsTask, spansPackages } from "./recognise.ts";
import { isWhole, type VisibleOutput } from "./visible-output.ts";

/** These never fail without saying so. */
const ANNOUNCES_FAILURE = /^(?:g?make|ninja|cargo|mvnw?|gradlew?)$/;
const TROUBLE = /error|fail|fatal|abort|killed|terminated|not found|\*\*\*/i;
/** What npm and its kin print before a script: its name, then its command. */
const BANNER = /^[>$] (\S+)/;
const CRASH =
  /^(error\b|npm (ERR!|error)|Traceback |panic:|\w+Error\b|Segmentation fault|Killed$|Terminated$|FAIL|exit( code| status)?[ =:]+[1-9])/i;

/** Whether a passing summary speaks for the whole run, with nothing cut off that could undo it. */
export function provesPass(
  summary: RunnerSummary,
  { command, kind }: CheckCommand,
  view: VisibleOutput,
  line: CommandLine,
): boolean {
  const { format, at } = summary;
  if (mayBeFromOtherCommand(summary, command, line.commands)) return false;
  if (isWhole(view)) return true;
  if (format.overall) return kind !== "test" || !/^(?:maven|gradle)$/.test(format.tool) || showsTestsRan(line.lines);
  const showsAllFailures = view.start && view.end && view.lines === "failures";
  if (spansPackages(command) && !showsAllFailures) return false;
  if (!view.end && runsTask(command)) return false;
  if (!format.partial) return true;
  if (!view.end || view.lines === "some") return false;
  // Jest reports a missed coverage threshold above its totals, and in no word that a search for failures finds.
  const mayMissCoverage = format.tool === "jest" && command.forms.flat().some((word) => /cov(erage)?\b/.test(word));
  if (view.start) return !mayMissCoverage;
  const opening =
    format.opens === undefined ? at : line.lines.slice(0, at).findLastIndex((text) => format.opens?.test(text));
  return mayMissCoverage ? opening > 0 && view.lines === "all" : opening >= 0;
}

/** With the status hidden, an error after the summary may be a failure that we have no format for. */
export function crashedAfter(summary: RunnerSummary, { lines }: CommandLine): boolean {
  return lines.slice(summary.at + 1).some((line) => CRASH.test(line) && !/^fail\w*:? +0$/i.test(line));
}

/** Whether all the output is visible, and this tool would have printed something had it failed. */
export function passedQuietly({ command, kind }: CheckCommand, view: VisibleOutput, line: CommandLine): boolean {
  // Other compilers and linters of the line would also have printed their failures, so they raise no doubt.
  const alike = [...line.reports.keys()].filter((run) => run.kind !== "test").map((run) => run.command);
  const others = line.commands.filter((other) => !alike.includes(other) || other.redirectsOut.length > 0);
  const isAlone = isOnlyErrorSource(
    command,
    ANNOUNCES_FAILURE.test(command.program) ? line.commands : others,
    line.lines,
  );
  if (!isWhole(view) || !isAlone || mayFailSilently(command)) return false;
  const printed = line.unechoed.filter((text) => text !== "");
  if (ANNOUNCES_FAILURE.test(command.program))
    return !printed.some((text) => TROUBLE.test(text) || /^\S*sh: /.test(text));
  if (kind === "test" || kind === "behavior" || !printed.every((text) => BANNER.test(text))) return false;
  return isKnownTool(runsTask(command) ? (BANNER.exec(printed.at(-1) ?? "")?.[1] ?? "") : command.program);
}

/** Whether it may fail without output: it may be killed, skipped, or told to be quiet. */
function mayFailSilently({ forms, mask }: SimpleCommand): boolean {
  const hushes = /^(?:g?timeout|--silent|--output-file|-o|--log-?level.*)$/;
  const isHushed = forms.flat().some((word) => hushes.test(word) || word === "--quiet");
  return isHushed || mask === "not-reached";
}
