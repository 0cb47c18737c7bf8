import { undefinedIfAbsent } from "../../lib/files/read.ts";
import type { HistoryItem } from "../../transcript/history.ts";
import type { Dialect } from "./dialect.ts";
import type { Payload } from "./payload.ts";

/** The harness's transcript, without the turn or the reply that this event is about, which would count twice. */
export async function savedSoFar(dialect: Dialect, payload: Payload): Promise<HistoryItem[]> {
  const items: HistoryItem[] = [];
  try {
    for await (const item of payload.transcript_path ? dialect.readHistory(payload.transcript_path) : [])
      items.push(item);
  } catch (error) {
    // At a session's first prompt there is no file yet.
    undefinedIfAbsent(error);
  }
  const last = items.findLastIndex(({ kind }) => kind === "reply" || kind === "prompt");
  const reply = items[last];
  if (reply?.kind !== "reply" || payload.hook_event_name === "UserPromptSubmit") return items;
  if (payload.hook_event_name === "Stop") return reply.calls.length === 0 ? items.slice(0, last) : items;
  const current = [payload, ...(payload.tool_calls ?? [])].map(({ tool_use_id }) => tool_use_id);
  const ended = items.slice(last).flatMap((item) => (item.kind === "result" ? item.call.id : []));
  const isOpen = reply.calls.some(({ id }) => current.includes(id) || !ended.includes(id));
  return isOpen ? items.slice(0, last) : items;
}
