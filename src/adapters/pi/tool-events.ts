import type { Outcome, ToolCall } from "../../evidence/call.ts";
import type { HostEvents, ToolOutput } from "./api.ts";
import { parseResult } from "./messages.ts";
import { outcomeOf } from "./outcome.ts";
import { invokedCall } from "./vocabulary.ts";

export function callIn({ toolCallId, toolName, input }: HostEvents["tool_call"]): ToolCall {
  return invokedCall({ id: toolCallId, tool: toolName, input });
}

/** The result's text, and whether the call failed, as a saved session would give them. */
export function outcomeIn(event: HostEvents["tool_result"]): Outcome {
  return outcomeOf(callIn(event), parseResult(event));
}

/** Empty `details` replace the host's, which can hold a copy of the text that was there. */
export function textOutput(text: string): ToolOutput {
  return { content: [{ type: "text", text }], details: {} };
}
