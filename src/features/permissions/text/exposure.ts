// Which results could hold protected text, and how closely they must be looked at.

import { dirname, relative, sep } from "node:path";
import type { Action } from "../../../evidence/action.ts";
import type { ToolCall } from "../../../evidence/call.ts";
import type { Vocabulary } from "../../../evidence/vocabulary.ts";
import { isInside, realPath } from "../../../lib/paths/resolve.ts";
import { inlineCode } from "../../../shell/code.ts";
import { nameFilter } from "../below.ts";
import { type FileAccess, opensFiles } from "../file-access.ts";
import { unignoredFiles } from "./allowed.ts";
import { isLog, isOutputLog, type ProtectedText, type UnreadFile } from "./protected-text.ts";

export interface CallOutput {
  readonly call: ToolCall;
  readonly action: Action;
  readonly text: string;
}

/** Whether a result needs filtering. A read of an allowed file does not, nor does an edit, which shows one file. */
export function mayHoldText({ action: { kind, reads }, text }: CallOutput, vocabulary: Vocabulary): boolean {
  if (text === "" || kind === "edit" || kind === "plan") return false;
  return kind !== "read" || reads.length === 0 || reads.some((path) => isLog(path, vocabulary));
}

/**
 * Whether a result repeats the output of calls that were never checked: a subagent's, a log's, or those of a script
 * that ran before the rules (`isPast`). They may include any Git command.
 */
export function repeatsUnseenCalls({ action }: CallOutput, isPast: boolean, vocabulary: Vocabulary): boolean {
  const { kind, reads, typedPaths, isFromSubagent } = action;
  if (isFromSubagent || reads.some((path) => isOutputLog(path, vocabulary))) return true;
  if (kind === "read") return typedPaths.some((path) => vocabulary.outputUrls?.test(path));
  return isPast && /^(script|poll)$/.test(kind);
}

/** Nothing in the call says which files its result is from. */
export function mayComeFromAnywhere(result: CallOutput, isPast: boolean, vocabulary: Vocabulary): boolean {
  const { kind, source = "", commands } = result.action;
  const code = kind === "script" ? [source] : commands.flatMap((one) => inlineCode(one) ?? []);
  return /^(poll|other)$/.test(kind) || code.some(opensFiles) || repeatsUnseenCalls(result, isPast, vocabulary);
}

/** Whether an access could get to a protected file, or into a folder that was not read. */
export function isReachedBy(access: FileAccess): (file: { readonly path: string }) => boolean {
  if (access.path === undefined) return () => true;
  const top = realPath(access.path);
  const { isNamed, isSkipped } = nameFilter(access);
  return (file) => {
    const isFolder = "kind" in file && file.kind === "folder";
    if (!isInside(top, file.path)) return isFolder && isInside(file.path, top);
    const way = relative(top, file.path).split(sep).filter(Boolean);
    if (way.some((name, at) => isSkipped(name) || isSkipped(way.slice(0, at + 1).join("/")))) return false;
    return isFolder || way.length === 0 || way.some((name) => isNamed(name));
  };
}

/** Those of the `unread` files and folders that an access could print from. */
export async function reachedOnDisk(
  access: FileAccess,
  unread: readonly UnreadFile[],
  root: string,
): Promise<UnreadFile[]> {
  const { passesOver = [] } = access;
  const reached = unread
    .filter(({ kind }) => kind !== "binary" || !passesOver.includes("binary"))
    .filter(isReachedBy(access));
  const listed = reached.length > 0 && passesOver.includes("ignored") ? await unignoredFiles(root) : undefined;
  return listed ? [...reached.filter(({ path }) => !isInside(root, path)), ...filesAmong(listed, reached)] : reached;
}

/** Those of the `unread` that are one of these files, or a folder around one. */
export function filesAmong<File extends { readonly path: string }>(
  files: Iterable<string>,
  unread: readonly File[],
): File[] {
  const paths = new Set(files);
  // A set's loop also takes what is added during it.
  for (const path of paths) paths.add(dirname(path));
  return unread.filter(({ path }) => paths.has(path));
}

/** Whether an access could print one of `sources`. A walk always could, since it may follow a link to anywhere. */
export function exposes(access: FileAccess, sources: readonly ProtectedText[]): boolean {
  return access.printed === true || sources.some(isReachedBy(access));
}
