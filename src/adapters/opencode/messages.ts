// The saved messages of OpenCode 1 and 2, read into one shape. By hand, since a schema is too slow at every request.
import type { ToolCall } from "../../evidence/call.ts";
import { isRecord } from "../../lib/files/parse.ts";
import { modelBindsThinking } from "../../transcript/signed-thinking.ts";
import type { Result } from "./outcome.ts";

export type Fields = Readonly<Record<string, unknown>>;

export const fieldsOf = (value: unknown): Fields => (isRecord(value) ? value : {});
export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isRecord) : []);
export const stringOf = (value: unknown): string => (typeof value === "string" ? value : "");
export const numberOf = (value: unknown): number => (typeof value === "number" ? value : 0);

export interface Usage {
  /** With those read from and written to the cache. */
  readonly promptTokens: number;
  readonly cacheReadTokens: number;
  readonly outputTokens: number;
}

export interface Reply {
  readonly role: "assistant";
  readonly text: string;
  readonly reasoning: string;
  /** The provider refuses its reasoning once anything before it has changed. */
  readonly isBound: boolean;
  /** A call that never ended has no result. */
  readonly calls: readonly { readonly call: ToolCall; readonly result: Result | undefined }[];
  readonly isComplete: boolean;
  readonly interrupted: boolean;
  readonly usage: Usage;
}

export type SavedMessage = { readonly id: string; readonly time: number } & (
  | Reply
  /** `typed` is what a person wrote, if anyone did. `text` adds what OpenCode attached. */
  | { readonly role: "user"; readonly text: string; readonly typed: string | undefined; readonly skills: string[] }
  | { readonly role: "compaction"; readonly summary: string; readonly firstKeptId?: string }
  /** Version 1 asks for a summary in one message, which names what is kept, and gets it in the next. */
  | { readonly role: "other"; readonly firstKeptId?: string }
);

export function textIn(parts: readonly Fields[], type = "text"): string {
  return parts.flatMap((part) => (part.type === type ? stringOf(part.text) : [])).join("\n");
}

/** Takes version 1's `{info, parts}` or version 2's `{type, …}`. What is neither has the role `other`. */
export function readMessage(message: unknown): SavedMessage {
  const fields = fieldsOf(message);
  return isRecord(fields.info) ? readVersion1(fields.info, listOf(fields.parts)) : readVersion2(fields);
}

export function idOf(message: unknown): string {
  const { id, info } = fieldsOf(message);
  return stringOf(fieldsOf(info).id ?? id);
}

function identityOf({ id, time }: Fields): { id: string; time: number } {
  return { id: stringOf(id), time: numberOf(fieldsOf(time).created) };
}

const isSigned = ({ metadata, native }: Fields): boolean =>
  "anthropic" in fieldsOf(metadata) || "signature" in fieldsOf(native);

function replyOf(info: Fields, parts: readonly Fields[], model: unknown, calls: Reply["calls"]): Reply {
  const tokens = fieldsOf(info.tokens);
  const cache = fieldsOf(tokens.cache);
  const thoughts = parts.filter(({ type }) => type === "reasoning");
  const isComplete = fieldsOf(info.time).completed !== undefined || info.error !== undefined;
  return {
    role: "assistant",
    text: textIn(parts),
    reasoning: textIn(parts, "reasoning"),
    isBound: thoughts.length > 0 && modelBindsThinking(stringOf(model), thoughts.some(isSigned)),
    calls,
    isComplete,
    interrupted: !isComplete || info.error !== undefined,
    usage: {
      promptTokens: numberOf(tokens.input) + numberOf(cache.read) + numberOf(cache.write),
      cacheReadTokens: numberOf(cache.read),
      outputTokens: numberOf(tokens.output) + numberOf(tokens.reasoning),
    },
  };
}

function readVersion1(info: Fields, parts: readonly Fields[]): SavedMessage {
  const identity = identityOf(info);
  if (info.role === "assistant" && info.summary === true) {
    const isDone = info.finish !== undefined && info.error === undefined;
    return isDone ? { ...identity, role: "compaction", summary: textIn(parts) } : { ...identity, role: "other" };
  }
  if (info.role === "assistant") {
    const calls = parts.filter(({ type }) => type === "tool").map(callOfVersion1);
    return { ...identity, ...replyOf(info, parts, info.modelID, calls) };
  }
  // The model is not sent an ignored part.
  const sent = parts.filter(({ type, ignored }) => type === "file" || (type === "text" && !ignored));
  if (info.role !== "user" || sent.length === 0) {
    const firstKeptId = stringOf(parts.find(({ type }) => type === "compaction")?.tail_start_id) || undefined;
    return { ...identity, role: "other", firstKeptId };
  }
  const typed = textIn(sent.filter(({ synthetic }) => !synthetic)) || undefined;
  return { ...identity, role: "user", text: textIn(sent), typed, skills: [] };
}

function callOfVersion1(part: Fields): Reply["calls"][number] {
  const { status, input, output, error, metadata, attachments } = fieldsOf(part.state);
  const call = { id: stringOf(part.callID), tool: stringOf(part.tool), input: fieldsOf(input) };
  if (status !== "completed" && status !== "error") return { call, result: undefined };
  const isError = status === "error";
  const isAllText = listOf(attachments).length === 0;
  return {
    call,
    result: { text: stringOf(isError ? error : output), isError, isAllText, metadata: fieldsOf(metadata) },
  };
}

function readVersion2(message: Fields): SavedMessage {
  const identity = identityOf(message);
  const text = stringOf(message.text);
  switch (message.type) {
    case "user":
      return {
        ...identity,
        role: "user",
        text,
        typed: text,
        skills: listOf(message.skills).map(({ id }) => stringOf(id)),
      };
    case "synthetic":
      return { ...identity, role: "user", text, typed: undefined, skills: [] };
    case "assistant": {
      const parts = listOf(message.content);
      const calls = parts.filter(({ type }) => type === "tool").map(callOfVersion2);
      return { ...identity, ...replyOf(message, parts, fieldsOf(message.model).id, calls) };
    }
    default:
      return message.type === "compaction" && message.status === "completed"
        ? { ...identity, role: "compaction", summary: stringOf(message.summary) }
        : { ...identity, role: "other" };
  }
}

function callOfVersion2(part: Fields): Reply["calls"][number] {
  const state = fieldsOf(part.state);
  const call = { id: stringOf(part.id), tool: stringOf(part.name), input: fieldsOf(state.input) };
  const hasEnded = state.status === "completed" || state.status === "error";
  return { call, result: hasEnded ? resultOf(state, state.error) : undefined };
}

/** From a list of parts: version 2's results, and those of MCP tools in version 1. */
export function resultOf({ content, metadata }: Fields, error?: unknown): Result {
  const parts = typeof content === "string" ? [{ type: "text", text: content }] : listOf(content);
  const isError = error !== undefined;
  const text = [isError ? stringOf(Object(error).message) : "", textIn(parts)].filter(Boolean).join("\n");
  return { text, isError, isAllText: parts.every(({ type }) => type === "text"), metadata: fieldsOf(metadata) };
}
