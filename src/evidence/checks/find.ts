import { resolve } from "node:path";
import type { Action } from "../action.ts";
import type { Outcome } from "../call.ts";
import type { CheckCommand } from "./attribute.ts";
import type { Check, CheckPattern } from "./check.ts";
import { detailsOf } from "./details.ts";
import { type CommandLine, readLine } from "./line.ts";
import { checkedPlacesOf } from "./places.ts";
import { ownProgram } from "./recognise.ts";
import { rerunOf } from "./rerun.ts";
import { verdictOf } from "./verdict.ts";
import { visibleOutputOf } from "./visible-output.ts";

const MAX_COMMAND_CHARS = 500;

/** The checks that a shell call ran, and what its outcome proves about each. Never throws. */
export function findChecks(action: Action, outcome: Outcome, patterns: readonly CheckPattern[]): Check[] {
  const line = readLine(action, outcome, patterns);
  if (line === undefined) return [];
  return [...line.reports.keys()].map((run) => {
    const check = checkOf(run, line);
    return { ...check, rerun: rerunOf(run.command, action.commands[check.position] ?? run.command) };
  });
}

/** The runs of the project's own scripts and programs that are not checks, judged as tests are. Never throws. */
export function findScripts(action: Action, outcome: Outcome, patterns: readonly CheckPattern[]): Check[] {
  if (!action.commands.some((command) => ownProgram(command) !== undefined)) return [];
  const line = readLine(action, outcome, patterns);
  if (line === undefined) return [];
  return line.scripts.map((run) => ({
    ...checkOf(run, line),
    targets: [resolve(run.command.directory, run.script ?? ".")],
  }));
}

function checkOf(run: CheckCommand, line: CommandLine): Check {
  const view = visibleOutputOf(run.command, line.commands, line.outcome);
  const verdict = verdictOf(run, view, line);
  const places = checkedPlacesOf(run.command);
  return {
    kind: run.kind,
    ...verdict,
    command: spell(run.command.forms[0] ?? []),
    ...places,
    ...detailsOf(run, { ...verdict, ...places }, view, line),
    position: line.positions[line.commands.indexOf(run.command)] ?? 0,
  };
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
