import type { Outcome, ToolCall } from "../../../evidence/call.ts";
import { toolKind } from "../../../evidence/vocabulary.ts";
import { CODEX_VOCABULARY } from "./vocabulary.ts";

/** A call's result. A hook gives the text alone, and the rest is in the saved session's item. */
export interface CodexResult {
  readonly text: string;
  readonly exitCode?: number;
  /** The item's own: `completed`, `failed`, `declined` or `in_progress`. */
  readonly status?: string;
}

/** Codex's own words lie within this much of a result's start. */
const OPENING_CHARS = 512;
const REFUSED = /^(?:\[jev\] |(?:Command|Tool call) blocked by PreToolUse hook)|^[\w ]{0,20}rejected by user/;
const PATCH_MISMATCH = /Failed to find (?:expected lines|context)/;
const CUT_NOTICE = /…\d+ (?:tokens|chars) truncated…|^Warning: truncated output/;

/** A command whose exit code is unknown is `ok` with no `exitCode`, which is no proof of a pass. */
export function codexOutcome(call: ToolCall, { text, exitCode, status }: CodexResult): Outcome {
  const opening = text.slice(0, OPENING_CHARS);
  const isShell = toolKind(CODEX_VOCABULARY, call.tool) === "shell";
  if (status === "declined" || (exitCode === undefined && REFUSED.test(opening))) return { status: "refused", text };
  if (status === "in_progress") return { status: "running", text };
  const isCut = CUT_NOTICE.test(text) || undefined;
  if (status !== "failed" && !exitCode) return { status: "ok", text, exitCode: isShell ? exitCode : undefined, isCut };
  const failure = !isShell && PATCH_MISMATCH.test(opening) ? "edit-mismatch" : undefined;
  return { status: "failed", text, exitCode, isCut, failure };
}
