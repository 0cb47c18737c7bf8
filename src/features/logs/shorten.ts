import type { Action } from "../../evidence/action.ts";
import type { Outcome } from "../../evidence/call.ts";
import { printedText } from "../../evidence/call.ts";
import type { SimpleCommand } from "../../shell/command.ts";
import { hasTrait } from "../../shell/programs.ts";
import { numbered } from "./report.ts";
import { summariseText } from "./summary.ts";

/** About 2,000 tokens. Below it, a recall would cost more than shortening saves. */
export const LONG_CHARS = 8000;
const LEAST_SAVING = 0.5;
/** Programs that print what is asked of them, and have no trait that says so. */
const QUERY_PROGRAMS = /^(?:git|gh|curl|man|xargs|tr|pwd)$/;

/** A finished call. */
export interface CallWithOutcome {
  readonly action: Action;
  readonly outcome: Outcome;
}

/** It prints what the agent asked to see, which is no log and has no key lines. */
function onlyShows(command: SimpleCommand): boolean {
  return (
    hasTrait(command, "viewer", "filter", "grep", "finder", "lister", "neutral") || QUERY_PROGRAMS.test(command.program)
  );
}

function keyLines({
  action,
  outcome: { status, exitCode, text, fullOutputNotice: notice },
}: CallWithOutcome): string | undefined {
  if (action.kind !== "shell" || status === "running" || text.length < LONG_CHARS) return undefined;
  if (action.commands.every(onlyShows)) return undefined;
  const summary = summariseText(text, { exitCode: status === "failed" ? exitCode || 1 : 0 });
  return [
    `[jev] ${summary.status}${exitCode === undefined ? "" : ` (exit code ${exitCode})`}. Key lines, of ${summary.totalLines}:`,
    ...numbered(summary.lines.filter((line) => line.text !== notice)),
    notice ?? [],
  ]
    .flat()
    .join("\n");
}

/**
 * A script's result, with key lines wherever it printed a command's whole log, plainly or as JSON. What it worked out or
 * picked for itself is what the agent wants to see, and stays.
 */
function withKeyLines(printed: string, commands: readonly CallWithOutcome[]): string {
  return commands.reduce((text, command) => {
    // A script may or may not print the exit line.
    const log = printedText(command.outcome).trimStart();
    const copy = [log, JSON.stringify(log).slice(1, -1)].find((form) => text.includes(form));
    const lines = copy && keyLines(command);
    return copy && lines ? text.replaceAll(copy, () => `${lines}\n`) : text;
  }, printed);
}

/**
 * A long result as its key lines, ending with `recallHint`. Undefined when it should arrive whole. `nested` are the calls
 * that scripts made in the same turn.
 */
export function shortened(
  call: CallWithOutcome,
  nested: readonly CallWithOutcome[],
  recallHint: string,
): string | undefined {
  const { text } = call.outcome;
  const lines = call.action.kind === "script" ? withKeyLines(text, nested) : keyLines(call);
  const short = lines && `${lines}\n${recallHint}`;
  return short && short.length <= text.length * LEAST_SAVING ? short : undefined;
}
