import { type Action, parseAction } from "../evidence/action.ts";
import type { Outcome, Place, ToolCall } from "../evidence/call.ts";
import type { CheckPattern } from "../evidence/checks/check.ts";
import { deriveStep, type StepFacts } from "../evidence/step.ts";
import { type Entry, NESTED_ENTRY, nestedSchema } from "../session/entries.ts";
import { parseMessage } from "../session/messages.ts";
import { outcomeOf } from "../session/outcome.ts";
import { digest } from "../text/digest.ts";
import { OUTPUT_ENTRY, outputSchema, RECALL_TOOL } from "./recall.ts";
import { contentTokens } from "./tokens.ts";
import { anchorOf, type Message } from "./view.ts";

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
  readonly calls: IndexedCall[];
}

/** A finished call, as the session holds it: before any edit of ours, and before senpi's own clearing. */
export interface IndexedCall {
  /** What the recall tool takes. */
  readonly id: string;
  /** Of its result. */
  readonly anchor: string;
  readonly turn: Turn;
  readonly call: ToolCall;
  readonly result: Message;
  readonly outcome: Outcome;
  /** Of its result. */
  readonly tokens: number;
  /** The calls that it made itself, where those are known. */
  readonly inner: readonly StepFacts[];
  /** This and the next two are worked out when first read. */
  readonly action: Action;
  readonly facts: StepFacts;
  /** Absolute: what it, a call inside it or a call that it recalls, reads or writes. */
  readonly paths: readonly string[];
}

interface BranchEntry extends Entry {
  readonly id?: string;
  readonly firstKeptEntryId?: string;
}

/** The turns and calls of one branch. Each message is parsed once. */
export class CallIndex {
  /** Oldest first, and only ever appended to, so a reader can keep a cursor. Compacted ones stay. */
  readonly all: IndexedCall[] = [];
  readonly turns: Turn[] = [];
  readonly #place: Place;
  readonly #checks: readonly CheckPattern[];
  readonly #known = new Set<string>();
  readonly #nested = new Map<string, readonly StepFacts[]>();
  /** The call that each kept output came from. */
  readonly #outputs = new Map<string, string>();
  /** How many turns came before each entry. */
  readonly #turnsBefore = new Map<string | undefined, number>();
  #open: { readonly turn: Turn; readonly calls: readonly ToolCall[] } | undefined;
  #entriesRead = 0;
  #compactedTurns = 0;

  constructor(place: Place, checks: readonly CheckPattern[]) {
    this.#place = place;
    this.#checks = checks;
  }

  /** The turns that the host has not compacted away. */
  get heldTurns(): Turn[] {
    return this.turns.slice(this.#compactedTurns);
  }

  /** The calls that the host has not compacted away. */
  get held(): IndexedCall[] {
    return this.heldTurns.flatMap(({ calls }) => calls);
  }

  /** Reads what the branch has gained, then the last turn of a request, which a host may not have saved yet. */
  update(branch: readonly BranchEntry[], messages: readonly Message[] = []): this {
    for (const entry of branch.slice(this.#entriesRead)) this.#read(entry);
    this.#entriesRead = branch.length;
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    // senpi hands over its own notices as user messages, so prompts are taken from the branch alone.
    for (const message of lastReply < 0 ? [] : messages.slice(lastReply))
      if (message.role !== "user") this.#add(message);
    return this;
  }

  /** The calls whose content a recall of this id returns: a result's, a turn's or a kept output's. */
  sourcesOf(id: string): IndexedCall[] {
    const callId = this.#outputs.get(id);
    return this.all.filter((each) => each.id === id || each.call.id === callId || turnId(each.turn) === id);
  }

  #read(entry: BranchEntry): void {
    this.#turnsBefore.set(entry.id, this.turns.length);
    if (entry.type === "message" && entry.message) this.#add(entry.message as Message);
    if (entry.type === "compaction") {
      this.#compactedTurns = this.#turnsBefore.get(entry.firstKeptEntryId ?? entry.id) ?? this.turns.length;
    }
    const nested = entry.customType === NESTED_ENTRY ? nestedSchema.safeParse(entry.data).data : undefined;
    if (nested) this.#nested.set(nested.parentId, nested.steps);
    const output = entry.customType === OUTPUT_ENTRY ? outputSchema.safeParse(entry.data).data : undefined;
    if (output) this.#outputs.set(output.id, output.toolCallId);
  }

  #add(message: Message): void {
    const anchor = anchorOf(message);
    const parsed = this.#known.has(anchor) ? undefined : parseMessage(message);
    if (parsed === undefined) return;
    this.#known.add(anchor);
    const tokens = contentTokens(message.content);
    if (parsed.role === "user" || parsed.role === "assistant") {
      const text = parsed.role === "user" ? parsed.content : parsed.text;
      const { timestamp = 0 } = message;
      const turn: Turn = {
        number: this.turns.length + 1,
        role: parsed.role,
        anchor,
        timestamp,
        text,
        tokens,
        calls: [],
      };
      this.turns.push(turn);
      if (parsed.role === "assistant") this.#open = { turn, calls: parsed.calls };
    }
    if (parsed.role !== "toolResult" || this.#open === undefined) return;
    const { turn, calls } = this.#open;
    const call = calls.find(({ id }) => id === parsed.toolCallId);
    if (call === undefined) return;
    const inner = this.#nested.get(call.id) ?? [];
    this.#nested.delete(call.id);
    const indexed = this.#describe({
      anchor,
      turn,
      call,
      result: message,
      outcome: outcomeOf(call, parsed),
      tokens,
      inner,
    });
    turn.calls.push(indexed);
    this.all.push(indexed);
  }

  #describe(known: Omit<IndexedCall, "id" | "action" | "facts" | "paths">): IndexedCall {
    const { anchor, call, outcome, inner } = known;
    const recalled = call.tool === RECALL_TOOL ? this.sourcesOf(String(call.input.id).trim()) : [];
    const own = once(() => parseAction(call, this.#place));
    const action = once(() => (recalled.length > 0 ? recallAction(own(), recalled) : own()));
    const facts = once(() => deriveStep({ call, action: own(), outcome }, this.#checks));
    const paths = once(() =>
      [...new Set([action(), ...inner].flatMap(({ reads, writes }) => [...reads, ...writes]))].filter(Boolean),
    );
    return {
      ...known,
      id: `r${digest(anchor).slice(0, ID_CHARS)}`,
      get action() {
        return action();
      },
      get facts() {
        return facts();
      },
      get paths() {
        return paths();
      },
    };
  }
}

/** What the model calls a turn, such as m0012. */
export function turnId({ number }: Turn): string {
  return `m${String(number).padStart(4, "0")}`;
}

/** A recall shows again what other calls showed, so a later ban or pin must take it for those. */
function recallAction(own: Action, sources: readonly IndexedCall[]): Action {
  const [only] = sources;
  if (only && sources.length === 1 && only.inner.length === 0 && !only.action.changesFiles) return only.action;
  return { ...own, kind: "read", reads: sources.flatMap(({ paths }) => paths) };
}

function once<Value>(compute: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= compute());
}
