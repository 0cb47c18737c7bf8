import type { ToolCall } from "../../evidence/call.ts";
import type { FinishedCall, RunEvent } from "../../evidence/events.ts";
import { digest } from "../../lib/text/digest.ts";
import { dataOf, type History, type HistoryItem, type MessageFacts } from "../../transcript/history.ts";
import { customItem, type Entry, INJECTED_ENTRY, injectedSchema, roleOf } from "./entries.ts";
import { anchorOf, contentTokens, isAllText, type Message, parseMessage } from "./messages.ts";
import { usageOf } from "./models.ts";
import { jobNoticeOutcome, outcomeOf } from "./outcome.ts";
import { parseRequest } from "./request.ts";
import { catalogueItem } from "./sessions/catalogue.ts";
import { boundTokens } from "./signed-thinking.ts";

/** What a message from the host itself tells us, if anything. */
export function noticeEvent(
  customType: string,
  text: string,
): Extract<RunEvent, { type: "host-loop-warning" | "job-ended" }> | undefined {
  if (customType.startsWith("loop-guard:")) return { type: "host-loop-warning" };
  const outcome = jobNoticeOutcome(text);
  return outcome && { type: "job-ended", outcome };
}

function factsOf(message: Message): MessageFacts {
  return {
    anchor: anchorOf(message),
    timestamp: message.timestamp ?? 0,
    size: () => ({ tokens: contentTokens(message.content), reasoning: boundTokens(message) }),
  };
}

/** Reads a branch's entries, oldest first, as one history item each. */
export class HistoryReader {
  /** By their results' anchors: the calls that the live run has parsed, which are not parsed again. */
  readonly finished = new Map<string, FinishedCall>();
  /** The digests of the messages that are marked as an extension's, and have not come yet. */
  #injected: string[] = [];
  #calls: readonly ToolCall[] = [];

  read(entry: Entry): HistoryItem {
    return { ...(this.#itemOf(entry) ?? { kind: "other" }), id: entry.id, time: entry.timestamp };
  }

  expectsInjected(text: string): boolean {
    return this.#injected.length > 0 && this.#injected.includes(digest(text));
  }

  #itemOf(entry: Entry): HistoryItem | undefined {
    const custom = customItem(entry);
    if (custom) {
      for (const mark of dataOf([custom], INJECTED_ENTRY, injectedSchema)) {
        if (mark.withdrawn) this.#injected = this.#injected.filter((each) => each !== mark.digest);
        else this.#injected.push(mark.digest);
      }
      return custom;
    }
    if (entry.type === "compaction")
      return { kind: "compaction", summary: entry.summary, firstKeptId: entry.firstKeptEntryId };
    if (roleOf(entry) === "system") return catalogueItem(entry.message);
    if (entry.type === "message") return this.#messageItem(entry.message as Message);
    return entry.type === "custom_message" ? this.#messageItem({ ...entry, role: "custom", timestamp: 0 }) : undefined;
  }

  #messageItem(raw: Message): HistoryItem | undefined {
    const parsed = parseMessage(raw);
    switch (parsed?.role) {
      case "user":
        return this.#prompt(parsed.content, factsOf(raw));
      case "assistant": {
        const { text, calls, interrupted } = parsed;
        this.#calls = calls;
        return { kind: "reply", text, calls, interrupted, message: factsOf(raw), usage: () => usageOf(raw) };
      }
      case "toolResult": {
        const message = factsOf(raw);
        const call = this.#calls.find(({ id }) => id === parsed.toolCallId);
        if (call === undefined) return undefined;
        const finished = this.finished.get(message.anchor) ?? { call, outcome: outcomeOf(call, parsed) };
        this.finished.delete(message.anchor);
        return { kind: "result", ...finished, text: parsed.content, isAllText: isAllText(raw), message };
      }
      case "custom":
        // omp saves a prompt that invokes a skill as a message of its own kind.
        if (parsed.customType === "skill-prompt") return this.#prompt(parsed.content);
        return { kind: "notice", event: noticeEvent(parsed.customType, parsed.content) };
      default:
        return undefined;
    }
  }

  #prompt(text: string, message?: MessageFacts): HistoryItem {
    const isInjected = this.expectsInjected(text);
    if (isInjected) this.#injected.splice(this.#injected.indexOf(digest(text)), 1);
    return { kind: "prompt", text, request: isInjected ? undefined : parseRequest(text), message };
  }
}

export function historyOf(branch: readonly Entry[]): History {
  const reader = new HistoryReader();
  return branch.map((entry) => reader.read(entry));
}
