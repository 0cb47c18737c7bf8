import type { Outcome, ToolCall } from "../../../evidence/call.ts";
import type { FailureKind } from "../../../evidence/failure.ts";
import { toolKind } from "../../../evidence/vocabulary.ts";
import { isRecord } from "../../../lib/files/parse.ts";
import { CLAUDE_VOCABULARY } from "./vocabulary.ts";

/** A call's result, from a hook or from a saved session. */
export interface ClaudeResult {
  /** As the model got it. */
  readonly text: string;
  readonly isError: boolean;
  /** The tool's own account: a hook's `tool_response`, or a saved `toolUseResult`. */
  readonly details?: unknown;
}

/** Claude Code's own words lie within this much of a result's start. */
const OPENING_CHARS = 1000;
const EXIT_LINE = /^(?:Error: )?Exit code (-?\d+)(?:\n|$)/;
const REFUSED =
  /^(?:<tool_use_error>|Error: )?(?:\[jev\] |PreToolUse:|Hook PreToolUse|The user doesn't want to|Permission (?:to use|for this) |Claude requested permissions|This command requires approval)/;
const IN_BACKGROUND = /^Command (?:running in|was manually backgrounded|did not complete).{0,120}?ID: ([\w-]+)/;
const CUT_NOTICE = /^<persisted-output>|^\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.$/m;
const FULL_OUTPUT_NOTICE = /^Output too large .*Full output saved to: .*$/m;
const JOB_STATE = /<status>(\w+)<\/status>/;
const JOB_EXIT = /<exit_code>(-?\d+)<\/exit_code>|exit code (-?\d+)/;
const JOB_ID = /<task[-_]id>([\w-]+)</;
const FAILURES: readonly (readonly [FailureKind, RegExp])[] = [
  ["missing-tool", /No such tool available/],
  ["edit-mismatch", /String to replace not found/],
  ["missing-path", /^(?:<tool_use_error>)?File does not exist/],
];

export function claudeOutcome(call: ToolCall, { text, isError, details }: ClaudeResult): Outcome {
  const opening = text.slice(0, OPENING_CHARS);
  const kind = toolKind(CLAUDE_VOCABULARY, call.tool);
  const facts = isRecord(details) ? details : {};
  if (isError && REFUSED.test(opening)) return { status: "refused", text };
  if (kind === "shell") return { ...cutOf(text), ...commandOutcome(call, text, isError, facts) };
  if (isError) return { status: "failed", text, failure: FAILURES.find(([, words]) => words.test(opening))?.[0] };
  if (kind === "poll") return jobOutcome(text) ?? { status: "running", text };
  if (kind === "delegate" && facts.status === "async_launched") return { status: "running", text };
  return (kind === "read" && readOutcome(facts.file)) || { status: "ok", text, ...cutOf(text) };
}

/** The outcome in a poll's result, or in the `<task-notification>` that tells of a background command's end. */
export function jobOutcome(text: string): Outcome | undefined {
  const opening = text.slice(0, OPENING_CHARS);
  const state = JOB_STATE.exec(opening)?.[1];
  if (state === undefined) return undefined;
  const [, tagged, code = tagged] = JOB_EXIT.exec(opening) ?? [];
  const exitCode = code === undefined ? undefined : Number(code);
  const ended = state === "completed" && !exitCode ? "ok" : "failed";
  return { status: state === "running" ? state : ended, exitCode, text, jobId: JOB_ID.exec(opening)?.[1] };
}

function commandOutcome(call: ToolCall, text: string, isError: boolean, facts: Record<string, unknown>): Outcome {
  if (isError || facts.interrupted === true) {
    const [line = "", code] = EXIT_LINE.exec(text) ?? [];
    return { status: "failed", text: text.slice(line.length), exitCode: code === undefined ? undefined : Number(code) };
  }
  const jobId = typeof facts.backgroundTaskId === "string" ? facts.backgroundTaskId : IN_BACKGROUND.exec(text)?.[1];
  if (jobId !== undefined || call.tool === "Monitor") return { status: "running", text, jobId };
  // Claude Code calls it no error when `grep`, `diff` and their like exit with 1.
  if (facts.exitMeaning || facts.returnCodeInterpretation) return { status: "failed", text, exitCode: 1 };
  return { status: "ok", text, exitCode: 0 };
}

function readOutcome(file: unknown): Outcome | undefined {
  const { content, startLine: from, numLines, totalLines } = isRecord(file) ? file : ({} as Record<string, unknown>);
  if (typeof content !== "string" || typeof from !== "number" || typeof numLines !== "number") return undefined;
  if (from <= 1 && numLines === totalLines) return { status: "ok", text: content, isFileText: true };
  return { status: "ok", text: content, lines: { from, to: from + numLines - 1 } };
}

function cutOf(text: string): Pick<Outcome, "isCut" | "fullOutputNotice"> {
  if (!CUT_NOTICE.test(text)) return {};
  return { isCut: true, fullOutputNotice: FULL_OUTPUT_NOTICE.exec(text.slice(0, OPENING_CHARS))?.[0] };
}
