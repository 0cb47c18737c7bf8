import type { Action } from "../action.ts";
import type { Outcome } from "../call.ts";
import type { SimpleCommand } from "../shell/command.ts";
import { type Run, reportFor } from "./attribute.ts";
import type { Check, CheckPattern } from "./check.ts";
import { isEditedAfter, isHearsay } from "./neighbours.ts";
import { reachOf } from "./reach.ts";
import { recognise } from "./recognise.ts";
import { findSummaries, findTestNames, outputLines, type Summary } from "./summaries.ts";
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

  const runs = withoutPlainScripts(candidates.slice(-MAX_CHECKS), summaries, commands);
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
function withoutPlainScripts(
  candidates: readonly Run[],
  summaries: readonly Summary[],
  commands: readonly SimpleCommand[],
): Run[] {
  const reports = summaries.filter(({ format }) => format.kinds.length === 1 && format.kinds[0] === "test");
  const last = reports.at(-1);
  const known = candidates.filter((run) => !run.needsSummary);
  if (last === undefined || known.some((run) => run.kind === "test")) return known;
  const scripts = candidates
    .filter((run) => run.needsSummary && !isHearsay(last, run.command, commands))
    .slice(-reports.length);
  return candidates.filter((run) => !run.needsSummary || scripts.includes(run));
}

/** Leaves out whole arguments, since part of one could be part of a secret, which redaction would miss. */
function spell(words: readonly string[]): string {
  const quoted = words.map((word) => (/\s|^$/.test(word) ? JSON.stringify(word) : word));
  let chars = 0;
  const firstOver = quoted.findIndex((word) => {
    chars += word.length + 1;
    return chars >= MAX_COMMAND_CHARS;
  });
  return (firstOver < 0 ? quoted : [...quoted.slice(0, firstOver), "…"]).join(" ");
}
