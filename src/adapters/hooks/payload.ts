import { isAbsolute, resolve } from "node:path";
import * as z from "zod";
import type { ToolCall } from "../../evidence/call.ts";
import { type AgentPlace, describeTool } from "../../evidence/vocabulary.ts";
import { isRecord, parseJson } from "../../lib/files/parse.ts";

/** A result can hold a whole file or an image. A model's own input is far smaller. */
export const MAX_PAYLOAD_BYTES = 64 * 1024 * 1024;

/** Claude Code sends an MCP tool "" for a field that the event lacks, and Codex sends null. */
const text = z
  .string()
  .transform((value) => value || undefined)
  .optional()
  .catch(undefined);

/** Claude Code sends an MCP tool each object as JSON. */
export const decoded = (value: unknown): unknown => (typeof value === "string" ? (parseJson(value) ?? value) : value);

const callSchema = z.object({
  tool_name: text,
  tool_use_id: text,
  tool_input: z.unknown().transform(decoded).optional(),
  tool_response: z.unknown().optional(),
});

const payloadSchema = callSchema.extend({
  hook_event_name: z.enum([
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "PostToolBatch",
    "Stop",
  ]),
  session_id: z.string().min(1),
  transcript_path: text,
  cwd: text,
  agent_id: text,
  prompt_id: text,
  turn_id: text,
  prompt: text,
  error: text,
  last_assistant_message: text,
  tool_calls: z.preprocess(decoded, z.array(callSchema)).optional().catch(undefined),
});

export type Payload = z.output<typeof payloadSchema>;
export type EventName = Payload["hook_event_name"];

/** Undefined for an event that we don't know, such as one from another editor that loads the same hooks. */
export function readPayload(given: unknown): Payload | undefined {
  return payloadSchema.safeParse(given).data;
}

/** The session's paths start from the project, so a call that runs elsewhere is made to say where. */
export function callIn(named: z.output<typeof callSchema> & { cwd?: string }, place: AgentPlace): ToolCall {
  const { tool_use_id: id = "", tool_name: tool = "", tool_input: given, cwd = place.cwd } = named;
  const { kind, paths = [] } = describeTool(place.vocabulary, tool);
  const input: Record<string, unknown> = isRecord(given) ? { ...given } : {};
  if (kind === "shell") delete input.workdir;
  if (cwd === place.cwd) return { id, tool, input };
  if (kind === "shell") input.workdir = cwd;
  if (kind === "search") input.path ??= cwd;
  for (const field of kind === "other" ? [] : paths) {
    const path = input[field];
    if (typeof path === "string" && !isAbsolute(path) && !path.startsWith("~")) input[field] = resolve(cwd, path);
  }
  return { id, tool, input };
}
