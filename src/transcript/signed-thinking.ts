// Some models sign their thinking over everything before it, and refuse it once any of that has changed.
import { isDeepStrictEqual } from "node:util";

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
export const LOOP_ENDING = {
  reply: "(Interrupted.)",
  prompt: "[jev] Earlier messages were edited, and your reasoning since then is left out. Go on with the task.",
};

/** Doubt counts as bound: thinking that is left out costs some tokens, and thinking that is refused ends the session. */
export function modelBindsThinking(model: string, usesAnthropicApi: boolean): boolean {
  const [, oldMajor, oldMinor, family = "", major = oldMajor, minor = oldMinor ?? "0"] = CLAUDE.exec(model) ?? [];
  const since = BOUND_SINCE[family.toLowerCase()];
  if (since !== undefined) return major === undefined || Number(`${major}.${minor}`) >= since;
  return (usesAnthropicApi || model.startsWith("arn:")) && !OTHER_MAKERS.test(model);
}

/** The messages of the view `after`, from its first difference from `before`. */
export function sinceFirstChange<Message>(before: readonly Message[], after: readonly Message[]): Message[] {
  const changed = after.findIndex((message, at) => !isDeepStrictEqual(message, before[at]));
  return changed < 0 ? [] : after.slice(changed);
}
