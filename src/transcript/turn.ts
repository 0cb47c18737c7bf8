import { parseResult } from "../adapters/pi/messages.ts";
import { outcomeOf } from "../adapters/pi/outcome.ts";
import { type Action, parseAction } from "../evidence/action.ts";
import type { Outcome, ToolCall } from "../evidence/call.ts";
import type { CheckPattern } from "../evidence/checks/check.ts";
import { deriveStep, type StepFacts } from "../evidence/step.ts";
import type { AgentPlace } from "../evidence/vocabulary.ts";
import { digest } from "../lib/text/digest.ts";
import { contentTokens } from "../lib/text/tokens.ts";
import type { Message } from "./view.ts";

/** 48 bits: short enough for a model to copy, and unique within a session. */
const ID_CHARS = 8;

/** A user's prompt, or an assistant's message with the results of its calls. */
export interface Turn {
  /** From 1, along the whole branch, so it never changes. */
  readonly number: number;
  readonly role: "user" | "assistant";
  readonly anchor: string;
  readonly timestamp: number;
  readonly text: string;
  /** Of the message alone, with its calls' arguments. */
  readonly tokens: number;
  /** Those of its tokens that are thinking bound to everything before it. */
  readonly reasoning: number;
  readonly message: Message;
  readonly calls: IndexedCall[];
}

export interface Project {
  readonly place: AgentPlace;
  readonly checks: readonly CheckPattern[];
}

interface Found extends Pick<IndexedCall, "anchor" | "turn" | "call" | "result" | "inner"> {
  /** The calls whose content it returned, if it is a recall. */
  readonly recalled: readonly IndexedCall[];
}

/**
 * A finished call, as the session holds it: before any edit of ours, and before senpi's own clearing. A resumed session
 * has thousands that nothing asks about, so each fact is worked out when first read.
 */
export class IndexedCall {
  /** Of its result. */
  readonly anchor: string;
  readonly turn: Turn;
  readonly call: ToolCall;
  readonly result: Message;
  /** The calls that it made itself, where those are known. */
  readonly inner: readonly StepFacts[];
  readonly #recalled: readonly IndexedCall[];
  readonly #project: Project;
  #id: string | undefined;
  #tokens: number | undefined;
  #outcome: Outcome | undefined;
  #parsed: Action | undefined;
  #facts: StepFacts | undefined;
  #paths: readonly string[] | undefined;

  constructor({ anchor, turn, call, result, inner, recalled }: Found, project: Project) {
    this.anchor = anchor;
    this.turn = turn;
    this.call = call;
    this.result = result;
    this.inner = inner;
    this.#recalled = recalled;
    this.#project = project;
  }

  /** What the recall tool takes. */
  get id(): string {
    this.#id ??= `r${digest(this.anchor).slice(0, ID_CHARS)}`;
    return this.#id;
  }

  /** Of its result. */
  get tokens(): number {
    this.#tokens ??= contentTokens(this.result.content);
    return this.#tokens;
  }

  /** Of its result, exactly. An outcome's text may have words added. */
  get text(): string {
    return parseResult(this.result).content;
  }

  get outcome(): Outcome {
    this.#outcome ??= outcomeOf(this.call, parseResult(this.result));
    return this.#outcome;
  }

  /** A recall shows again what other calls showed, so a later ban or pin must take it for those. */
  get action(): Action {
    const [first] = this.#recalled;
    if (first === undefined) return this.#ownAction;
    if (this.#recalled.length === 1 && first.inner.length === 0 && !first.action.changesFiles) return first.action;
    return { ...this.#ownAction, kind: "read", reads: this.#recalled.flatMap(({ paths }) => paths) };
  }

  get facts(): StepFacts {
    const { call, outcome } = this;
    this.#facts ??= deriveStep({ call, action: this.#ownAction, outcome }, this.#project.checks);
    return this.#facts;
  }

  /** Absolute: what it, a call inside it or a call that it recalls, reads or writes. */
  get paths(): readonly string[] {
    this.#paths ??= [
      ...new Set([this.action, ...this.inner].flatMap(({ reads, writes }) => [...reads, ...writes])),
    ].filter(Boolean);
    return this.#paths;
  }

  /** A stub and a recall are text, so an image could not be had again. */
  get isAllText(): boolean {
    const { content } = this.result;
    return !Array.isArray(content) || content.every((part) => part?.type === "text");
  }

  get #ownAction(): Action {
    this.#parsed ??= parseAction(this.call, this.#project.place);
    return this.#parsed;
  }
}
