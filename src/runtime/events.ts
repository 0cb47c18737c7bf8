// What an adapter tells a `Session`, and what the session tells its features.
import type { Card } from "../advisors/advisor.ts";
import type { ActDecision } from "../engine/decisions.ts";
import type { Advice } from "../engine/notes.ts";
import type { Round } from "../engine/rounds.ts";
import type { Outcome, ToolCall } from "../evidence/call.ts";
import type { RunEvent, TurnEnd } from "../evidence/events.ts";
import type { Request } from "../evidence/request.ts";
import type { Exchange } from "../judge/exchange.ts";
import type { Wait } from "../lib/wait.ts";
import type { Note } from "../transcript/edits.ts";

export interface Prompt {
  /** As it is sent, with whatever the harness has wrapped round it. */
  readonly text: string;
  /** Absent if no person wrote it. */
  readonly request: Request | undefined;
  /** False if it was typed in mid-run. */
  readonly opensRun: boolean;
  /** Of its message. An adapter may fill it in later, once the harness has made that message. */
  readonly anchor?: string;
  readonly signal?: AbortSignal;
}

export interface StartingCall {
  /** Pass the same object for as long as the input is unchanged, and it is parsed once. A guard may add to the input. */
  readonly call: ToolCall;
  /** The script that makes the call. */
  readonly parentId?: string;
  /** Aborts when the user stops the run. */
  readonly signal?: AbortSignal;
  /**
   * For a harness with no `ui.confirm` that can put the call to the user after we answer. Called at most once, just
   * before `beforeCall` resolves with no objection. The call must then run only on the user's yes.
   */
  ask?(question: string): void;
}

export interface SubagentLog {
  /** The tools that the subagents behind this output ran. Undefined while the harness's logs cannot tell. */
  subagentTools?(): Promise<string[] | undefined>;
}

/** The result of a call that ran. It has the members of `ResultTexts` where the harness `rewritesResults`. */
export interface CallResult extends Pick<StartingCall, "call" | "parentId">, SubagentLog, Partial<ResultTexts> {
  readonly outcome: Outcome;
  /** Where the harness has saved an output that it cut short. */
  readonly fullOutputPath?: string;
}

/** A filter may change a result, and the harness must then show it as changed. */
export interface ResultTexts {
  /** Every copy of the output that the harness holds: for the model, for a script, for the screen. */
  texts(): string[];
  /** Replaces some of `texts`, by their place. */
  replace(texts: readonly (string | undefined)[]): void;
  /** Leaves nothing of the result but this text. */
  withhold(text: string): void;
}

export interface ModelRequest {
  /** The newest of its messages that every later request will hold too. Empty where the harness shows no messages. */
  readonly anchor: string;
  /** It is the first to carry a prompt or a turn's results. A retry, a summary or a cache keep-alive is not. */
  readonly isNew: boolean;
  readonly signal?: AbortSignal;
}

export type NoteText = Pick<Note, "advisor" | "key" | "callId" | "text">;

export interface HarnessNotices {
  runStarted: undefined;
  runEnded: undefined;
  /** Nothing is queued after the run. */
  idle: undefined;
  /** The harness is about to summarise messages, and waits for their edits. */
  summarising: undefined;
  compacted: undefined;
  /** The user or an extension has picked a model or a thinking level. */
  modelChosen: undefined;
  levelChosen: string;
}

export interface SessionEvents extends HarnessNotices {
  /** The record has taken it in. */
  prompt: Prompt;
  /** After the filters. Nested calls come here too. */
  callEnded: CallResult;
  turnEnded: TurnEnd;
  /** The first note that is offered for a new request goes with it. */
  request: ModelRequest & { offerNote(note: NoteText): void };
  /** The branch or the mode has changed, so whatever was derived from either is out of date. */
  reset: undefined;
  closing: undefined;
  /** The permission presets have been read again, or another has been chosen. */
  presetsChanged: undefined;
  /** Results or messages have been pruned, or brought back. */
  pruned: undefined;
  /** While judging: the record has taken this in, and the round that it calls for has begun. */
  observed: RunEvent;
  /** A round's last verdict is in, which may be turns later. */
  round: Round;
  /** The note chosen for a request. In shadow mode it is not delivered. */
  advice: { readonly advice: Advice; readonly delivered: boolean };
  verdict: Card;
  /** One HTTP request to a judge has ended. */
  exchange: Exchange;
  waited: Wait;
  /** A preflight verdict, a switch or a follow-up has been saved. */
  acted: ActDecision;
}

export type Listener<Name extends keyof SessionEvents> = (event: SessionEvents[Name]) => unknown;

/** Calls listeners in the order in which they subscribed. One that fails costs the others nothing. */
export class Listeners {
  readonly #byName: { [Name in keyof SessionEvents]?: Listener<Name>[] } = {};
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  add<Name extends keyof SessionEvents>(name: Name, listener: Listener<Name>): void {
    const byName: { [Key in Name]?: Listener<Key>[] } = this.#byName;
    byName[name] = [...(byName[name] ?? []), listener];
  }

  /** Never rejects. Listeners are called at once, up to the first that returns a promise. */
  async emit<Name extends keyof SessionEvents>(name: Name, event: SessionEvents[Name]): Promise<void> {
    for (const listener of this.#byName[name] ?? []) {
      try {
        const returned = listener(event);
        if (returned instanceof Promise) await returned;
      } catch (error) {
        this.#onError(error);
      }
    }
  }
}
