import {
  type Advisor,
  type Card,
  type Catalogue,
  type Findings,
  keysOf,
  type Moment,
  type Situation,
} from "../advisors/advisor.ts";
import type { SetupChange } from "../advisors/controls.ts";
import type { Config } from "../config/schema.ts";
import type { RunEvent } from "../evidence/events.ts";
import type { Evidence } from "../evidence/record.ts";
import type { Request } from "../evidence/request.ts";
import type { RemoteJudge } from "../judge/remote.ts";
import { quoteLine } from "../lib/text/quote.ts";
import { type Wait, waitFor } from "../lib/wait.ts";
import { type Advice, NoteQueue } from "./notes.ts";
import { QuestionBatcher } from "./question-batcher.ts";
import { guarded, type Round, Rounds } from "./rounds.ts";
import { sharedState } from "./state.ts";

/** The local judge answers without I/O, so this bound is only a backstop. */
const LOCAL_WAIT_MS = 1000;

interface EngineSetup {
  readonly config: Config;
  readonly evidence: Evidence;
  readonly advisors: readonly Advisor[];
  /** Absent when the local judge answers everything. */
  readonly judge: RemoteJudge | undefined;
  readonly redact: (text: string) => string;
  readonly catalogue: () => Catalogue;
  /** The keys of the notes and cards that this branch already holds, and that must not be repeated. */
  readonly givenKeys: Iterable<string>;
  /** Called when a round's last verdict is in, which may be turns later. */
  readonly onRound: (round: Round) => void;
  readonly onError: (error: unknown) => void;
}

/** Decides when the advisors look at the evidence, how long the agent waits for them, and what is said. */
export class Engine {
  readonly #setup: EngineSetup;
  readonly #advisors: readonly Advisor[];
  readonly #notes: NoteQueue;
  readonly #batcher: QuestionBatcher;
  readonly #rounds: Rounds;
  readonly #openRounds = new Set<Promise<void>>();
  /** What the coming request waits for. */
  #awaited:
    | { readonly work: Promise<void>; readonly deadline: number; readonly decisions: readonly string[] }
    | undefined;

  constructor(setup: EngineSetup) {
    const { config, evidence, judge, redact } = setup;
    this.#setup = setup;
    this.#advisors = setup.advisors.filter(
      ({ id, acts }) => config.decisions[id] && !(acts && config.mode === "advise"),
    );
    this.#notes = new NoteQueue(setup.givenKeys);
    this.#batcher = new QuestionBatcher(judge, config.limits.maxCallsPerAgentRun, () =>
      sharedState(evidence, config, redact),
    );
    this.#rounds = new Rounds(this.#batcher, this.#notes, setup.onError);
  }

  /** Records the event, and starts a round if it calls for one. Returns at once. */
  observe(event: RunEvent): void {
    const { evidence } = this.#setup;
    const { requestNumber } = evidence;
    evidence.apply(event);
    if (event.type === "prompt") this.#batcher.refill();
    // A weakened check is found just after its turn, and the advisors then look again.
    if (event.type === "turn" || (event.type === "comparison" && event.weakenings.length > 0)) this.#startRound("turn");
    if (evidence.requestNumber === requestNumber) return;
    this.#rounds.clear();
    this.#startRound("prompt");
  }

  /** Delays the coming request until its answers are in or overdue. A late answer serves the next request. */
  async settle(signal: AbortSignal | undefined): Promise<Wait | undefined> {
    const awaited = this.#awaited;
    this.#awaited = undefined;
    if (awaited === undefined || this.#setup.config.mode === "shadow") return undefined;
    const startedAt = performance.now();
    const how = await waitFor(awaited.work, awaited.deadline - startedAt, signal);
    if (how === "late") this.#setup.judge?.noteMissedWait();
    if (how === "cancelled") this.#batcher.cancel();
    const { decisions } = awaited;
    return decisions.length > 0 ? { ms: performance.now() - startedAt, decisions } : undefined;
  }

  /** Resolves when every verdict is in. For a replay, where no agent is kept waiting. */
  async idle(): Promise<void> {
    await Promise.all(this.#openRounds);
  }

  /** The one note for the coming request, if any. */
  takeAdvice(): Advice | undefined {
    return guarded(() => this.#notes.take(), this.#setup.onError);
  }

  /** Forgets the notes that have not been given. */
  dropAdvice(): void {
    this.#notes.clear();
  }

  /** Whether the coming request waits for an answer that may change the model, its level or its tools. */
  get awaitsEffects(): boolean {
    return this.#advisors.some(({ id, acts }) => acts && this.#awaited?.decisions.includes(id));
  }

  /** The changes that this request's rounds of one kind have asked for so far. Each is given once. */
  takeEffects(moment: Moment): SetupChange[] {
    return this.#rounds.takeEffects(moment);
  }

  /** Where the run stands between rounds. Undefined until there is a request. */
  situation(): Situation | undefined {
    const { request } = this.#setup.evidence;
    return request && this.#situation("turn", request);
  }

  /** The cards owed to the user now that the agent has ended its run. */
  conclude(): Card[] {
    const situation = this.situation();
    if (situation === undefined) return [];
    const wasShown = (key: string): boolean => this.#notes.wasGiven(key);
    const cards = this.#advisors.flatMap(
      (advisor) => guarded(() => advisor.conclude?.(situation, wasShown), this.#setup.onError) ?? [],
    );
    for (const key of cards.flatMap(keysOf)) this.#notes.markGiven(key);
    return cards;
  }

  /** Takes a live run's findings in place of a judge's, for a replay that has none to ask. */
  recall(findings: Findings): void {
    this.#rounds.found = { ...this.#rounds.found, ...findings };
  }

  /** Drops every question still with the judge. */
  cancel(): void {
    this.#batcher.cancel();
  }

  #situation(moment: Moment, request: Request): Situation {
    const { config, evidence, redact } = this.#setup;
    return {
      moment,
      request,
      evidence,
      config,
      catalogue: this.#setup.catalogue(),
      found: () => this.#rounds.found,
      callsLeft: () => this.#batcher.callsLeft,
      quote: (text, maxChars) => quoteLine(text, redact, maxChars),
    };
  }

  #startRound(moment: Moment): void {
    const { evidence, judge, onRound, onError } = this.#setup;
    if (evidence.request === undefined) return;
    const situation = this.#situation(moment, evidence.request);
    const { round, awaited, done, decisions } = this.#rounds.start(this.#advisors, situation);
    this.#awaited = { work: awaited, decisions, deadline: performance.now() + (judge?.waitMs ?? LOCAL_WAIT_MS) };
    const recorded = done.then(() => onRound(round)).catch(onError);
    this.#openRounds.add(recorded);
    void recorded.then(() => this.#openRounds.delete(recorded));
  }
}
