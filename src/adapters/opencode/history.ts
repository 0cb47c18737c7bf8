import { buildRequest } from "../../evidence/request.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import type { HistoryItem, MessageFacts } from "../../transcript/history.ts";
import { type Reply, readMessage, type SavedMessage } from "./messages.ts";
import { outcomeOf } from "./outcome.ts";

/** What providers charge for an image of ordinary size, whatever its bytes. */
const IMAGE_TOKENS = 1200;
/** Version 2 puts this before what a subagent is told. */
const SUBAGENT_PREAMBLE = /^You are a subagent spawned by another session\.\n/;

/** Some providers reuse call ids from turn to turn, so the reply's id is part of the name. */
export function resultAnchor(replyId: string, callId: string): string {
  return `${replyId}:${callId}`;
}

/** Reads a session's messages, oldest first. */
export class HistoryReader {
  #firstKeptId: string | undefined;

  /** A reply gives an item for itself, and one for each call that has ended. */
  read(message: SavedMessage): HistoryItem[] {
    const { id, time } = message;
    switch (message.role) {
      case "user": {
        const { text, typed, skills } = message;
        const request = typed === undefined ? undefined : buildRequest(typed.replace(SUBAGENT_PREAMBLE, ""), skills);
        const facts = { anchor: id, timestamp: time, size: () => ({ tokens: estimateTokens(text), reasoning: 0 }) };
        return [{ kind: "prompt", id, time, text, request, message: facts }];
      }
      case "assistant":
        return replyItems(message);
      case "compaction":
        return [{ kind: "compaction", id, time, summary: message.summary, firstKeptId: this.#firstKeptId }];
      default:
        this.#firstKeptId = message.firstKeptId;
        return [{ kind: "other", id, time }];
    }
  }
}

function replyItems(reply: Reply & SavedMessage): HistoryItem[] {
  const { id, time, text, interrupted, usage } = reply;
  const calls = reply.calls.map(({ call }) => call);
  const size: MessageFacts["size"] = () => {
    const thought = estimateTokens(reply.reasoning);
    const inputs = calls.map(({ input }) => JSON.stringify(input)).join("");
    return { tokens: thought + estimateTokens(text + inputs), reasoning: reply.isBound ? Math.max(thought, 1) : 0 };
  };
  const results = reply.calls.flatMap(({ call, result }): HistoryItem[] => {
    if (result === undefined) return [];
    const { text, isAllText } = result;
    const message = {
      anchor: resultAnchor(id, call.id),
      timestamp: time,
      size: () => ({ tokens: estimateTokens(text) + (isAllText ? 0 : IMAGE_TOKENS), reasoning: 0 }),
    };
    return [{ kind: "result", time, call, outcome: outcomeOf(call, result), text, isAllText, message }];
  });
  const message = { anchor: id, timestamp: time, size };
  return [{ kind: "reply", id, time, text, calls, interrupted, message, usage: () => usage }, ...results];
}

/** A session's messages as OpenCode 1 or 2 exports them, oldest first. */
export function historyOf(messages: readonly unknown[]): HistoryItem[] {
  const reader = new HistoryReader();
  return messages.flatMap((message) => reader.read(readMessage(message)));
}
