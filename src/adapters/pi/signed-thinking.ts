import { isDeepStrictEqual } from "node:util";
import { anchorOf, contentTokens, type Message } from "./messages.ts";

/** The first version of each family whose thinking is bound to everything before it. */
const BOUND_SINCE: Readonly<Record<string, number>> = { fable: 5.1, mythos: 5.1, opus: 5.5, sonnet: 5.5, haiku: 5.5 };
/** Such as `claude-opus-5-5`, `claude-opus-5.5` and `claude-3-7-sonnet`. A longer number is a date. */
const CLAUDE = /(?:(\d)[.-](?:(\d)-)?)?(fable|mythos|opus|sonnet|haiku)(?:-(\d\d?)(?:[.-](\d))?(?!\d))?/i;
/** These are served over Anthropic's API too, and some refuse a call that comes back without its thinking. */
const OTHER_MAKERS = /kimi|moonshot|\bk\d|minimax|glm|deepseek|qwen|mimo|gpt|gemini|grok/i;

/**
 * An open tool loop must hold its thinking: Anthropic refuses one without, and senpi turns thinking off for the rest of
 * it. This exchange ends the loop, so that the next reply starts another.
 */
const LOOP_ENDING = {
  reply: "(Interrupted.)",
  prompt: "[jev] Earlier messages were edited, and your reasoning since then is left out. Go on with the task.",
};

/** Doubt counts as bound: thinking that is left out costs some tokens, and thinking that is refused ends the session. */
export function bindsThinking({ api, model = "" }: Message): boolean {
  const [, oldMajor, oldMinor, family = "", major = oldMajor, minor = oldMinor ?? "0"] = CLAUDE.exec(model) ?? [];
  const since = BOUND_SINCE[family.toLowerCase()];
  if (since !== undefined) return major === undefined || Number(`${major}.${minor}`) >= since;
  return (api === "anthropic-messages" || model.startsWith("arn:")) && !OTHER_MAKERS.test(model);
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
  const changed = after.findIndex((message, at) => !isDeepStrictEqual(message, before[at]));
  return changed < 0 ? [] : after.slice(changed).filter(hasBoundThinking);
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
