import { isUrl, openedPaths } from "../lib/paths/opened.ts";
import type { Place } from "../lib/paths/place.ts";
import { type Action, editedPaths, namedPaths } from "./action.ts";
import type { ToolCall } from "./call.ts";

/** What a file tool's call reads, in every spelling that the host may open. Unlike its action, this looks at the disk. */
export function openedReads({ input }: ToolCall, { reads }: Action, place: Place): string[] {
  const typed = reads.length > 0 ? namedPaths(input).filter((path) => !isUrl(path)) : [];
  return [...new Set([...reads, ...typed.flatMap((path) => openedPaths(path, place))])];
}

/** The same for what an edit tool writes. Its globs are left to `unresolved`. */
export function openedWrites({ input }: ToolCall, { writes, unresolved }: Action, place: Place): string[] {
  const typed = editedPaths(input).filter((path) => !isUrl(path) && !unresolved.includes(path));
  return [...new Set([...writes, ...typed.flatMap((path) => openedPaths(path, place, { creates: true }))])];
}
