import * as z from "zod";
import type { ToolCall } from "../../../evidence/call.ts";
import { buildRequest, type Request } from "../../../evidence/request.ts";
import { isRecord, parseJson } from "../../../lib/files/parse.ts";
import type { HistoryItem, ReplyItem } from "../../../transcript/history.ts";
import { outcomeOf } from "../outcome.ts";

/** The database holds a list of parts as JSON, after this. */
const PARTS_PREFIX = "\0json:";
const SUMMARY = /^\[CONTEXT (?:COMPACTION|SUMMARY)/;
const NOT_FROM_THE_USER = /^\[(?:System\b|SYSTEM\b|IMPORTANT:|ASYNC DELEGATION|Your active task list|jev\] )/;
const INVOKED_SKILL = /^\[(?:IMPORTANT|SYSTEM): The user has invoked the "([^"]+)" skill/;
const SKILL_INSTRUCTION = /alongside the skill invocation: (.*)/s;
/** Hermes stamps the messages that it writes together a microsecond apart. */
const WRITTEN_TOGETHER_SECONDS = 1e-5;

const decoded = (value: unknown): unknown => (typeof value === "string" ? parseJson(value) : value);
const callSchema = z
  .object({ id: z.string(), function: z.object({ name: z.string(), arguments: z.preprocess(decoded, z.unknown()) }) })
  .transform(
    ({ id, function: { name, arguments: input } }): ToolCall => ({
      id,
      tool: name,
      input: isRecord(input) ? input : {},
    }),
  );
const partsSchema = z
  .array(z.object({ text: z.string().optional() }))
  .transform((parts) => parts.flatMap(({ text }) => text ?? []).join("\n"));

/** A row of the database, or a message of an export. */
const messageSchema = z.object({
  role: z.string(),
  content: z
    .preprocess(
      (content) =>
        typeof content === "string" && content.startsWith(PARTS_PREFIX)
          ? parseJson(content.slice(PARTS_PREFIX.length))
          : content,
      z.union([z.string(), partsSchema]),
    )
    .catch(""),
  tool_calls: z.preprocess(decoded, z.array(callSchema)).catch([]),
  tool_call_id: z.string().catch(""),
  timestamp: z.number().optional().catch(undefined),
  active: z.number().catch(1),
  compacted: z.number().catch(0),
});
type Message = z.infer<typeof messageSchema>;

function requestIn(text: string): Request | undefined {
  const skill = INVOKED_SKILL.exec(text)?.[1];
  if (skill !== undefined) return buildRequest(SKILL_INSTRUCTION.exec(text)?.[1] ?? "", [skill]);
  return NOT_FROM_THE_USER.test(text) ? undefined : buildRequest(text);
}

/** A compaction writes the messages that it keeps again, all at once, with their first times or with new ones. */
function withoutCopies(messages: readonly Message[]): readonly Message[] {
  if (!messages.some(({ compacted }) => compacted)) return messages;
  const firstTimes = new Set<string>();
  return messages.filter(({ role, content, timestamp = Number.NaN }, index) => {
    const key = `${role} ${timestamp}`;
    const isRepeated = firstTimes.has(key);
    firstTimes.add(key);
    const isInBatch = [messages[index - 1], messages[index + 1]].some(
      (other) => Math.abs((other?.timestamp ?? Number.NaN) - timestamp) < WRITTEN_TOGETHER_SECONDS,
    );
    return SUMMARY.test(content) || !(isRepeated || isInBatch);
  });
}

/** Hermes counts tokens for a whole session, so `usage` goes with its first reply. */
export function historyOf(saved: readonly unknown[], usage: ReplyItem["usage"]): HistoryItem[] {
  // A message that is neither active nor compacted was taken back by the user.
  const messages = saved
    .flatMap((each) => messageSchema.safeParse(each).data ?? [])
    .filter(({ active, compacted }) => active || compacted);
  const items: HistoryItem[] = [];
  let calls: readonly ToolCall[] | undefined;
  for (const { role, content: text, tool_calls: made, tool_call_id: callId, timestamp } of withoutCopies(messages)) {
    const time = timestamp && timestamp * 1000;
    const call = calls?.find(({ id }) => id === callId);
    if (role === "tool") {
      if (call) items.push({ kind: "result", call, outcome: outcomeOf(call, text), text, isAllText: true, time });
    } else if (SUMMARY.test(text) && made.length === 0) {
      items.push({ kind: "compaction", summary: text, firstKeptId: undefined, time });
    } else if (role === "user") {
      items.push({ kind: "prompt", text, request: requestIn(text), time });
    } else if (role === "assistant") {
      items.push({ kind: "reply", text, calls: made, interrupted: false, time, usage: calls ? undefined : usage });
      calls = made;
    }
  }
  return items;
}
