import {
  AFTER_REPLY,
  type Entry,
  INJECTED_ENTRY,
  injectedSchema,
  NESTED_ENTRY,
  nestedSchema,
  OBSERVATION_ENTRY,
  REFUSED_ENTRY,
  refusedSchema,
  STOPPED_ENTRY,
  savedObservationSchema,
} from "../adapters/pi/entries.ts";
import { type AssistantMessage, parseMessage, type Result } from "../adapters/pi/messages.ts";
import { jobNoticeOutcome, outcomeOf } from "../adapters/pi/outcome.ts";
import { parseRequest } from "../adapters/pi/request.ts";
import type { FinishedCall, RunEvent } from "../evidence/events.ts";
import type { StepFacts } from "../evidence/step.ts";
import { digest } from "../lib/text/digest.ts";

/** Stands for the reply of a run that ended without one. */
export const STOPPED: RunEvent = { type: "reply", text: "", interrupted: true };

/** An assistant message with the results of its calls: a turn, or the reply that ends the run. */
export function turnEvent(
  message: AssistantMessage,
  results: readonly Result[],
  nested: ReadonlyMap<string, readonly StepFacts[]>,
  refused: ReadonlySet<string>,
): RunEvent {
  const byId = new Map(results.map((result) => [result.toolCallId, result]));
  const calls = message.calls.flatMap((call): FinishedCall[] => {
    const result = byId.get(call.id);
    if (result === undefined) return [];
    const outcome = refused.has(call.id)
      ? ({ status: "refused", text: result.content } as const)
      : outcomeOf(call, result);
    return [{ call, outcome, inner: nested.get(call.id) }];
  });
  if (calls.length > 0) return { type: "turn", calls };
  return { type: "reply", text: message.text, interrupted: message.interrupted || message.calls.length > 0 };
}

/** What a message from the host itself tells us, if anything. */
export function noticeEvent(customType: string, text: string): RunEvent | undefined {
  if (customType.startsWith("loop-guard:")) return { type: "host-loop-warning" };
  const outcome = jobNoticeOutcome(text);
  return outcome && { type: "job-ended", outcome };
}

/** Turns a branch's entries, given oldest first, into the events that a live run would have seen. */
export class Replay {
  readonly #nested = new Map<string, readonly StepFacts[]>();
  readonly #injected = new Set<string>();
  readonly #refused = new Set<string>();
  /** Observations that the live run made after the open turn had ended. */
  readonly #following: RunEvent[] = [];
  #turn: { readonly message: AssistantMessage; readonly results: Result[] } | undefined;

  push(entry: Entry): RunEvent[] {
    if (entry.type === "custom") return this.#read(entry);
    if (entry.type !== "message" && entry.type !== "custom_message") return [];
    const message = parseMessage(entry.type === "message" ? entry.message : { ...entry, role: "custom" });
    if (message === undefined) return [];
    // omp saves a prompt that invokes a skill as a message of its own kind.
    const isSkillPrompt = message.role === "custom" && message.customType === "skill-prompt";
    if (isSkillPrompt) return this.#prompt(message.content);
    switch (message.role) {
      case "toolResult":
        this.#turn?.results.push(message);
        return [];
      case "assistant": {
        const events = this.end();
        this.#turn = { message, results: [] };
        return events;
      }
      case "user":
        return this.#prompt(message.content);
      default: {
        const event = noticeEvent(message.customType, message.content);
        // A loop warning is saved after the turn's results, but the host gave it while the turn was open.
        const endsTurn = event?.type === "job-ended" || this.#turn?.message.calls.length === 0;
        return [...(endsTurn ? this.end() : []), ...(event ? [event] : [])];
      }
    }
  }

  /** Closes the open turn. Call it once more after the last entry. */
  end(): RunEvent[] {
    const events = this.#turn ? [turnEvent(this.#turn.message, this.#turn.results, this.#nested, this.#refused)] : [];
    this.#turn = undefined;
    this.#nested.clear();
    this.#refused.clear();
    return [...events, ...this.#following.splice(0)];
  }

  #prompt(text: string): RunEvent[] {
    const request = this.#injected.delete(digest(text)) ? undefined : parseRequest(text);
    return [...this.end(), ...(request ? [{ type: "prompt", request } as const] : [])];
  }

  #read({ customType, data }: Entry): RunEvent[] {
    if (customType === STOPPED_ENTRY) return [...this.end(), STOPPED];
    const nested = customType === NESTED_ENTRY ? nestedSchema.safeParse(data).data : undefined;
    if (nested) this.#nested.set(nested.parentId, nested.steps);
    const injected = customType === INJECTED_ENTRY ? injectedSchema.safeParse(data).data : undefined;
    if (injected) this.#injected.add(injected.digest);
    const refused = customType === REFUSED_ENTRY ? refusedSchema.safeParse(data).data : undefined;
    if (refused) this.#refused.add(refused.toolCallId);
    const saved = customType === OBSERVATION_ENTRY ? savedObservationSchema.safeParse(data).data : undefined;
    if (saved === undefined) return [];
    const calls = this.#turn?.message.calls;
    const followsOpenTurn =
      saved.after === AFTER_REPLY ? calls?.length === 0 : calls?.some(({ id }) => id === saved.after);
    if (!followsOpenTurn) return [saved.observation];
    this.#following.push(saved.observation);
    return [];
  }
}

export function replayBranch(branch: readonly Entry[]): RunEvent[] {
  const replay = new Replay();
  return [...branch.flatMap((entry) => replay.push(entry)), ...replay.end()];
}
