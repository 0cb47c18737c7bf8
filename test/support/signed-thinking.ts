import { createHash } from "node:crypto";
import { type ModelRequest, withoutCacheMarkers } from "./requests.ts";
import type { FullReply } from "./scripted-model.ts";

interface Block {
  type: string;
  [field: string]: unknown;
}

/** The body of an Anthropic Messages request. */
export interface MessagesRequest {
  model: string;
  system?: Block[];
  tools?: { name: string }[];
  thinking?: { type: string; block_binding?: { prefix_mismatch_behavior: string } };
  messages: { role: string; content: Block[] }[];
}

const ofType = (blocks: Block[], wanted: string): Block[] => blocks.filter(({ type }) => type === wanted);

/**
 * Checks a request as Anthropic does. A thinking block's signature binds the system prompt, the tools and every block
 * before it. A tool loop that is still open must have begun with thinking, unless the server itself dropped that.
 * Gives the reason for a 400, or the signature for the reply's thinking.
 */
export function checkThinking(body: MessagesRequest): { error: string } | { signature: string } {
  const { tools, thinking, messages } = withoutCacheMarkers(body);
  const drops = thinking?.block_binding?.prefix_mismatch_behavior === "drop_block";
  const prefix = createHash("sha256").update(JSON.stringify([promptOf(body), tools]));
  for (const [at, { role, content }] of messages.entries()) {
    for (const [index, block] of content.entries()) {
      const isStale = block.type === "thinking" && block.signature !== prefix.copy().digest("base64");
      if (!isStale) prefix.update(JSON.stringify([role, block]));
      else if (!drops) {
        const fault = "Invalid `signature` in `thinking` block. The block is bound to a different conversation.";
        return { error: `messages.${at}.content.${index}: ${fault}` };
      }
    }
  }
  const asked = messages.findLastIndex(({ role, content }) => role === "user" && ofType(content, "text").length > 0);
  const opener = messages.slice(asked + 1).find(({ role }) => role === "assistant");
  if (thinks(body) && opener && opener.content[0]?.type !== "thinking") {
    return { error: "When `thinking` is enabled, a final `assistant` message must start with a thinking block." };
  }
  return { signature: prefix.digest("base64") };
}

/** omp opens the system prompt with a line for billing, which differs in every request. */
function promptOf({ system = [] }: MessagesRequest): Block[] {
  return withoutCacheMarkers(system).filter(({ text }) => !String(text).startsWith("x-anthropic-billing-header:"));
}

function thinks({ thinking }: MessagesRequest): boolean {
  return thinking !== undefined && thinking.type !== "disabled";
}

/** The request as chat completions would carry it, so that one set of readers serves both. */
export function asChatRequest(body: MessagesRequest): ModelRequest {
  const { model, tools, messages } = withoutCacheMarkers(body);
  const converted = messages.flatMap(({ role, content }) => {
    if (role !== "assistant") {
      return content.map((block) =>
        block.type === "tool_result"
          ? { role: "tool", tool_call_id: block.tool_use_id, content: block.content }
          : { role, content: [block] },
      );
    }
    const tool_calls = ofType(content, "tool_use").map(({ id, name, input }) => ({
      id,
      function: { name, arguments: JSON.stringify(input) },
    }));
    const thinking = ofType(content, "thinking").map((block) => block.thinking);
    return { role, content: ofType(content, "text"), tool_calls, thinking };
  });
  return {
    model,
    messages: [{ role: "system", content: promptOf(body) }, ...converted],
    tools: tools?.map((tool) => ({ function: tool })),
  } as ModelRequest;
}

/** The reply as server-sent events. If the request allows thinking, the reply thinks its own id. */
export function messageEvents(body: MessagesRequest, reply: FullReply, id: string, signature: string): string {
  const { text, calls = [], usage: { input, output, cached = 0 } = { input: 100, output: 10 } } = reply;
  const blocks: [start: Block, ...deltas: Block[]][] = [];
  if (thinks(body)) {
    blocks.push([
      { type: "thinking", thinking: "", signature: "" },
      { type: "thinking_delta", thinking: id },
      { type: "signature_delta", signature },
    ]);
  }
  if (text)
    blocks.push([
      { type: "text", text: "" },
      { type: "text_delta", text },
    ]);
  for (const [index, call] of calls.entries()) {
    blocks.push([
      { type: "tool_use", id: `${id}_${index}`, name: call.tool, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    ]);
  }
  const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
  const events = [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: body.model, content: [], usage },
    },
    ...blocks.flatMap(([content_block, ...deltas], index) => [
      { type: "content_block_start", index, content_block },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: calls.length > 0 ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}
