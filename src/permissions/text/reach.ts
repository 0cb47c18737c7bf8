// Which results could hold protected text, and how closely they must be looked at.
import { relative, sep } from "node:path";
import { type Action, strings } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import { inlineCode } from "../../evidence/shell/code.ts";
import { toolKind } from "../../evidence/tools.ts";
import { isInside, realPath } from "../../paths/resolve.ts";
import { nameFilter } from "../below.ts";
import { opensFiles, type Touch } from "../touch.ts";
import { isLog, isOutputLog, type Source, type Unread } from "./source.ts";

export interface Result {
  readonly call: ToolCall;
  readonly action: Action;
  readonly text: string;
}

export function isFromSubagent({ tool }: ToolCall): boolean {
  return toolKind(tool) === "delegate" || /^(task|team)_/.test(tool);
}

/** An allowed file's text is allowed, and an edit's result shows only the file that it changed. */
export function mayHoldText({ action: { kind, reads }, text }: Result): boolean {
  if (text === "" || kind === "edit" || kind === "plan") return false;
  return kind !== "read" || reads.length === 0 || reads.some(isLog);
}

/** Any Git command may be among them. The calls of a script that `isPast` came before the rules. */
export function repeatsUnseenCalls({ call, action: { kind, reads } }: Result, isPast: boolean): boolean {
  if (isFromSubagent(call) || reads.some(isOutputLog)) return true;
  // omp keeps long outputs and subagents' answers under addresses of its own.
  return kind === "read" ? /^(artifact|agent):/.test(String(call.input.path)) : isPast && /^(script|poll)$/.test(kind);
}

/** Nothing in the call says which files its result is from. */
export function mayComeFromAnywhere(result: Result, isPast: boolean): boolean {
  const { call, action } = result;
  const code =
    action.kind === "script" ? strings(call.input.code) : action.commands.flatMap((one) => inlineCode(one) ?? []);
  return /^(poll|other)$/.test(action.kind) || code.some(opensFiles) || repeatsUnseenCalls(result, isPast);
}

/** Whether a touch could get to a protected file, or into a folder that was not read. */
export function reacher(touch: Touch): (file: Source | Unread) => boolean {
  if (touch.path === undefined) return () => true;
  const top = realPath(touch.path);
  const { isNamed, isSkipped } = nameFilter(touch);
  return (file) => {
    const isFolder = "kind" in file && file.kind === "folder";
    if (!isInside(top, file.path)) return isFolder && isInside(file.path, top);
    const way = relative(top, file.path).split(sep).filter(Boolean);
    if (way.some((name, at) => isSkipped(name) || isSkipped(way.slice(0, at + 1).join("/")))) return false;
    return isFolder || way.length === 0 || way.some((name) => isNamed(name));
  };
}

/** A walk may follow a link to anywhere, and a word of an unknown program leads only to what it names. */
export function exposes(touch: Touch, sources: readonly Source[]): boolean {
  return touch.printed === true || sources.some(reacher(touch));
}
