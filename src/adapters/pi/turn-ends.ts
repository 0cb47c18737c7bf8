import type { Handler, Host, HostContext } from "./api.ts";
import { isSenpi } from "./environment.ts";
import { callsIn, type Message } from "./messages.ts";

/**
 * Subscribes to the end of each turn. For a `turn_end` handler pi copies its whole session three times a turn, which
 * costs more than all of our own work. It awaits every event in order, so there the turn's messages tell the same.
 */
export function onTurnEnd(host: Host, handle: Handler<"turn_end">): void {
  const unsubscribe = host.on("turn_end", handle);
  // Only pi hands one back. senpi holds its next request for no other event.
  if (typeof unsubscribe !== "function" || isSenpi(host)) return;
  unsubscribe();

  let open: { readonly message: Message; readonly toolResults: Message[] } | undefined;
  const end = (_event: unknown, context: HostContext): unknown => {
    const turn = open;
    open = undefined;
    return turn && handle(turn, context);
  };
  host.on("message_end", (event, context) => {
    const { message } = event;
    if (message.role === "assistant") open = { message, toolResults: [] };
    if (message.role !== "toolResult" || open === undefined) return undefined;
    // By `turn_start`, the tools of the next request are fixed.
    return open.toolResults.push(message) === callsIn(open.message.content).length ? end(event, context) : undefined;
  });
  // A reply, or a turn that was cut short. Not sooner: pi saves a message after `message_end`, and a card must follow it.
  host.on("turn_start", end);
  host.on("agent_end", end);
}
