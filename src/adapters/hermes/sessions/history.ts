import * as z from "zod";
import { parseJson } from "../../../lib/files/parse.ts";
import type { HistoryItem, ReplyItem } from "../../../transcript/history.ts";
import { historyOf } from "../messages.ts";

/** The database holds a list of parts as JSON, after this. */
const PARTS_PREFIX = "\0json:";
const SUMMARY = /^\[CONTEXT (?:COMPACTION|SUMMARY)/;
/** Hermes stamps the messages that it writes together a microsecond apart. */
const WRITTEN_TOGETHER_SECONDS = 1e-5;

/** A row of the database, or a message of an export. */
const rowSchema = z.object({
  role: z.string(),
  content: z
    .unknown()
    .optional()
    .transform((content) =>
      typeof content === "string" && content.startsWith(PARTS_PREFIX)
        ? parseJson(content.slice(PARTS_PREFIX.length))
        : content,
    ),
  tool_calls: z
    .unknown()
    .optional()
    .transform((calls) => (typeof calls === "string" ? parseJson(calls) : calls)),
  tool_call_id: z.unknown().optional(),
  timestamp: z.number().optional().catch(undefined),
  active: z.number().catch(1),
  compacted: z.number().catch(0),
});
type Message = z.infer<typeof rowSchema>;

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
    return (typeof content === "string" && SUMMARY.test(content)) || !(isRepeated || isInBatch);
  });
}

/** Hermes counts tokens for a whole session, so `usage` goes with its first reply. */
export function savedHistory(rows: readonly unknown[], usage: ReplyItem["usage"]): HistoryItem[] {
  // A message that is neither active nor compacted was taken back by the user.
  const messages = rows
    .flatMap((row) => rowSchema.safeParse(row).data ?? [])
    .filter(({ active, compacted }) => active || compacted);
  const items = [...historyOf(withoutCopies(messages))];
  const firstReply = items.find(({ kind }) => kind === "reply");
  return items.map((item): HistoryItem => {
    const isSummary =
      (item.kind === "prompt" || (item.kind === "reply" && item.calls.length === 0)) && SUMMARY.test(item.text);
    if (isSummary) return { kind: "compaction", summary: item.text, firstKeptId: undefined, time: item.time };
    return item.kind === "reply" && item === firstReply ? { ...item, usage } : item;
  });
}
