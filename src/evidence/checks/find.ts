import { resolve } from "node:path";
import type { Action } from "../action.ts";
import type { Outcome } from "../call.ts";
import type { SimpleCommand } from "../shell/command.ts";
import { type Run, reportFor } from "./attribute.ts";
import type { Check, CheckPattern } from "./check.ts";
import { detailsOf } from "./details.ts";
import { isEditedAfter, isHearsay } from "./neighbours.ts";
import { reachOf } from "./reach.ts";
import { ownProgram, recognise } from "./recognise.ts";
import { ownStatuses } from "./statuses.ts";
import { findSummaries, outputLines, type Summary } from "./summaries.ts";
import { type Line, verdictOf } from "./verdict.ts";
import { printedText } from "./view.ts";

const MAX_COMMAND_CHARS = 500;
/** A line that runs more checks is a generated script; its last ones are kept. */
const MAX_CHECKS = 32;

/** The checks that a shell call ran, and what its outcome proves about each. Never throws. */
export function findChecks(action: Action, outcome: Outcome, patterns: readonly CheckPattern[]): Check[] {
  const line = readLine(action, outcome, patterns);
  return line === undefined ? [] : [...line.reports.keys()].map((run) => checkOf(run, line));
}

/** The runs of the project's own scripts and programs that are not checks, judged as tests are. Never throws. */
export function findScripts(action: Action, outcome: Outcome, patterns: readonly CheckPattern[]): Check[] {
  if (!action.commands.some((command) => ownProgram(command) !== undefined)) return [];
  const line = readLine(action, outcome, patterns);
  if (line === undefined) return [];
  const checks = [...line.reports.keys()].map(({ command }) => command);
  return line.scripts
    .filter(({ command }) => !checks.includes(command))
    .map((run) => ({ ...checkOf(run, line), targets: [resolve(run.command.directory, run.script ?? ".")] }));
}

function readLine({ commands }: Action, outcome: Outcome, patterns: readonly CheckPattern[]): Line | undefined {
  const candidates = commands
    .flatMap((command): Run[] => {
      const recognised = recognise(command, patterns);
      if (recognised === undefined || (recognised.kind === "behavior" && outcome.text.trim() === "")) return [];
      return [{ ...recognised, command }];
    })
    .slice(-MAX_CHECKS);
  if (candidates.length === 0) return undefined;

  const lines = outputLines(printedText(outcome.text));
  const summaries = findSummaries(lines);
  const runs = withoutPlainScripts(candidates, summaries, commands);
  return {
    commands,
    outcome,
    lines,
    reports: new Map(runs.map((run) => [run, reportFor(run, runs, summaries)])),
    scripts: candidates.filter((run) => run.script !== undefined && !runs.includes(run)),
    statuses: ownStatuses(commands, outcome, lines),
  };
}

function checkOf(run: Run, line: Line): Check {
  const verdict = verdictOf(run, line);
  const reach = reachOf(run.command);
  return {
    kind: run.kind,
    ...verdict,
    command: spell(run.command.forms[0] ?? []),
    ...reach,
    ...detailsOf(run, { ...verdict, ...reach }, line),
    editedAfter: isEditedAfter(run.command, line.commands),
  };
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
