import { estimateTokens } from "../lib/text/tokens.ts";
import { type ActiveEdit, type Stub, type Summary, stubsByAnchor } from "./edits.ts";
import type { IndexedCall, Turn } from "./turn.ts";

/** What the model holds: the turns that compaction has left, under the edits in force. */
export class ContextWindow {
  readonly edits: readonly ActiveEdit[];
  /** The replies that have lost their thinking. */
  readonly lost: ReadonlySet<string>;
  readonly stubs: ReadonlyMap<string, Stub>;
  /** The calls whose own results the model sees. */
  readonly intact: IndexedCall[] = [];
  /** The outermost summary over each turn that has one. */
  readonly covers = new Map<Turn, Summary>();
  #turns: readonly Turn[];
  /** The tokens of the pins that follow each anchor. */
  readonly #pins = new Map<string, number>();
  /** For each turn: its own tokens, and those of all that comes before it, pins included. */
  readonly #sizes: { readonly own: number; readonly before: number; readonly through: number }[] = [];
  /** For each turn: the tokens of bound thinking that the model holds, up to and with its own. */
  readonly #reasoning: number[] = [];

  constructor(turns: readonly Turn[], edits: readonly ActiveEdit[], lost: ReadonlySet<string> = new Set()) {
    this.#turns = turns;
    this.lost = lost;
    this.edits = edits;
    this.stubs = stubsByAnchor(edits);
    for (const { anchor, text } of edits.filter((edit) => edit.kind === "pin")) {
      this.#pins.set(anchor, (this.#pins.get(anchor) ?? 0) + estimateTokens(text));
    }
    const summaries = edits.filter((edit) => edit.kind === "summary");
    const spans = summaries.map((summary) => ({ summary, turns: this.turnsOf(summary) }));
    for (const span of spans.sort((one, other) => one.turns.length - other.turns.length)) {
      for (const turn of span.turns) this.covers.set(turn, span.summary);
    }
    this.#weighNewTurns();
  }

  get turns(): readonly Turn[] {
    return this.#turns;
  }

  /** The window of the same branch later on. Mostly the branch has only grown, and just its end is weighed. */
  updated(turns: readonly Turn[], edits: readonly ActiveEdit[]): ContextWindow {
    if (edits !== this.edits || turns[0] !== this.#turns[0]) return new ContextWindow(turns, edits, this.lost);
    // The last turn may have gained results.
    const last = this.#turns.at(-1);
    while (last && this.intact.at(-1)?.turn === last) this.intact.pop();
    this.#sizes.pop();
    this.#reasoning.pop();
    this.#turns = turns;
    this.#weighNewTurns();
    return this;
  }

  /** Those of its turns that are still held. */
  turnsOf({ from, to }: Pick<Summary, "from" | "to">): Turn[] {
    const first = this.turns.findIndex(({ anchor }) => anchor === from);
    return this.turns.slice(Math.max(0, first), this.turns.findIndex(({ anchor }) => anchor === to) + 1);
  }

  /** Whether the model sees the turn itself, and no summary in its place. */
  shows(turn: Turn): boolean {
    const cover = this.covers.get(turn);
    return cover === undefined || (cover.keeps?.includes(turn.anchor) ?? false);
  }

  /** Without the pins that follow it. */
  tokensOf({ number }: Turn): number {
    return this.#sizes[this.#positionOf(number)]?.own ?? 0;
  }

  /** From the turn of that number to the end, with the pins among those turns. */
  tokensFrom(number = 0): number {
    const total = this.#sizes.at(-1)?.through ?? 0;
    return total - (this.#sizes[Math.max(0, this.#positionOf(number))]?.before ?? total);
  }

  /** The tokens of thinking that a change to the results of that turn would lose. */
  reasoningAfter(number: number): number {
    const position = Math.min(this.#positionOf(number), this.#reasoning.length - 1);
    return (this.#reasoning.at(-1) ?? 0) - (this.#reasoning[position] ?? 0);
  }

  #positionOf(number: number): number {
    return number - (this.#turns[0]?.number ?? 0);
  }

  #weighNewTurns(): void {
    for (const turn of this.#turns.slice(this.#sizes.length)) {
      const cover = this.covers.get(turn);
      const previous = this.#turns[this.#sizes.length - 1];
      const opensCover = cover !== undefined && cover !== (previous && this.covers.get(previous));
      const own = (opensCover ? estimateTokens(cover.text) : 0) + (this.shows(turn) ? this.#weigh(turn) : 0);
      const before = this.#sizes.at(-1)?.through ?? 0;
      this.#sizes.push({ own, before, through: before + own + this.#pinnedAfter(turn) });
      const thinks = this.shows(turn) && !this.lost.has(turn.anchor);
      this.#reasoning.push((this.#reasoning.at(-1) ?? 0) + (thinks ? turn.reasoning : 0));
    }
  }

  #pinnedAfter(turn: Turn): number {
    if (this.#pins.size === 0) return 0;
    return [turn, ...turn.calls].reduce((total, { anchor }) => total + (this.#pins.get(anchor) ?? 0), 0);
  }

  #weigh({ anchor, tokens, reasoning, calls }: Turn): number {
    let total = this.lost.has(anchor) ? tokens - reasoning : tokens;
    for (const call of calls) {
      const stub = this.stubs.get(call.anchor);
      if (stub === undefined) this.intact.push(call);
      total += stub ? estimateTokens(stub.text) : call.tokens;
    }
    return total;
  }
}
