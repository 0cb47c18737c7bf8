import {
  type Advisor,
  type Findings,
  type Inquiry,
  type Moment,
  type Situation,
  silent,
  type Verdict,
} from "../advisors/advisor.ts";
import type { SetupChange } from "../advisors/controls.ts";
import type { NoteQueue } from "./notes.ts";
import type { OpenInquiry, QuestionBatcher } from "./question-batcher.ts";

/** One look at the evidence by every advisor, and what came of it. */
export interface Round {
  readonly moment: Moment;
  /** The turn that it advises, counted from 0 within the request. */
  readonly turn: number;
  readonly verdicts: Map<Advisor, Verdict>;
}

/** Neither promise rejects. */
interface Progress {
  /** Settles when the agent may go on. */
  readonly awaited: Promise<void>;
  /** Settles when every verdict is in. */
  readonly done: Promise<void>;
  /** The decisions on whose behalf the agent is held. */
  readonly decisions: readonly string[];
}

/** One advisor's fault silences that advisor alone. */
export function guarded<Result>(step: () => Result, onError: (error: unknown) => void): Result | undefined {
  try {
    return step();
  } catch (error) {
    onError(error);
    return undefined;
  }
}

/** Runs each advisor, asks its questions, and stores its verdict's note, findings or change. */
export class Rounds {
  readonly #batcher: QuestionBatcher;
  readonly #notes: NoteQueue;
  readonly #onError: (error: unknown) => void;
  #effects: Record<Moment, SetupChange[]> = { prompt: [], turn: [] };
  /** What the request's rounds have found so far. */
  found: Findings = {};

  constructor(batcher: QuestionBatcher, notes: NoteQueue, onError: (error: unknown) => void) {
    this.#batcher = batcher;
    this.#notes = notes;
    this.#onError = onError;
  }

  start(advisors: readonly Advisor[], situation: Situation): Progress & { readonly round: Round } {
    const round: Round = { moment: situation.moment, turn: situation.evidence.turn, verdicts: new Map() };
    const open = advisors
      .filter(({ moments }) => moments.includes(round.moment))
      .flatMap((advisor) => this.#take(round, advisor, () => advisor.consider(situation)));
    return { round, ...this.#inquire(round, open) };
  }

  takeEffects(moment: Moment): SetupChange[] {
    return this.#effects[moment].splice(0);
  }

  /** Drops all that belonged to the last request. */
  clear(): void {
    this.#batcher.cancel();
    this.#notes.clear();
    this.found = {};
    this.#effects = { prompt: [], turn: [] };
  }

  #inquire(round: Round, open: readonly OpenInquiry[]): Progress {
    const batches = this.#batcher.ask(round.moment, open).map((batch) => {
      // The agent does not wait for an answer whose note would be outranked by one that is ready.
      const holdsAgent = !batch.remote || batch.decisive.some(({ advisor }) => !this.#notes.outranks(advisor));
      const next = batch.answers.then((answers) => {
        if (answers === undefined) return undefined;
        const followUps = batch.open.flatMap(({ advisor, inquiry }) =>
          this.#take(round, advisor, () => inquiry.read(answers)),
        );
        return this.#inquire(round, followUps);
      });
      return { holdsAgent, next, decisions: holdsAgent ? batch.decisive.map(({ advisor }) => advisor.id) : [] };
    });
    const all = (pending: Promise<unknown>[]): Promise<void> => Promise.all(pending).then(() => {}, this.#onError);
    return {
      decisions: batches.flatMap(({ decisions }) => decisions),
      awaited: all(batches.filter(({ holdsAgent }) => holdsAgent).map(async ({ next }) => (await next)?.awaited)),
      done: all(batches.map(async ({ next }) => (await next)?.done)),
    };
  }

  /** Stores an advisor's verdict, or returns its question. */
  #take(round: Round, advisor: Advisor, step: () => Verdict | Inquiry): OpenInquiry[] {
    const result = guarded(step, this.#onError) ?? silent("it met an internal error");
    if (result.kind === "inquiry") {
      round.verdicts.set(advisor, silent("there was nothing new to ask, or the question was cancelled"));
      return [{ advisor, inquiry: result }];
    }
    round.verdicts.set(advisor, result);
    this.found = { ...this.found, ...result.findings };
    if (result.kind === "note") this.#notes.add(advisor, result.note);
    else if (result.effect) this.#effects[round.moment].push(result.effect);
    return [];
  }
}
