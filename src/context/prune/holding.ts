import type { IndexedCall, Turn } from "../calls.ts";
import { type Standing, type Stub, type Summary, stubsByAnchor } from "../edits.ts";
import { estimateTokens } from "../tokens.ts";

/** What the model holds: the turns that compaction has left, under the edits in force. */
export class Holding {
  readonly turns: readonly Turn[];
  readonly standing: readonly Standing[];
  readonly stubs: ReadonlyMap<string, Stub>;
  /** The calls whose own results the model sees. */
  readonly intact: IndexedCall[] = [];
  /** The outermost summary over each turn that has one. */
  readonly covers = new Map<Turn, Summary>();
  readonly #tokens = new Map<Turn, number>();

  constructor(turns: readonly Turn[], standing: readonly Standing[]) {
    this.turns = turns;
    this.standing = standing;
    this.stubs = stubsByAnchor(standing);
    const summaries = standing.filter((edit) => edit.kind === "summary");
    const spans = summaries.map((summary) => ({ summary, turns: this.turnsOf(summary) }));
    for (const span of spans.sort((one, other) => one.turns.length - other.turns.length)) {
      for (const turn of span.turns) this.covers.set(turn, span.summary);
    }
    let previous: Summary | undefined;
    for (const turn of turns) {
      const cover = this.covers.get(turn);
      const summaryTokens = cover && cover !== previous ? estimateTokens(cover.text) : 0;
      const shows = cover === undefined || cover.keeps?.includes(turn.anchor);
      this.#tokens.set(turn, summaryTokens + (shows ? this.#weigh(turn) : 0));
      previous = cover;
    }
  }

  /** Those of its turns that are still held. */
  turnsOf({ from, to }: Pick<Summary, "from" | "to">): Turn[] {
    const first = this.turns.findIndex(({ anchor }) => anchor === from);
    return this.turns.slice(Math.max(0, first), this.turns.findIndex(({ anchor }) => anchor === to) + 1);
  }

  tokensOf(turn: Turn): number {
    return this.#tokens.get(turn) ?? 0;
  }

  /** From the turn of that number to the end. */
  tokensFrom(number = 0): number {
    return this.turns.reduce((total, turn) => total + (turn.number >= number ? this.tokensOf(turn) : 0), 0);
  }

  #weigh({ tokens, calls }: Turn): number {
    let total = tokens;
    for (const call of calls) {
      const stub = this.stubs.get(call.anchor);
      if (stub === undefined) this.intact.push(call);
      total += stub ? estimateTokens(stub.text) : call.tokens;
    }
    return total;
  }
}
