import assert from "node:assert/strict";

interface Message {
  role: string;
  content?: string | { type: string; text?: string }[] | null;
  tool_calls?: { id: string; function: { name: string; arguments: string } }[];
  tool_call_id?: string;
  /** The signed thinking blocks of a reply. */
  thinking?: string[];
}

/** The body of a chat-completions request, as the host sent it. */
export interface ModelRequest {
  model: string;
  reasoning_effort?: string;
  messages: Message[];
  tools?: { function: { name: string } }[];
}

const NOTE_PREFIX = "[jev] ";
/** omp puts this before the first user message. */
const DATE_REMINDER = /^<system-reminder>\nToday: .*?<\/system-reminder>\n+/s;

export function textOf({ content }: Message): string {
  return typeof content === "string" ? content : (content ?? []).map((part) => part.text ?? "").join("\n");
}

/** The conversation without its system prompt, one `role: text` string for each message. */
export function transcript(request: ModelRequest | undefined): string[] {
  return conversation(request).map((message) => {
    const calls = (message.tool_calls ?? []).map((call) => `${call.function.name}(${call.function.arguments})`);
    return `${message.role}: ${[textOf(message).replace(DATE_REMINDER, ""), ...calls].filter(Boolean).join(" ")}`;
  });
}

/** The tool results in a request, as texts. */
export function resultsIn(request: ModelRequest | undefined): string[] {
  return conversation(request)
    .filter(({ role }) => role === "tool")
    .map(textOf);
}

export function toolsIn(request: ModelRequest | undefined): string[] {
  assert(request, "The model received no such request.");
  return (request.tools ?? []).map((tool) => tool.function.name);
}

/** Every note of the plugin in a request, including those carried over from earlier ones. */
export function notesIn(request: ModelRequest | undefined): string[] {
  return conversation(request)
    .filter((message) => message.role === "user")
    .map(textOf)
    .filter((text) => text.startsWith(NOTE_PREFIX));
}

/** For each request, the notes that the one before did not have. */
export function newNotes(requests: ModelRequest[]): string[][] {
  const notes = requests.map(notesIn);
  return notes.map((all, index) => all.slice(notes[index - 1]?.length ?? 0));
}

/** The turns, counted from 1, whose signed thinking a request carries. */
export function thinkingIn(request: ModelRequest | undefined): number[] {
  return conversation(request).flatMap(({ thinking = [] }) => thinking.map((id) => Number(id.replace("call_", ""))));
}

/** Fails unless each request repeats the one before and only adds messages, which is what a prompt cache needs. */
export function assertEachExtendsTheLast(requests: ModelRequest[]): void {
  assert(requests.length > 1, `Comparing takes two requests, and the model received ${requests.length}.`);
  requests.map(withoutCacheMarkers).reduce((before, after, index) => {
    assert.deepEqual(
      { index, tools: after.tools, messages: after.messages.slice(0, before.messages.length) },
      { index, tools: before.tools, messages: before.messages },
    );
    return after;
  });
}

function conversation(request: ModelRequest | undefined): Message[] {
  assert(request, "The model received no such request.");
  return request.messages.filter(({ role }) => role !== "system" && role !== "developer");
}

/** Hosts move the marker to the newest message, and turn a string into a text part to carry it. */
export function withoutCacheMarkers<Body>(request: Body): Body {
  return JSON.parse(JSON.stringify(request), (key, value) => {
    if (key === "cache_control") return undefined;
    return key === "content" && typeof value === "string" ? [{ type: "text", text: value }] : value;
  });
}
