import type { Outcome, ToolCall } from "../../evidence/call.ts";
import type { FailureKind } from "../../evidence/failure.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import { OPENCODE_VOCABULARY } from "./vocabulary.ts";

/** What a call returned, in either version. */
export interface Result {
  readonly text: string;
  readonly isError: boolean;
  readonly isAllText: boolean;
  readonly metadata: Readonly<Record<string, unknown>>;
}

/** Each of our refusals begins with this, so that a saved session tells them from failures. */
export const REFUSAL_PREFIX = "[jev] ";
const REFUSED =
  /^(?:Error: )?(?:\[jev\] |The user (?:rejected|declined|dismissed|has specified a rule)|Permission (?:denied:|rejected))/;
/** OpenCode's notices lie within this much of a result's ends. */
const ENDING_CHARS = 512;
const TRAILER = /(?:^\(no output\)\s*)?(?:^|\n)Exited with code -?\d+\s*$|^\(no output\)\s*$/;
const FULL_OUTPUT_NOTICE = /^.*full output saved to:? (.+?)\]?$/im;
/** Version 1 ends a read with the first form, and version 2 begins one with the second. */
const LINES_READ = /\(Showing lines (\d+)-(\d+) of |^Read file .*, lines (\d+)-(\d+)\n/;
const FAILURES: readonly (readonly [FailureKind, RegExp])[] = [
  ["missing-tool", /^No tool named |Model tried to call unavailable tool/],
  ["edit-mismatch", /Could not find oldString|oldString not found|Failed to find (?:expected|context)/],
];

const endsOf = (text: string): string =>
  text.length <= 2 * ENDING_CHARS ? text : `${text.slice(0, ENDING_CHARS)}\n${text.slice(-ENDING_CHARS)}`;

/** Where OpenCode has saved an output that it cut short. A command can print the notice too, so it alone is not enough. */
export function fullOutputPathOf({ text, metadata }: Result): string | undefined {
  if (typeof metadata.outputPath === "string") return metadata.outputPath;
  const named = metadata.truncated === true ? FULL_OUTPUT_NOTICE.exec(text.slice(-ENDING_CHARS))?.[1] : undefined;
  return named !== undefined && OPENCODE_VOCABULARY.outputFiles?.test(named) ? named : undefined;
}

export function outcomeOf({ tool }: ToolCall, result: Result): Outcome {
  const { text, isError, metadata } = result;
  if (isError && REFUSED.test(text)) return { status: "refused", text };
  const ends = endsOf(text);
  // Version 1 hands a call that it cannot make to a tool named `invalid`, which succeeds.
  if (isError || tool === "invalid")
    return { status: "failed", text, failure: FAILURES.find(([, wording]) => wording.test(ends))?.[0] };
  const kind = toolKind(OPENCODE_VOCABULARY, tool);
  const isCut = metadata.truncated === true || undefined;
  if (metadata.status === "running" || metadata.background === true) return { status: "running", text };
  if (kind === "read") {
    const [from, to] = LINES_READ.exec(ends)?.slice(1).filter(Boolean).map(Number) ?? [];
    return { status: "ok", text, isCut, lines: isCut && from && to ? { from, to } : undefined };
  }
  const cut = isCut && { isCut, fullOutputNotice: FULL_OUTPUT_NOTICE.exec(ends)?.[0] };
  if (kind !== "shell") return { status: "ok", text, ...cut };
  // A command that timed out or was stopped is "completed" too, with no exit code.
  const exitCode = typeof metadata.exit === "number" ? metadata.exit : undefined;
  const trailer = TRAILER.exec(text.slice(-ENDING_CHARS))?.[0];
  return { status: exitCode === 0 ? "ok" : "failed", text, exitCode, trailer, ...cut };
}
