import * as z from "zod";
import { isRecord } from "../../lib/files/parse.ts";
import { EDIT_ENTRY } from "../../transcript/edits.ts";
import type { History, HistoryItem } from "../../transcript/history.ts";

/** The type of a note as a hidden message, in a request and in the host's session. */
export const NOTE_MESSAGE = "jev:advice";
/** Marks a user message that an extension sent, which a saved session would not otherwise show. */
export const INJECTED_ENTRY = "jev:injected";
export const injectedSchema = z.object({ digest: z.string(), withdrawn: z.boolean().optional() });

/** One line of a session file, or one item of a host's branch. */
export interface Entry {
  readonly type: string;
  readonly id?: string;
  readonly parentId?: string | null;
  readonly timestamp?: string | number;
  readonly customType?: string;
  readonly data?: unknown;
  readonly message?: unknown;
  readonly content?: unknown;
  readonly details?: unknown;
  /** This and the next are a compaction's. */
  readonly firstKeptEntryId?: string;
  readonly summary?: string;
  /** Of pi's `context_edit`. */
  readonly targetId?: string;
}

/** What an extension saved. A note that the host stores as a message reads as the edit that it is. */
export function customItem({ type, customType, data, content, details }: Entry): HistoryItem | undefined {
  if (customType === NOTE_MESSAGE)
    return { kind: "entry", type: EDIT_ENTRY, data: { ...Object(details), text: content } };
  return type === "custom" && customType !== undefined ? { kind: "entry", type: customType, data } : undefined;
}

export function customItems(entries: readonly Entry[]): History {
  return entries.flatMap((entry) => customItem(entry) ?? []);
}

function messageField({ type, message }: Entry, name: string): string | undefined {
  const value = type === "message" && isRecord(message) ? message[name] : undefined;
  return typeof value === "string" ? value : undefined;
}

/** A message's role, without the cost of parsing its content. */
export const roleOf = (entry: Entry): string | undefined => messageField(entry, "role");

/** The tool that gave this entry, if it is a result. */
export const toolOf = (entry: Entry): string | undefined => messageField(entry, "toolName");
