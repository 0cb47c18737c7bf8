import type { SimpleCommand } from "../../shell/command.ts";
import type { Action } from "../action.ts";
import { type Outcome, printedText } from "../call.ts";
import { type CheckCommand, type OwnSummaries, reportFor } from "./attribute.ts";
import type { CheckPattern } from "./check.ts";
import type { RunnerSummary } from "./formats.ts";
import { mayBeFromOtherCommand, withoutEchoes } from "./neighbours.ts";
import { recognise } from "./recognise.ts";
import { ownStatuses } from "./statuses.ts";
import { findSummaries, outputLines } from "./summaries.ts";
import { wrappedCommands } from "./wrapped.ts";

/** A line that runs more checks is a generated script; its last ones are kept. */
const MAX_CHECKS = 32;

/** One finished or running command line. */
export interface CommandLine {
  /** With those that an unknown wrapper runs in its place. */
  readonly commands: readonly SimpleCommand[];
  /** For each of `commands`, the index in the action of the command that runs it. */
  readonly positions: readonly number[];
  readonly outcome: Outcome;
  readonly lines: readonly string[];
  /** `lines`, with blanks for those that the line echoes. */
  readonly unechoed: readonly string[];
  readonly summaries: readonly RunnerSummary[];
  /** Its checks, in order. */
  readonly reports: ReadonlyMap<CheckCommand, OwnSummaries>;
  /** The runs of the project's own scripts that are not checks. */
  readonly scripts: readonly CheckCommand[];
  /** The exit codes of single commands, where they are known. */
  readonly statuses: ReadonlyMap<SimpleCommand, number>;
}

/** Undefined for a line that runs neither a check nor a script, whose output is then not read. */
export function readLine(action: Action, outcome: Outcome, patterns: readonly CheckPattern[]): CommandLine | undefined {
  let output: Pick<CommandLine, "lines" | "summaries"> | undefined;
  const read = (): Pick<CommandLine, "lines" | "summaries"> => {
    const lines = output?.lines ?? outputLines(printedText(outcome));
    output ??= { lines, summaries: findSummaries(lines) };
    return output;
  };
  const context = { patterns, showsTestSummary: () => read().summaries.some(isTestSummary) };
  const wrapped = action.commands.map((command) => wrappedCommands(command, context));
  const commands = action.commands.flatMap((command, at) => wrapped[at]?.commands ?? command);
  const candidates = commands
    .flatMap((command): CheckCommand[] => {
      const recognised = recognise(command, patterns);
      if (recognised === undefined || (recognised.kind === "behavior" && outcome.text.trim() === "")) return [];
      return [{ ...recognised, command }];
    })
    .slice(-MAX_CHECKS);
  if (candidates.length === 0) return undefined;

  const { lines, summaries } = read();
  const runs = withoutPlainScripts(candidates, summaries, commands);
  const deciding = action.commands.map((command, at) => wrapped[at]?.deciding ?? [command]);
  return {
    commands,
    positions: wrapped.flatMap((inner, at) => inner?.commands.map(() => at) ?? at),
    outcome,
    lines,
    unechoed: withoutEchoes(lines, commands),
    summaries,
    reports: new Map(runs.map((run) => [run, reportFor(run, runs, summaries)])),
    scripts: candidates.filter((run) => run.script !== undefined && !runs.includes(run)),
    statuses: ownStatuses(deciding, outcome, lines),
  };
}

export function isTestSummary({ format }: RunnerSummary): boolean {
  return format.kinds.length === 1 && format.kinds[0] === "test";
}

/** A project's script is a test run only if the output has a test summary that no known runner accounts for. */
function withoutPlainScripts(
  candidates: readonly CheckCommand[],
  summaries: readonly RunnerSummary[],
  commands: readonly SimpleCommand[],
): CheckCommand[] {
  const reports = summaries.filter(isTestSummary);
  const last = reports.at(-1);
  const known = candidates.filter((run) => !run.needsSummary);
  if (last === undefined || known.some((run) => run.kind === "test")) return known;
  const scripts = candidates
    .filter((run) => run.needsSummary && !mayBeFromOtherCommand(last, run.command, commands))
    .slice(-reports.length);
  return candidates.filter((run) => !run.needsSummary || scripts.includes(run));
}
