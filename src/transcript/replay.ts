import type { FinishedCall, RunEvent, TurnEnd } from "../evidence/events.ts";
import type { StepFacts } from "../evidence/step.ts";
import {
  AFTER_REPLY,
  NESTED_ENTRY,
  nestedSchema,
  OBSERVATION_ENTRY,
  REFUSED_ENTRY,
  refusedSchema,
  STOPPED_ENTRY,
  savedObservationSchema,
} from "./entries.ts";
import { dataOf, type History, type HistoryItem, type ReplyItem } from "./history.ts";

/** Stands for the reply of a run that ended without one. */
export const STOPPED: RunEvent = { type: "reply", text: "", interrupted: true };

/** An agent's message with the results of its calls: a turn, or the reply that ends the run. */
export function turnEnd(
  reply: Pick<ReplyItem, "text" | "calls" | "interrupted">,
  results: readonly FinishedCall[],
): TurnEnd {
  const calls = reply.calls.flatMap(({ id }) => results.findLast(({ call }) => call.id === id) ?? []);
  if (calls.length > 0) return { type: "turn", calls };
  return { type: "reply", text: reply.text, interrupted: reply.interrupted || reply.calls.length > 0 };
}

/** Turns a history's items, given oldest first, into the events that a live run saw. */
export class Replay {
  readonly #nested = new Map<string, readonly StepFacts[]>();
  readonly #refused = new Set<string>();
  /** Observations that the live run made after the open turn had ended. */
  readonly #following: RunEvent[] = [];
  #turn: { readonly reply: ReplyItem; readonly results: FinishedCall[] } | undefined;

  push(item: HistoryItem): RunEvent[] {
    switch (item.kind) {
      case "prompt":
        return [...this.end(), ...(item.request ? [{ type: "prompt", request: item.request } as const] : [])];
      case "reply": {
        const events = this.end();
        this.#turn = { reply: item, results: [] };
        return events;
      }
      case "result":
        this.#turn?.results.push(item);
        return [];
      case "notice": {
        // A notice may also be saved while the turn's calls still run.
        const endsTurn = this.#turn?.results.length === this.#turn?.reply.calls.length;
        return [...(endsTurn ? this.end() : []), ...(item.event ? [item.event] : [])];
      }
      case "entry":
        return item.type === STOPPED_ENTRY ? [...this.end(), STOPPED] : this.#read([item]);
      default:
        return [];
    }
  }

  /** Closes the open turn. Call it once more after the last item. */
  end(): RunEvent[] {
    const results = this.#turn?.results.map(({ call, outcome }) => ({
      call,
      outcome: this.#refused.has(call.id) ? ({ status: "refused", text: outcome.text } as const) : outcome,
      inner: this.#nested.get(call.id),
    }));
    const events = this.#turn && results ? [turnEnd(this.#turn.reply, results)] : [];
    this.#turn = undefined;
    this.#nested.clear();
    // A harness may save a refusal before the message that holds its call, so the others wait for their turn.
    for (const { call } of results ?? []) this.#refused.delete(call.id);
    return [...events, ...this.#following.splice(0)];
  }

  #read(entry: History): RunEvent[] {
    for (const { parentId, steps } of dataOf(entry, NESTED_ENTRY, nestedSchema)) this.#nested.set(parentId, steps);
    for (const { toolCallId } of dataOf(entry, REFUSED_ENTRY, refusedSchema)) this.#refused.add(toolCallId);
    const [saved] = dataOf(entry, OBSERVATION_ENTRY, savedObservationSchema);
    if (saved === undefined) return [];
    const calls = this.#turn?.reply.calls;
    const followsOpenTurn =
      saved.after === AFTER_REPLY ? calls?.length === 0 : calls?.some(({ id }) => id === saved.after);
    if (!followsOpenTurn) return [saved.observation];
    this.#following.push(saved.observation);
    return [];
  }
}

export function eventsIn(history: History): RunEvent[] {
  const replay = new Replay();
  return [...history.flatMap((item) => replay.push(item)), ...replay.end()];
}
