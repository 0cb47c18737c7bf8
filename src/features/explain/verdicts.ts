import type { Advisor, Note, Verdict } from "../../advisors/advisor.ts";
import { ACT_DECISIONS } from "../../advisors/registry.ts";
import type { Config } from "../../config/schema.ts";
import {
  type ActDecision,
  DECISION_ENTRY,
  followUpSchema,
  preflightSchema,
  preflightText,
} from "../../engine/decisions.ts";
import type { Advice } from "../../engine/notes.ts";
import type { Round } from "../../engine/rounds.ts";
import { plural } from "../../lib/text/words.ts";
import { dataOf, type History } from "../../transcript/history.ts";

/** A point in the run. `Evidence` fits this, and is always the current one. */
interface RunPosition {
  readonly requestNumber: number;
  readonly turn: number;
}

interface GivenAdvice extends RunPosition {
  readonly advice: Advice;
  readonly delivered: boolean;
}

/** `turn` is the one that was asked about; a late answer comes in at a later one. */
interface RecordedVerdict extends RunPosition {
  readonly advisor: Advisor;
  readonly verdict: Verdict;
  readonly answeredAtTurn: number;
}

/** Each advisor's last verdict, and what became of it. */
export class VerdictLog {
  readonly #position: RunPosition;
  readonly #saidBefore: ReadonlySet<string>;
  readonly #last = new Map<string, RecordedVerdict>();
  readonly #given: GivenAdvice[] = [];
  /** The request in which each model, level or tool was last switched to. */
  readonly #appliedIn = new Map<string | undefined, number>();

  /** `saidBefore` has the keys of the notes that the branch already holds. */
  constructor(position: RunPosition, saidBefore: Iterable<string>) {
    this.#position = position;
    this.#saidBefore = new Set(saidBefore);
  }

  addRound({ turn, verdicts }: Round): void {
    const { requestNumber, turn: answeredAtTurn } = this.#position;
    // A round for a turn that has not happened belongs to an earlier request, which a new one has cancelled.
    if (turn > answeredAtTurn) return;
    for (const [advisor, verdict] of verdicts) {
      const known = this.#last.get(advisor.id);
      if (known?.requestNumber === requestNumber && known.turn > turn) continue;
      this.#last.set(advisor.id, { advisor, verdict, requestNumber, turn, answeredAtTurn });
    }
  }

  addAdvice(advice: Advice, delivered: boolean): void {
    const { requestNumber, turn } = this.#position;
    this.#given.push({ advice, delivered, requestNumber, turn });
  }

  addAct(act: ActDecision): void {
    if (act.kind !== "switch") return;
    for (const name of [act.model, act.thinkingLevel, ...(act.activatedTools ?? [])]) {
      this.#appliedIn.set(name, this.#position.requestNumber);
    }
  }

  /** Undefined until the decision has had a round. The text is not redacted. */
  explain(decision: string): string | undefined {
    const recorded = this.#last.get(decision);
    if (recorded === undefined) return undefined;
    const { verdict, turn, requestNumber } = recorded;
    const moment = turn === 0 ? "at the prompt" : `after turn ${turn}`;
    const when = requestNumber === this.#position.requestNumber ? moment : `${moment} of an earlier request`;
    if (verdict.kind === "note") return `${this.#describeDelivery(recorded, verdict.note)} (${when})`;
    if (verdict.effect === undefined) return `silent: ${verdict.reason} (${when})`;
    const applied = this.#appliedIn.get(verdict.effect.name) === requestNumber;
    return `${applied ? "applied" : "not applied"}: ${verdict.reason} (${when})`;
  }

  #describeDelivery({ advisor, requestNumber, turn, answeredAtTurn }: RecordedVerdict, { key, text }: Note): string {
    const since = this.#given.filter((given) => given.requestNumber === requestNumber && given.turn >= turn);
    const own = since.find(({ advice }) => advice.key === key);
    if (own) return `${own.delivered ? "said" : "would have said, but for shadow mode"}: "${text}"`;
    if (this.#saidBefore.has(key) || this.#given.some(({ advice }) => advice.key === key)) {
      return `already said: "${text}"`;
    }
    const priorityOf = ({ advice }: GivenAdvice): number => this.#last.get(advice.advisor)?.advisor.priority ?? 0;
    const winner = since.find((given) => given.turn <= answeredAtTurn + 1 && priorityOf(given) > advisor.priority);
    if (winner) return `outranked by ${winner.advice.advisor}: "${text}"`;
    return `not said, since no request has come while it applied: "${text}"`;
  }
}

/** Preflight and the follow-up are decided outside the rounds, so what they did is read from the branch. */
export function explainDecision(decision: string, { mode }: Config, verdicts: VerdictLog, history: History): string {
  if (mode !== "act" && ["completionFollowUp", "exactStatus"].includes(decision)) return "it works only in act mode";
  if (decision === "exactStatus") return "it gives no verdict: it only learns what a piped check exited with";
  if (decision === "completionFollowUp") {
    const asked = dataOf(history, DECISION_ENTRY, followUpSchema).length;
    return asked > 0
      ? `it has asked for a check ${plural(asked, "time")} on this branch`
      : "silent: no run has ended in need of one";
  }
  if (mode === "advise" && ACT_DECISIONS.some((name) => name === decision))
    return "it works only in act and shadow modes";
  if (decision !== "toolPreflight") return verdicts.explain(decision) ?? "no verdict yet";
  const last = dataOf(history, DECISION_ENTRY, preflightSchema).at(-1);
  return last ? preflightText(last) : "silent: no call has needed a check";
}
