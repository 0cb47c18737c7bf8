// The parts of a senpi, pi or omp message that we read. By hand, since schemas took a sixth of our time at every turn.

import type { Outcome, ToolCall } from "../../evidence/call.ts";
import { isRecord } from "../../lib/files/parse.ts";
import { invokedCall } from "./vocabulary.ts";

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

function textOf(content: unknown): string {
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
