import { EventEmitter, once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type ModelRequest, textOf } from "./requests.ts";
import { type ResponsesRequest, responseEvents, responsesAsChat } from "./responses.ts";
import { asChatRequest, checkThinking, type MessagesRequest, messageEvents } from "./signed-thinking.ts";

export interface ToolCall {
  tool: string;
  input: Record<string, unknown>;
}

export interface FullReply {
  text?: string;
  calls?: ToolCall[];
  /** In tokens; `input` includes `cached`. */
  usage?: { input: number; output: number; cached?: number };
  delayMs?: number;
  /** Answers 400 with this message. */
  error?: string;
  /** Holds the reply until this settles, so that a test can steer or abort in mid-request. */
  until?: Promise<unknown>;
}

/** One turn of the model: text, a tool call, several parallel calls, or the long form. */
export type Reply = string | ToolCall | ToolCall[] | FullReply;

export const call = (tool: string, input: ToolCall["input"]): ToolCall => ({ tool, input });
export const bash = (command: string): ToolCall => call("bash", { command });

const SIDE_REPLY = "A scripted summary.";
const OUT_OF_SCRIPT_REPLY = "The script has no more replies.";

/** A model that plays replies in order and records what it was sent. */
export class Script {
  /** The agent's turns, in order. An unexpected extra turn shows up here. */
  readonly requests: ModelRequest[] = [];
  /** Requests for summaries and titles. They get a fixed answer and leave the script alone. */
  readonly sideRequests: ModelRequest[] = [];
  /** Answers side requests in place of the fixed text. */
  answerSide: ((request: ModelRequest) => string | Promise<string>) | undefined;
  readonly #replies: Reply[] = [];
  readonly #turns = new EventEmitter();

  script(...replies: Reply[]): void {
    this.#replies.push(...replies);
  }

  /** Resolves once `count` turns have been requested in all. */
  async received(count: number): Promise<void> {
    while (this.requests.length < count) await once(this.#turns, "turn");
  }

  /** `id` names the turn, as in call_3. */
  async reply(request: ModelRequest): Promise<FullReply & { id: string }> {
    const turn = this.requests.push(request);
    const reply = longForm(this.#replies.shift() ?? OUT_OF_SCRIPT_REPLY);
    this.#turns.emit("turn");
    await reply.until;
    if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
    return { ...reply, id: `call_${turn}` };
  }

  async sideReply(request: ModelRequest): Promise<string> {
    this.sideRequests.push(request);
    return (await this.answerSide?.(request)) ?? SIDE_REPLY;
  }
}

/** A script on loopback. It speaks OpenAI's chat completions and Responses, and Anthropic's Messages with signed thinking. */
export class ScriptedModel extends Script {
  /** Why requests were refused for their thinking blocks. Those are in neither list, and leave the script alone. */
  readonly refusals: string[] = [];
  readonly #server = createServer((request, response) => {
    json(request)
      .then((body) => {
        if (request.url?.includes("/messages")) return this.#answerSigned(body as MessagesRequest, response);
        if (request.url?.includes("/responses"))
          return this.#answer(responsesAsChat(body as ResponsesRequest), response, responseEvents);
        return this.#answer(body as ModelRequest, response, chatEvents);
      })
      .catch(() => response.destroy());
  });

  /** Resolves to the base URL. */
  async listen(): Promise<string> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}/v1`;
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #answerSigned(body: MessagesRequest, response: ServerResponse): Promise<void> {
    const checked = checkThinking(body);
    if ("signature" in checked) {
      return this.#answer(asChatRequest(body), response, (reply, id) =>
        messageEvents(body, reply, id, checked.signature),
      );
    }
    this.refusals.push(checked.error);
    refuse(response, checked.error);
  }

  async #answer(request: ModelRequest, response: ServerResponse, eventsOf: typeof chatEvents): Promise<void> {
    if (isSideRequest(request)) return stream(response, eventsOf({ text: await this.sideReply(request) }, "side"));
    const reply = await this.reply(request);
    if (reply.error) refuse(response, reply.error);
    else stream(response, eventsOf(reply, reply.id));
  }
}

/** pi sends no tools with these. senpi's summary requests keep the tools and end with a marked instruction. */
function isSideRequest(request: ModelRequest): boolean {
  const last = request.messages.findLast(({ role }) => role !== "system" && role !== "developer");
  return !request.tools?.length || /\[INTERNAL [A-Z -]+ INSTRUCTION/.test(last ? textOf(last) : "");
}

export function longForm(reply: Reply): FullReply {
  if (typeof reply === "string") return { text: reply };
  if (Array.isArray(reply)) return { calls: reply };
  return "tool" in reply ? { calls: [reply] } : reply;
}

function stream(response: ServerResponse, events: string): void {
  response.writeHead(200, { "content-type": "text/event-stream" }).end(events);
}

function refuse(response: ServerResponse, message: string): void {
  const body = { type: "error", error: { type: "invalid_request_error", message } };
  response.writeHead(400, { "content-type": "application/json" }).end(JSON.stringify(body));
}

function chatEvents(reply: FullReply, id: string): string {
  const { text, calls, usage = { input: 100, output: 10 } } = reply;
  const toolCalls = calls?.map(({ tool, input }, index) => ({
    index,
    id: `${id}_${index}`,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(input) },
  }));
  const chunks = [
    { choices: [{ index: 0, delta: { role: "assistant", content: text, tool_calls: toolCalls } }] },
    {
      choices: [{ index: 0, delta: {}, finish_reason: calls?.length ? "tool_calls" : "stop" }],
      usage: {
        prompt_tokens: usage.input,
        completion_tokens: usage.output,
        total_tokens: usage.input + usage.output,
        prompt_tokens_details: { cached_tokens: usage.cached ?? 0 },
      },
    },
  ];
  const events = [...chunks.map((chunk) => JSON.stringify({ id, ...chunk })), "[DONE]"];
  return events.map((event) => `data: ${event}\n\n`).join("");
}
