import { isDeepStrictEqual } from "node:util";
import type { ToolCall } from "../../evidence/call.ts";
import type { FinishedCall, TurnEnd } from "../../evidence/events.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import type { StartingCall } from "../../runtime/events.ts";
import { REFUSED_ENTRY } from "../../transcript/entries.ts";
import { turnEnd } from "../../transcript/replay.ts";
import type { HostEvents } from "./api.ts";
import { anchorOf, type Message, parseMessage, parseResult } from "./messages.ts";
import { outcomeOf } from "./outcome.ts";
import { ToolResult } from "./result.ts";
import type { SessionStore } from "./store.ts";
import { invokedCall, PI_VOCABULARY } from "./vocabulary.ts";

/** These calls never ran either, but for a mistake that the agent can mend. */
const MALFORMED_CALL = /^(?:Tool \S+ not found|Unknown tool\b|Validation failed\b|Invalid (?:arguments|input)\b)/i;

interface SeenCall extends StartingCall {
  /** The call as it was then. Guards and other extensions change its input in place. */
  readonly copy: ToolCall;
  result?: ToolResult;
}

export function callIn({ toolCallId, toolName, input }: HostEvents["tool_call"]): ToolCall {
  return invokedCall({ id: toolCallId, tool: toolName, input });
}

/** Gathers the host's tool events, which come in any order, into calls, their scripts, and one end for each turn. */
export class Turns {
  readonly #store: Pick<SessionStore, "append" | "remember">;
  readonly #cwd: string;
  readonly #seen = new Map<string, SeenCall>();
  readonly #topLevel = new Set<string>();
  /** The top-level calls that have no result yet, with their tools. */
  readonly #open = new Map<string, string>();
  readonly #failed = new Set<string>();
  readonly #refused = new Set<string>();
  readonly #closed = new Set<string>();
  /** The latest script that returned while its code runs on. */
  #detached: string | undefined;

  constructor(store: Pick<SessionStore, "append" | "remember">, cwd: string) {
    this.#store = store;
    this.#cwd = cwd;
  }

  started({ toolCallId, toolName, parentToolCallId }: HostEvents["tool_execution_start"]): void {
    if (parentToolCallId !== undefined) return;
    this.#topLevel.add(toolCallId);
    this.#open.set(toolCallId, toolName);
  }

  starting(event: HostEvents["tool_call"]): SeenCall {
    const call = callIn(event);
    const seen = { call, copy: { ...call, input: { ...call.input } }, parentId: this.#parentOf(event) };
    this.#seen.set(call.id, seen);
    return seen;
  }

  returned(event: HostEvents["tool_result"]): ToolResult {
    const id = event.toolCallId;
    const earlier = this.#seen.get(id);
    const seen = earlier && isDeepStrictEqual(earlier.copy, callIn(event)) ? earlier : this.starting(event);
    // omp asks the guards before it announces a call, which may then have been taken for a script's.
    const parentId = this.#topLevel.has(id) ? undefined : (earlier ?? seen).parentId;
    const result = new ToolResult(event, seen.call, parentId, this.#cwd);
    seen.result = result;
    this.#open.delete(id);
    if (!this.#topLevel.has(id)) this.#seen.delete(id);
    else if (isScript(event.toolName) && result.outcome.status === "running") this.#detached = id;
    return result;
  }

  ended({ toolCallId, result }: HostEvents["tool_execution_end"]): void {
    // senpi flags a tool's error here and nowhere else.
    if (result?.isError) this.#failed.add(toolCallId);
    // Every call that ran has had a result by now.
    if (!this.#open.delete(toolCallId) || MALFORMED_CALL.test(parseResult(result).content)) return;
    this.#refused.add(toolCallId);
    this.#store.append(REFUSED_ENTRY, { toolCallId });
  }

  /** The turn's end, the first time that it is seen: omp may ask for the next request before `turn_end`. */
  close(assistant: Message, results: readonly Message[]): TurnEnd | undefined {
    const key = anchorOf(results.at(-1) ?? assistant);
    const reply = this.#closed.has(key) ? undefined : parseMessage(assistant);
    if (reply?.role !== "assistant") return undefined;
    this.#closed.add(key);
    const finished = results.flatMap((message) => {
      const call = reply.calls.find(({ id }) => id === message.toolCallId);
      if (call === undefined) return [];
      const each = this.#finished(call, message);
      this.#store.remember(message, each);
      return each;
    });
    for (const id of this.#topLevel) this.#seen.delete(id);
    for (const each of [this.#topLevel, this.#open, this.#failed, this.#refused]) each.clear();
    return turnEnd(reply, finished);
  }

  /** Whether these results come from calls that this process saw start, and not from restored history. */
  areLive(results: readonly Message[]): boolean {
    return results.some(({ toolCallId = "" }) => this.#topLevel.has(toolCallId));
  }

  /** The saved messages count, as in a replay. What was derived from the events is kept where they say the same. */
  #finished(saved: ToolCall, message: Message): FinishedCall {
    const seen = this.#seen.get(saved.id);
    const call = seen && isDeepStrictEqual(seen.call, saved) ? seen.call : saved;
    const parsed = parseResult(message);
    if (this.#refused.has(call.id)) return { call, outcome: { status: "refused", text: parsed.content } };
    const result = { ...parsed, isError: parsed.isError || this.#failed.has(call.id) };
    const live = call === seen?.call ? seen.result?.read() : undefined;
    return { call, outcome: live && isDeepStrictEqual(live.result, result) ? live.outcome : outcomeOf(call, result) };
  }

  /** Only pi names the script that makes a call. Elsewhere it is the newest that is running. */
  #parentOf({ toolCallId, parentToolCallId }: HostEvents["tool_call"]): string | undefined {
    if (parentToolCallId !== undefined || this.#topLevel.has(toolCallId)) return parentToolCallId;
    return [...this.#open].findLast(([, tool]) => isScript(tool))?.[0] ?? this.#detached;
  }
}

function isScript(tool: string): boolean {
  return toolKind(PI_VOCABULARY, tool) === "script";
}
