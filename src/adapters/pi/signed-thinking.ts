import { LOOP_ENDING, modelBindsThinking, sinceFirstChange } from "../../transcript/signed-thinking.ts";
import { anchorOf, contentTokens, type Message } from "./messages.ts";

export function bindsThinking({ api, model = "" }: Message): boolean {
  return modelBindsThinking(model, api === "anthropic-messages");
}

/** omp has a type of its own for a redacted block. */
const isThinking = (part: { type?: string } | null): boolean =>
  part?.type === "thinking" || part?.type === "redactedThinking";

/** Whether this is a reply that the provider will refuse once anything before it has changed. */
export function hasBoundThinking(message: Message): boolean {
  return Array.isArray(message.content) && message.content.some(isThinking) && bindsThinking(message);
}

/** The tokens that such a change would cost this message. */
export function boundTokens(message: Message): number {
  const { content } = message;
  return Array.isArray(content) && hasBoundThinking(message) ? contentTokens(content.filter(isThinking)) : 0;
}

export function withoutThinking(message: Message): Message {
  const { content } = message;
  return Array.isArray(content) ? { ...message, content: content.filter((part) => !isThinking(part)) } : message;
}

/** The replies whose thinking no longer holds once the view `before` has become `after`. */
export function invalidated(before: readonly Message[], after: readonly Message[]): Message[] {
  return sinceFirstChange(before, after).filter(hasBoundThinking);
}

/** The view without the thinking of the `lost` replies, and with the tool loop ended at each result in `endings`. */
export function leaveOut(view: Message[], lost: ReadonlySet<string>, endings: ReadonlySet<string>): Message[] {
  if (lost.size === 0) return view;
  let reply: Message | undefined;
  return view.flatMap((message) => {
    if (message.role === "assistant") reply = message;
    const anchor = anchorOf(message);
    if (lost.has(anchor)) return withoutThinking(message);
    return reply && endings.has(anchor) ? [message, ...loopEnding(reply, message)] : message;
  });
}

function loopEnding(reply: Message, { timestamp }: Message): Message[] {
  const ending = [
    { ...reply, content: [{ type: "text", text: LOOP_ENDING.reply }], stopReason: "stop", responseId: undefined },
    { role: "custom", customType: "jev:edited", content: LOOP_ENDING.prompt, display: false },
  ];
  return ending.map((message) => ({ ...message, timestamp }));
}
