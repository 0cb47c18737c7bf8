import type { StepFacts } from "../evidence/step.ts";
import { NESTED_ENTRY, nestedSchema } from "./entries.ts";
import { dataOf, type History, type HistoryItem, type PromptItem, type ReplyItem, type ResultItem } from "./history.ts";
import { RECALL_TOOL } from "./recall.ts";
import { type CallRecord, IndexedCall, type Turn } from "./turn.ts";

/** A history's messages as numbered turns. It parses nothing: the calls are the record's own. */
export class Conversation {
  /** Oldest first, and only ever appended to, so a reader can keep a cursor. Compacted ones stay. */
  readonly calls: IndexedCall[] = [];
  readonly turns: Turn[] = [];
  /** The harness's summary of what it has compacted away. */
  compactionSummary: string | undefined;
  readonly #record: CallRecord;
  readonly #nested = new Map<string, readonly StepFacts[]>();
  /** How many turns came before each item, by its id. */
  readonly #turnsBefore = new Map<string | undefined, number>();
  #open: { readonly turn: Turn; readonly expected: number } | undefined;
  #itemsRead = 0;
  #compactedTurns = 0;

  constructor(record: CallRecord) {
    this.#record = record;
  }

  /** The turns that the harness has not compacted away. */
  get heldTurns(): Turn[] {
    return this.turns.slice(this.#compactedTurns);
  }

  /** Whether the newest turn has a call that has not returned. */
  get awaitsResult(): boolean {
    return this.#open !== undefined && this.#open.turn.calls.length < this.#open.expected;
  }

  /** Reads what the history has gained. */
  update(history: History): this {
    for (const item of history.slice(this.#itemsRead)) this.#read(item);
    this.#itemsRead = history.length;
    return this;
  }

  /** The calls whose content a recall of this id returns: a result's or a turn's. */
  sourcesOf(id: string): IndexedCall[] {
    const turn = this.turnNamed(id);
    return this.calls.filter((each) => each.turn === turn || each.id === id);
  }

  turnNamed(id: string): Turn | undefined {
    const turn = this.turns[Number(id.slice(1)) - 1];
    return turn && turnId(turn) === id ? turn : undefined;
  }

  #read(item: HistoryItem): void {
    this.#turnsBefore.set(item.id, this.turns.length);
    if (item.kind === "prompt" || item.kind === "reply") this.#addTurn(item);
    if (item.kind === "result") this.#addResult(item);
    if (item.kind === "compaction") {
      this.#compactedTurns = this.#turnsBefore.get(item.firstKeptId ?? item.id) ?? this.turns.length;
      this.compactionSummary = item.summary;
    }
    for (const { parentId, steps } of dataOf([item], NESTED_ENTRY, nestedSchema)) this.#nested.set(parentId, steps);
  }

  #addTurn(item: PromptItem | ReplyItem): void {
    const { kind, text, message } = item;
    if (message === undefined) return;
    const role = kind === "prompt" ? "user" : "assistant";
    const turn: Turn = {
      number: this.turns.length + 1,
      role,
      anchor: message.anchor,
      text,
      ...message.size(),
      calls: [],
    };
    this.turns.push(turn);
    if (kind === "reply") this.#open = { turn, expected: item.calls.length };
  }

  #addResult(result: ResultItem): void {
    const { call, message } = result;
    const turn = this.#open?.turn;
    if (turn === undefined || message === undefined) return;
    const inner = this.#nested.get(call.id) ?? [];
    this.#nested.delete(call.id);
    const recalled = call.tool === RECALL_TOOL ? this.sourcesOf(String(call.input.id).trim()) : [];
    const indexed = new IndexedCall(result, { turn, message, inner, recalled }, this.#record);
    turn.calls.push(indexed);
    this.calls.push(indexed);
  }
}

/** What the model calls a turn, such as m0012. */
export function turnId({ number }: Turn): string {
  return `m${String(number).padStart(4, "0")}`;
}
