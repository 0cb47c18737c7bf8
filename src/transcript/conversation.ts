import { type Entry, NESTED_ENTRY, nestedSchema } from "../adapters/pi/entries.ts";
import { parseMessage } from "../adapters/pi/messages.ts";
import { boundTokens } from "../adapters/pi/signed-thinking.ts";
import type { ToolCall } from "../evidence/call.ts";
import type { CheckPattern } from "../evidence/checks/check.ts";
import type { StepFacts } from "../evidence/step.ts";
import type { AgentPlace } from "../evidence/vocabulary.ts";
import { contentTokens } from "../lib/text/tokens.ts";
import { RECALL_TOOL } from "./recall.ts";
import { IndexedCall, type Project, type Turn } from "./turn.ts";
import { anchorOf, type Message } from "./view.ts";

export type { IndexedCall, Turn };

/** The turns and calls of one branch. Each message is parsed once. */
export class CallIndex {
  /** Oldest first, and only ever appended to, so a reader can keep a cursor. Compacted ones stay. */
  readonly all: IndexedCall[] = [];
  readonly turns: Turn[] = [];
  readonly #project: Project;
  readonly #known = new Set<string>();
  readonly #nested = new Map<string, readonly StepFacts[]>();
  /** How many turns came before each entry. */
  readonly #turnsBefore = new Map<string | undefined, number>();
  #open: { readonly turn: Turn; readonly calls: readonly ToolCall[] } | undefined;
  #entriesRead = 0;
  #compactedTurns = 0;

  constructor(place: AgentPlace, checks: readonly CheckPattern[]) {
    this.#project = { place, checks };
  }

  /** The turns that the host has not compacted away. */
  get heldTurns(): Turn[] {
    return this.turns.slice(this.#compactedTurns);
  }

  /** Whether the newest turn has a call that has not returned. */
  get awaitsResult(): boolean {
    return this.#open !== undefined && this.#open.turn.calls.length < this.#open.calls.length;
  }

  /** Reads what the branch has gained, then the last turn of a request, which a host may not have saved yet. */
  update(branch: readonly Entry[], messages: readonly Message[] = []): this {
    for (const entry of branch.slice(this.#entriesRead)) this.#read(entry);
    this.#entriesRead = branch.length;
    const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
    // senpi hands over its own notices as user messages, so prompts are taken from the branch alone.
    for (const message of lastReply < 0 ? [] : messages.slice(lastReply))
      if (message.role !== "user") this.#add(message);
    return this;
  }

  /** The calls whose content a recall of this id returns: a result's or a turn's. */
  sourcesOf(id: string): IndexedCall[] {
    const turn = this.turnNamed(id);
    return this.all.filter((each) => each.turn === turn || each.id === id);
  }

  turnNamed(id: string): Turn | undefined {
    const turn = this.turns[Number(id.slice(1)) - 1];
    return turn && turnId(turn) === id ? turn : undefined;
  }

  #read(entry: Entry): void {
    this.#turnsBefore.set(entry.id, this.turns.length);
    if (entry.type === "message" && entry.message) this.#add(entry.message as Message);
    if (entry.type === "compaction") {
      this.#compactedTurns = this.#turnsBefore.get(entry.firstKeptEntryId ?? entry.id) ?? this.turns.length;
    }
    const nested = entry.customType === NESTED_ENTRY ? nestedSchema.safeParse(entry.data).data : undefined;
    if (nested) this.#nested.set(nested.parentId, nested.steps);
  }

  #add(message: Message): void {
    const anchor = anchorOf(message);
    if (this.#known.has(anchor)) return;
    this.#known.add(anchor);
    if (message.role === "toolResult") this.#addResult(anchor, message);
    else this.#addTurn(anchor, message);
  }

  #addTurn(anchor: string, message: Message): void {
    const parsed = parseMessage(message);
    if (parsed?.role !== "user" && parsed?.role !== "assistant") return;
    const { timestamp = 0, content } = message;
    const turn: Turn = {
      number: this.turns.length + 1,
      role: parsed.role,
      anchor,
      timestamp,
      text: parsed.role === "user" ? parsed.content : parsed.text,
      tokens: contentTokens(content),
      reasoning: boundTokens(message),
      message,
      calls: [],
    };
    this.turns.push(turn);
    if (parsed.role !== "assistant") return;
    this.#open = { turn, calls: parsed.calls };
  }

  #addResult(anchor: string, result: Message): void {
    const call = this.#open?.calls.find(({ id }) => id === result.toolCallId);
    if (this.#open === undefined || call === undefined) return;
    const { turn } = this.#open;
    const inner = this.#nested.get(call.id) ?? [];
    this.#nested.delete(call.id);
    const recalled = call.tool === RECALL_TOOL ? this.sourcesOf(String(call.input.id).trim()) : [];
    const indexed = new IndexedCall({ anchor, turn, call, result, inner, recalled }, this.#project);
    turn.calls.push(indexed);
    this.all.push(indexed);
  }
}

/** What the model calls a turn, such as m0012. */
export function turnId({ number }: Turn): string {
  return `m${String(number).padStart(4, "0")}`;
}
