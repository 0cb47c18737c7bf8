import type { Surroundings } from "../../lib/surroundings.ts";
import type { Operation } from "../../router/operation.ts";
import { OpenSessions } from "../hooks/open-sessions.ts";
import { HermesBridge } from "./bridge.ts";
import { type Answer, type Message, messageSchema } from "./events.ts";

interface EventOperation extends Operation<Message> {
  run(message: Message): Promise<Answer>;
  close(): Promise<void>;
}

/** Hands each event to its session. If it rejects, the plugin acts as if this process were dead. */
export function eventOperation(around: Omit<Surroundings, "cwd">): EventOperation {
  const sessions = new OpenSessions<HermesBridge>();
  return {
    name: "hermes_event",
    description: "Takes an event from the Hermes plugin.",
    isUnlisted: true,
    input: messageSchema,
    async run(message) {
      const { session_id: id, event, start } = message;
      const bridge = await (start
        ? sessions.get(id, () => HermesBridge.open(message, start, around))
        : sessions.find(id));
      return bridge ? bridge.answer(event) : { needs_start: true };
    },
    close: () => sessions.closeAll(),
  };
}
