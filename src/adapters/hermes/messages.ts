// Hermes's messages, as its database and its exports hold them.
import * as z from "zod";
import type { Outcome, ToolCall } from "../../evidence/call.ts";
import { buildRequest, type Request } from "../../evidence/request.ts";
import { isRecord, parseJson } from "../../lib/files/parse.ts";
import type { HistoryItem } from "../../transcript/history.ts";
import { outcomeOf } from "./outcome.ts";

const contentSchema = z
  .union([
    z.string(),
    z.array(z.object({ text: z.string().catch("") })).transform((parts) => parts.map(({ text }) => text).join("\n")),
  ])
  .catch("");

const callSchema = z.object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.string() }) });

const messageSchema = z.object({
  role: z.string(),
  content: contentSchema,
  tool_calls: z.array(callSchema).catch([]),
  tool_call_id: z.string().catch(""),
  /** In seconds. */
  timestamp: z.number().optional().catch(undefined),
});

const INVOKED_SKILL = /^\[IMPORTANT: The user has invoked the "([^"]+)"/;
const WORDS_BESIDE_SKILL =
  /(?:alongside the skill invocation|\nUser instruction): (.*?)(?:\n\n\[(?:Runtime|Loaded)|$)/s;
const JOB_NOTICE = /^\[IMPORTANT: Background process (\S+) [^\n]*\(exit code (-?\d+)[^\n]*\n.*?\nOutput:\n(.*)\]$/s;
const FROM_HERMES = /^\[(?:IMPORTANT: |System: |ASYNC DELEGATION |CONTEXT COMPACTION|jev\] )/;

export interface PromptFacts {
  readonly text: string;
  readonly request: Request | undefined;
  /** The background job whose end it announces. */
  readonly job?: Outcome;
}

/** Hermes also sends its own notices as the user's messages. */
export function promptOf(content: unknown): PromptFacts {
  const text = contentSchema.parse(content);
  const [, skill] = INVOKED_SKILL.exec(text) ?? [];
  if (skill) return { text, request: buildRequest(WORDS_BESIDE_SKILL.exec(text)?.[1] ?? "", [skill]) };
  const [, jobId, code, output = ""] = JOB_NOTICE.exec(text) ?? [];
  if (jobId === undefined) return { text, request: FROM_HERMES.test(text) ? undefined : buildRequest(text) };
  const exitCode = Number(code);
  return { text, request: undefined, job: { status: exitCode === 0 ? "ok" : "failed", exitCode, text: output, jobId } };
}

function callIn({ id, function: { name, arguments: given } }: z.infer<typeof callSchema>): ToolCall {
  const input = parseJson(given);
  return { id, tool: name, input: isRecord(input) ? input : {} };
}

/** A message that we cannot read is passed over. */
export function* historyOf(messages: Iterable<unknown>): Generator<HistoryItem> {
  let calls: ToolCall[] = [];
  for (const raw of messages) {
    const message = messageSchema.safeParse(raw).data;
    if (message === undefined) continue;
    const { role, content: text, timestamp } = message;
    const time = timestamp && timestamp * 1000;
    if (role === "user") {
      const { request, job } = promptOf(text);
      if (job) yield { kind: "notice", event: { type: "job-ended", outcome: job }, time };
      yield { kind: "prompt", text, request, time };
    } else if (role === "assistant") {
      calls = message.tool_calls.map(callIn);
      yield { kind: "reply", text, calls, interrupted: false, time };
    } else if (role === "tool") {
      const call = calls.find(({ id }) => id === message.tool_call_id);
      if (call) yield { kind: "result", call, outcome: outcomeOf(call, text), text, isAllText: true, time };
    }
  }
}

/** Leaves out a last turn that is still under way, or the reply that is about to be judged: each would count twice. */
export function withoutCurrent(items: readonly HistoryItem[], isAtReply: boolean): readonly HistoryItem[] {
  const at = items.findLastIndex(({ kind }) => kind !== "result");
  const last = items[at];
  if (last?.kind !== "reply") return items;
  const isCurrent = last.calls.length === 0 ? isAtReply : items.length - at - 1 < last.calls.length;
  return isCurrent ? items.slice(0, at) : items;
}
