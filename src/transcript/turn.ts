import type { Action } from "../evidence/action.ts";
import type { Outcome, ToolCall } from "../evidence/call.ts";
import type { Evidence } from "../evidence/record.ts";
import type { StepFacts } from "../evidence/step.ts";
import { digest } from "../lib/text/digest.ts";
import type { MessageFacts, ResultItem } from "./history.ts";

/** 48 bits: short enough for a model to copy, and unique within a session. */
const ID_CHARS = 8;

/** A user's prompt, or an agent's message with the results of its calls. */
export interface Turn {
  /** From 1, along the whole branch, so it never changes. */
  readonly number: number;
  readonly role: "user" | "assistant";
  readonly anchor: string;
  readonly text: string;
  /** Of the message alone, with its calls' arguments. */
  readonly tokens: number;
  /** Those of its tokens that are thinking bound to everything before it. */
  readonly reasoning: number;
  readonly calls: IndexedCall[];
}

export type CallRecord = Pick<Evidence, "actionOf" | "factsOf">;

interface Placement extends Pick<IndexedCall, "turn" | "inner"> {
  readonly message: MessageFacts;
  /** The calls whose content it returned, if it is a recall. */
  readonly recalled: readonly IndexedCall[];
}

/** A finished call at its place in the conversation, before any edit. What it did is read from the record. */
export class IndexedCall {
  readonly call: ToolCall;
  readonly outcome: Outcome;
  /** This and the next three are its result's. */
  readonly anchor: string;
  readonly timestamp: number;
  readonly text: string;
  /** A stub and a recall are text, so an image could not be had again. */
  readonly isAllText: boolean;
  readonly turn: Turn;
  /** The calls that it made itself, where those are known. */
  readonly inner: readonly StepFacts[];
  readonly #placement: Placement;
  readonly #record: CallRecord;
  #id: string | undefined;
  #tokens: number | undefined;
  #action: Action | undefined;
  #facts: StepFacts | undefined;
  #paths: readonly string[] | undefined;

  constructor({ call, outcome, text, isAllText }: ResultItem, placement: Placement, record: CallRecord) {
    this.call = call;
    this.outcome = outcome;
    this.anchor = placement.message.anchor;
    this.timestamp = placement.message.timestamp;
    this.text = text;
    this.isAllText = isAllText;
    this.turn = placement.turn;
    this.inner = placement.inner;
    this.#placement = placement;
    this.#record = record;
  }

  /** What the recall tool takes. */
  get id(): string {
    this.#id ??= `r${digest(this.anchor).slice(0, ID_CHARS)}`;
    return this.#id;
  }

  /** Of its result. */
  get tokens(): number {
    this.#tokens ??= this.#placement.message.size().tokens;
    return this.#tokens;
  }

  /** A recall shows again what other calls showed, so a later ban or pin must take it for those. */
  get action(): Action {
    const { recalled } = this.#placement;
    const [first] = recalled;
    this.#action ??= this.#record.actionOf(this.call);
    if (first === undefined) return this.#action;
    if (recalled.length === 1 && first.inner.length === 0 && !first.action.changesFiles) return first.action;
    return { ...this.#action, kind: "read", reads: recalled.flatMap(({ paths }) => paths) };
  }

  get facts(): StepFacts {
    this.#facts ??= this.#record.factsOf(this.call, this.outcome);
    return this.#facts;
  }

  /** Absolute: what it, a call inside it or a call that it recalls, reads or writes. */
  get paths(): readonly string[] {
    this.#paths ??= [
      ...new Set([this.action, ...this.inner].flatMap(({ reads, writes }) => [...reads, ...writes])),
    ].filter(Boolean);
    return this.#paths;
  }
}
