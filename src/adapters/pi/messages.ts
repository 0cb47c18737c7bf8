// The parts of a senpi, pi or omp message that we read. By hand, since schemas took a sixth of our time at every turn.

import type { Outcome, ToolCall } from "../../evidence/call.ts";
import { isRecord } from "../../lib/files/parse.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import { invokedCall } from "./vocabulary.ts";

/** The fields that identify a message in every host, before and after a resume, and what it says. */
export interface Message {
  readonly role: string;
  readonly timestamp?: number;
  readonly toolCallId?: string;
  readonly content?: unknown;
  /** Of a reply. */
  readonly api?: string;
  readonly model?: string;
}

/** What providers charge for an image of ordinary size, whatever its bytes. */
const IMAGE_TOKENS = 1200;

type Fields = Readonly<Record<string, unknown>>;

/** Where `decisions.exactStatus` puts what it learns: in a result's details, or beside them for a script's call. */
export const EXIT_CODES_KEY = "jevExitCodes";

export interface Result {
  readonly toolCallId: string;
  readonly content: string;
  /** Flagged in the result or in its details. */
  readonly isError: boolean;
  /** A shell command that the host has left running. */
  readonly background: boolean;
  readonly jobId: string | undefined;
  readonly exitCodes?: Outcome["exitCodes"];
}

export interface AssistantMessage {
  readonly role: "assistant";
  readonly text: string;
  readonly calls: readonly ToolCall[];
  readonly interrupted: boolean;
}

type SessionMessage =
  | AssistantMessage
  | (Result & { readonly role: "toolResult" })
  | { readonly role: "user"; readonly content: string }
  | { readonly role: "custom"; readonly customType: string; readonly content: string };

/** Some providers reuse call ids from turn to turn, so the time is part of the name. */
export function anchorOf({ role, timestamp, toolCallId }: Message): string {
  return `${role}:${timestamp}:${toolCallId ?? ""}`;
}

export function sinceLastReply(messages: readonly Message[]): Message[] {
  return messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
}

export function userText({ role, content }: Message): string | undefined {
  return role === "user" ? textOf(content) : undefined;
}

export function isAllText({ content }: Message): boolean {
  return !Array.isArray(content) || content.every((part) => part?.type === "text");
}

/** For a message's `content`: a text, or a list of parts. */
export function contentTokens(content: unknown): number {
  if (!Array.isArray(content)) return estimateTokens(stringOf(content) ?? "");
  return content.map(fieldsOf).reduce((total, { type, text, thinking, arguments: input }) => {
    return (
      total +
      (type === "image" ? IMAGE_TOKENS : estimateTokens(String(text ?? thinking ?? JSON.stringify(input) ?? "")))
    );
  }, 0);
}

/** Undefined for a role that we have no use for, and for anything that is no message. */
export function parseMessage(message: unknown): SessionMessage | undefined {
  if (!isRecord(message)) return undefined;
  const { role, content, customType, stopReason, toolCallId } = message;
  switch (role) {
    case "user":
      return { role, content: textOf(content) };
    case "assistant": {
      if (typeof content !== "string" && !Array.isArray(content)) return undefined;
      const interrupted = stopReason === "aborted" || stopReason === "error";
      return { role, text: textOf(content), calls: callsIn(content), interrupted };
    }
    case "toolResult":
      return typeof toolCallId === "string" ? { role, ...parseResult(message) } : undefined;
    // Sessions before format 3 call it `hookMessage`.
    case "hookMessage":
    case "custom":
      return typeof customType === "string" ? { role: "custom", customType, content: textOf(content) } : undefined;
    default:
      return undefined;
  }
}

/** A tool's result, from its message or its event. A field of the wrong type counts as absent. */
export function parseResult(result: unknown): Result {
  const { toolCallId, content, isError, details } = fieldsOf(result);
  const { isError: detailsFlagError, background, bash_id: senpiJob, async } = fieldsOf(details);
  // omp moves a command to the background after a minute, or when the user types.
  const { state, jobId } = fieldsOf(async);
  const ompJob = state === "running" ? stringOf(jobId) : undefined;
  return {
    toolCallId: stringOf(toolCallId) ?? "",
    content: textOf(content),
    isError: isError === true || detailsFlagError === true,
    background: background === true || ompJob !== undefined,
    jobId: ompJob ?? stringOf(senpiJob),
    exitCodes: exitCodesOf(fieldsOf(details)[EXIT_CODES_KEY] ?? fieldsOf(result)[EXIT_CODES_KEY]),
  };
}

export function callsIn(content: unknown): ToolCall[] {
  return partsOf(content, "toolCall").flatMap(({ id, name, arguments: input }) =>
    typeof id === "string" && typeof name === "string" ? invokedCall({ id, tool: name, input: fieldsOf(input) }) : [],
  );
}

function exitCodesOf(value: unknown): Outcome["exitCodes"] {
  return isRecord(value) && Object.values(value).every(Number.isInteger) ? (value as Outcome["exitCodes"]) : undefined;
}

export function textOf(content: unknown): string {
  if (typeof content === "string") return content;
  return partsOf(content, "text")
    .flatMap(({ text }) => stringOf(text) ?? [])
    .join("\n");
}

function partsOf(content: unknown, type: string): Fields[] {
  return Array.isArray(content) ? content.filter((part) => isRecord(part) && part.type === type) : [];
}

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

function stringOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}
