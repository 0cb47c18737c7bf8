import * as z from "zod";
import { ADVISORS } from "../../advisors/registry.ts";
import type { Exchange } from "../../judge/exchange.ts";
import { addSpend, NO_SPEND, type Spend, spendOf } from "../../judge/spend.ts";
import type { Wait } from "../../lib/wait.ts";
import { dataOf, type History } from "../../transcript/history.ts";
import { addCost, type DecisionCost, NO_COST, totalAfter, USAGE_ENTRY, type UsageEntry, usageSchema } from "./entry.ts";

/** Which decision asks the questions whose ids start with each stem. The longest stem comes first. */
const QUESTION_OWNERS = [
  ...ADVISORS,
  { id: "toolPreflight", asks: ["outside_request"] },
  { id: "codeSearch", asks: ["search"] },
  { id: "architectureReview", asks: ["architecture"] },
]
  .flatMap(({ id, asks = [] }) => asks.map((stem) => ({ stem, decision: id })))
  .sort((one, other) => other.stem.length - one.stem.length);

const bodySchema = z.object({ questions: z.record(z.string(), z.unknown()) });

type Enabled = Readonly<Record<string, boolean>>;

/** A dialect may have added to the id's end. Where two decisions share a question, the first that is on pays. */
function decisionChargedFor(id: string, enabled: Enabled): string {
  return (
    QUESTION_OWNERS.find(({ stem, decision }) => enabled[decision] && `${id}_`.startsWith(`${stem}_`))?.decision ??
    "other"
  );
}

/** Each decision's part of a request, by the length of its questions. The parts add up to 1. */
function partsOf(body: string, enabled: Enabled): [decision: string, part: number][] {
  const sizes = Object.entries(bodySchema.parse(JSON.parse(body)).questions).map(([id, question]): [string, number] => [
    decisionChargedFor(id, enabled),
    JSON.stringify(question).length,
  ]);
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  return sizes.map(([decision, size]) => [decision, size / total]);
}

/** Adds up requests and waits until they are taken as an entry, so that each is saved exactly once. */
export class Meter {
  readonly #enabled: () => Enabled;
  #session = NO_SPEND;
  #turn = NO_SPEND;
  #decisions: Record<string, DecisionCost> = {};

  constructor(enabled: () => Enabled) {
    this.#enabled = enabled;
  }

  get total(): Spend {
    return addSpend(this.#session, this.#turn);
  }

  /** Continues from a branch's total. What has not been taken yet was still spent, and stays. */
  resumeFrom(history: History): void {
    this.#session = dataOf(history, USAGE_ENTRY, usageSchema).reduce(totalAfter, NO_SPEND);
  }

  addExchange(exchange: Exchange): void {
    const spend = spendOf(exchange);
    this.#turn = addSpend(this.#turn, spend);
    for (const [decision, part] of partsOf(exchange.body, this.#enabled())) {
      this.#charge(decision, { knownCost: spend.knownCost * part, unpriced: spend.estimatedCost === null });
    }
  }

  addWait({ ms, decisions }: Wait): void {
    for (const decision of decisions) this.#charge(decision, { waitedMs: Math.round(ms / decisions.length) });
  }

  /** Undefined when no request has ended. A wait for one that is still out is saved with that request. */
  take(turnIndex: number): UsageEntry | undefined {
    if (this.#turn.requests === 0) return undefined;
    const entry = { turnIndex, turn: this.#turn, session: this.total, decisions: this.#decisions };
    this.#session = entry.session;
    this.#turn = NO_SPEND;
    this.#decisions = {};
    return entry;
  }

  #charge(decision: string, share: Partial<DecisionCost>): void {
    this.#decisions[decision] = addCost(this.#decisions[decision] ?? NO_COST, share);
  }
}
