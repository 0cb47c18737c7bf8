// OpenAI's Responses API, which Codex speaks.
import type { ModelRequest } from "./requests.ts";
import type { FullReply } from "./scripted-model.ts";

export interface ResponsesRequest {
  model: string;
  instructions?: string;
  tools?: { name?: string; type: string }[];
  input: { type?: string; [field: string]: unknown }[];
}

/** The request as chat completions would carry it, so that one set of readers serves both. */
export function responsesAsChat({ model, instructions = "", tools, input }: ResponsesRequest): ModelRequest {
  const messages = input.map(({ type = "message", role, content, name, call_id: id, output, ...rest }) => {
    if (type === "message") return { role, content };
    if (type.endsWith("_call_output")) return { role: "tool", tool_call_id: id, content: output };
    if (!type.endsWith("_call")) return { role: "developer", content: JSON.stringify({ type, ...rest }) };
    return { role: "assistant", tool_calls: [{ id, function: { name, arguments: rest.arguments ?? rest.input } }] };
  });
  return {
    model,
    messages: [{ role: "system", content: instructions }, ...messages],
    // For the newest models, Codex lists them in an item of the input.
    tools: (tools?.length ? tools : (input.find((item) => item.tools)?.tools as typeof tools))?.map((tool) => ({
      function: { name: tool.type, ...tool },
    })),
  } as ModelRequest;
}

/** A call whose input is `{ freeform: TEXT }` goes to a tool that takes text. `NAMESPACE.NAME` names a tool in a group. */
export function responseEvents(
  { text, calls = [], usage = { input: 100, output: 10 } }: FullReply,
  id: string,
): string {
  const said = text ? [{ type: "message", role: "assistant", id, content: [{ type: "output_text", text }] }] : [];
  const called = calls.map(({ tool, input }, index) => {
    const [name, namespace] = tool.split(".").reverse();
    const call = { call_id: `${id}_${index}`, name, namespace };
    if (name === "tool_search") return { type: "tool_search_call", ...call, execution: "client", arguments: input };
    if ("freeform" in input) return { type: "custom_tool_call", ...call, input: input.freeform };
    return { type: "function_call", ...call, arguments: JSON.stringify(input) };
  });
  const tokens = { input_tokens: usage.input, output_tokens: usage.output, total_tokens: usage.input + usage.output };
  const events = [
    { type: "response.created", response: { id } },
    ...[...said, ...called].map((item) => ({ type: "response.output_item.done", item })),
    { type: "response.completed", response: { id, usage: tokens } },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
