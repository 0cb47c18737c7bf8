import type * as z from "zod";
import type { ToolCall } from "../evidence/call.ts";
import type { FinishedCall, RunEvent } from "../evidence/events.ts";
import type { Request } from "../evidence/request.ts";
import type { Option } from "../judge/judge.ts";

/** One of the harness's messages, as far as an edit or a count of tokens needs it. */
export interface MessageFacts {
  /** Names the message in every later request, also after a resume. Only the adapter reads it. */
  readonly anchor: string;
  readonly timestamp: number;
  /** Estimated on request. `reasoning` is the part that the provider refuses once anything before it has changed. */
  size(): { readonly tokens: number; readonly reasoning: number };
}

export interface PromptItem {
  readonly kind: "prompt";
  readonly text: string;
  /** Absent if no person wrote it. */
  readonly request: Request | undefined;
  readonly message?: MessageFacts;
}

export interface ReplyItem {
  readonly kind: "reply";
  readonly text: string;
  readonly calls: readonly ToolCall[];
  readonly interrupted: boolean;
  readonly message?: MessageFacts;
  /** Of the request that it answers. `promptTokens` includes those read from and written to the cache. */
  usage?(): { readonly promptTokens: number; readonly cacheReadTokens: number } | undefined;
}

export interface ResultItem extends FinishedCall {
  readonly kind: "result";
  /** Exactly as the model got it. An outcome's text may have words added. */
  readonly text: string;
  readonly isAllText: boolean;
  readonly message?: MessageFacts;
}

/** What has changed in the skills and tools that the agent is offered. */
export interface CatalogueItem {
  readonly kind: "catalogue";
  /** The whole list, if it has changed. */
  readonly skills: readonly (Option & { readonly path: string | undefined })[] | undefined;
  readonly toolsAdded: readonly Option[];
  readonly toolsRemoved: readonly string[];
}

/** One thing that a session holds, in no harness's format. `id` and `time` are the harness's own, where it has them. */
export type HistoryItem = { readonly id?: string; readonly time?: string | number } & (
  | PromptItem
  | ReplyItem
  | ResultItem
  | CatalogueItem
  /** A message from the harness or an extension, with what it tells of the run, if anything. */
  | { readonly kind: "notice"; readonly event: RunEvent | undefined }
  /** Something that we saved. */
  | { readonly kind: "entry"; readonly type: string; readonly data: unknown }
  /** The harness has replaced all that came before `firstKeptId` with a summary. */
  | { readonly kind: "compaction"; readonly summary: string | undefined; readonly firstKeptId: string | undefined }
  | { readonly kind: "other" }
);

/** A session's current branch, oldest item first. */
export type History = readonly HistoryItem[];

/** The data of our entries of one type, oldest first. Any that is damaged is passed over. */
export function dataOf<Data>(history: History, type: string, schema: z.ZodType<Data>): Data[] {
  return history.flatMap((item) => {
    const parsed = item.kind === "entry" && item.type === type ? schema.safeParse(item.data) : undefined;
    return parsed?.success ? [parsed.data] : [];
  });
}
