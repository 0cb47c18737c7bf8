import { resultAnchor } from "../history.ts";
import { type Fields, fieldsOf, listOf, stringOf } from "../messages.ts";
import type { RequestShape, Shown } from "../view.ts";

const ROLES: Readonly<Record<string, Shown["role"]>> = { user: "prompt", assistant: "reply", system: "system" };

function stubbed(part: Fields, value: string): Fields {
  return { ...part, result: { type: fieldsOf(part.result).type === "error" ? "error" : "text", value } };
}

function messageOf({ role, source, text, inputs, dropsThinking }: Shown): Fields {
  if (source === undefined) return { role: role === "reply" ? "assistant" : "user", content: [{ type: "text", text }] };
  if (text === undefined && inputs === undefined && !dropsThinking) return source;
  const content = listOf(source.content).flatMap((part) => {
    if (part.type === "tool-result" && text !== undefined) return stubbed(part, text);
    if (part.type === "reasoning" && dropsThinking) return [];
    const input = part.type === "tool-call" ? inputs?.get(stringOf(part.id)) : undefined;
    return input === undefined ? part : { ...part, input };
  });
  return { ...source, content };
}

/** A request is in the model's terms. Each result is a message with no id, after the reply that called for it. */
export const REQUEST: RequestShape = {
  split(messages) {
    let replyId = "";
    return messages.flatMap((source): Shown[] => {
      if (source.role === "assistant") replyId = stringOf(source.id);
      if (source.role !== "tool")
        return [{ role: ROLES[stringOf(source.role)] ?? "other", anchor: stringOf(source.id), source }];
      const parts = listOf(source.content);
      return parts.map((part) => ({
        role: "result",
        anchor: resultAnchor(replyId, stringOf(part.id)),
        source: parts.length === 1 ? source : { ...source, content: [part] },
      }));
    });
  },
  join: (view) => view.map(messageOf),
};
