import { type Edit, inForce, withholds } from "../../transcript/edits.ts";
import { type MessageFormat, viewOf, withholdingView } from "../../transcript/view.ts";
import { NOTE_MESSAGE } from "./entries.ts";
import { type Message, textOf } from "./messages.ts";

const INSERTED_TYPES = { note: NOTE_MESSAGE, pin: "jev:pin", summary: "jev:summary" } as const;
const ROLES = { user: "prompt", assistant: "reply", toolResult: "result", system: "system" } as const;

export const PI_FORMAT: MessageFormat<Message> = {
  roleOf: ({ role }) => ROLES[role as keyof typeof ROLES] ?? "other",
  textOf: ({ content }) => textOf(content),

  // By a message's time. Spelling out every message's anchor would be most of a render.
  anchorFinder(anchors) {
    const byTime = new Map<number, { role: string; callId: string; anchor: string }[]>();
    for (const anchor of anchors) {
      const [role = "", time = ""] = anchor.split(":", 2);
      const named = byTime.get(Number(time)) ?? [];
      named.push({ role, callId: anchor.slice(role.length + time.length + 2), anchor });
      byTime.set(Number(time), named);
    }
    return ({ role, timestamp, toolCallId }) =>
      byTime.get(Number(timestamp))?.find((one) => one.role === role && one.callId === (toolCallId ?? ""))?.anchor;
  },

  inserted: ({ kind, text }, { timestamp }) => ({
    role: "custom",
    customType: INSERTED_TYPES[kind],
    content: text,
    display: false,
    timestamp,
  }),

  stubbed(message, stub) {
    const stubbed = { ...message, content: [{ type: "text", text: stub.text }] };
    // `details` can hold a copy of the content, such as an edit's diff.
    return withholds(stub) ? Object.assign(stubbed, { details: {} }) : stubbed;
  },

  withInputs(message, inputs) {
    if (!Array.isArray(message.content)) return message;
    const content = message.content.map((part) =>
      part?.type === "toolCall" && inputs.has(part.id) ? { ...part, arguments: inputs.get(part.id) } : part,
    );
    return { ...message, content };
  },
};

/** The messages as the model sees them. */
export function render(messages: readonly Message[], edits: readonly Edit[]): Message[] {
  return viewOf(PI_FORMAT, inForce(edits))(messages);
}

/** The messages without what the user took out. */
export function withhold(messages: readonly Message[], edits: readonly Edit[]): Message[] {
  return withholdingView(PI_FORMAT, inForce(edits))(messages);
}
