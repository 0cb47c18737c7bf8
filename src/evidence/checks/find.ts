import type { Action } from "../action.ts";
import type { Outcome } from "../call.ts";
import { type Run, reportFor } from "./attribute.ts";
import type { Check, CheckPattern } from "./check.ts";
import { isEditedAfter } from "./neighbours.ts";
import { reachOf } from "./reach.ts";
import { recognise } from "./recognise.ts";
import { findSummaries, findTestNames, outputLines } from "./summaries.ts";
import { type Line, verdictOf } from "./verdict.ts";

const MAX_COMMAND_CHARS = 500;
/** A line that runs more checks is a generated script; its last ones are kept. */
const MAX_CHECKS = 32;

/** The checks that a shell call ran, and what its outcome proves about each. Never throws. */
export function findChecks({ commands }: Action, outcome: Outcome, patterns: readonly CheckPattern[]): Check[] {
  const candidates = commands.flatMap((command): Run[] => {
    const recognised = recognise(command, patterns);
    if (recognised === undefined || (recognised.kind === "behavior" && outcome.text.trim() === "")) return [];
    return [{ ...recognised, command }];
  });
  if (candidates.length === 0) return [];

  const lines = outputLines(outcome.text);
  const summaries = findSummaries(lines);
  const testReports = summaries.filter(({ format }) => format.kinds.length === 1 && format.kinds[0] === "test");
  const runs = withoutPlainScripts(candidates, testReports.length).slice(-MAX_CHECKS);
  const reports = new Map(runs.map((run) => [run, reportFor(run, runs, summaries)]));
  const line: Line = { commands, outcome, lines, reports };
  const testNames = runs.some(({ kind }) => kind === "test") ? findTestNames(lines) : [];

  return Array.from(reports, ([run, report]) => ({
    kind: run.kind,
    ...verdictOf(run, report, line),
    command: spell(run.command.forms[0] ?? []),
    ...reachOf(run.command),
    testNames: run.kind === "test" ? testNames : [],
    editedAfter: isEditedAfter(run.command, commands),
  }));
}

/** A project's script is a test run only if the output has a test summary that no known runner accounts for. */
function withoutPlainScripts(candidates: readonly Run[], testReports: number): Run[] {
  const hasRunner = candidates.some((run) => run.kind === "test" && !run.needsSummary);
  const scripts =
    hasRunner || testReports === 0 ? [] : candidates.filter((run) => run.needsSummary).slice(-testReports);
  return candidates.filter((run) => !run.needsSummary || scripts.includes(run));
}

function spell(words: readonly string[]): string {
  const quoted = words.map((word) => (/\s|^$/.test(word) ? JSON.stringify(word) : word));
  return quoted.join(" ").slice(0, MAX_COMMAND_CHARS).toWellFormed();
}
