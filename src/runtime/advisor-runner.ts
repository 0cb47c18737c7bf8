import { keysOf } from "../advisors/advisor.ts";
import type { SetupAtRunStart, SetupChange } from "../advisors/controls.ts";
import { ADVISORS } from "../advisors/registry.ts";
import { CARD_ENTRY, cardSchema } from "../engine/cards.ts";
import { Engine } from "../engine/engine.ts";
import type { RunEvent } from "../evidence/events.ts";
import type { Evidence } from "../evidence/record.ts";
import { isGoAhead, type Request } from "../evidence/request.ts";
import type { RemoteJudge } from "../judge/remote.ts";
import { STOPPED_ENTRY } from "../transcript/entries.ts";
import { dataOf } from "../transcript/history.ts";
import type { EditLog } from "./edit-log.ts";
import type { SessionEvents } from "./events.ts";
import type { SessionServices } from "./services.ts";

interface Setup extends SessionServices {
  readonly evidence: Evidence;
  readonly edits: EditLog;
  readonly judge: RemoteJudge | undefined;
}

/** Runs the engine along one branch: the record's events in; notes, cards and effects out. */
export class AdvisorRunner {
  readonly engine: Engine;
  /** Set by the feature that may switch the model, its level or its tools. */
  describeOpening: ((prompt: string) => SetupAtRunStart | undefined) | undefined;
  readonly #session: Setup;
  /** A prompt or a turn has come since the last note was decided. */
  #isNoteDue = false;
  #stopWarming: (() => void) | undefined;
  /** The prompt that is opening a run, until its effects have been taken. */
  #openingPrompt: string | undefined;
  #closed = false;

  constructor(session: Setup) {
    const { harness, config, evidence, judge, redact } = session;
    this.#session = session;
    this.engine = new Engine({
      config,
      evidence,
      advisors: ADVISORS,
      judge,
      redact,
      catalogue: () => ({
        opening: this.#openingPrompt === undefined ? undefined : this.describeOpening?.(this.#openingPrompt),
        ...harness.catalogue(),
      }),
      givenKeys: [...session.edits.noteKeys, ...dataOf(session.history(), CARD_ENTRY, cardSchema).flatMap(keysOf)],
      onRound: (round) => {
        if (!this.#closed) void session.emit("round", round);
      },
      onError: (error) => session.reportError(error),
    });
  }

  /** Call it before the request is observed. */
  opening(prompt: string, request: Request): void {
    // A bare "continue" starts no round, and must not pick up the late answer of an earlier one.
    this.#openingPrompt = this.#session.evidence.request !== undefined && isGoAhead(request) ? undefined : prompt;
  }

  observe(event: RunEvent): void {
    this.engine.observe(event);
    this.#isNoteDue ||= event.type === "prompt" || event.type === "turn";
    if (event.type === "reply") this.#dropNotes();
    void this.#session.emit("observed", event);
    if (event.type !== "reply" || event.interrupted || !this.#speaks) return;
    for (const card of this.engine.conclude()) {
      this.#session.save(CARD_ENTRY, card);
      void this.#session.emit("verdict", card);
    }
  }

  /**
   * The changes for the request that has just opened a run, if one has. At the request they would come too late, so
   * the prompt's one wait is spent here when they depend on it. An answer that misses it is never applied.
   */
  async openingEffects(signal: AbortSignal | undefined): Promise<SetupChange[] | undefined> {
    if (this.#openingPrompt === undefined) return undefined;
    this.#openingPrompt = undefined;
    if (this.engine.awaitsEffects) await this.#wait(signal);
    return this.#closed || signal?.aborted ? undefined : this.engine.takeEffects("prompt");
  }

  runStarted(): void {
    this.#stopWarming ??= this.#session.judge?.keepWarm();
  }

  runEnded(): void {
    this.#stopWarming?.();
    this.#stopWarming = undefined;
    this.#dropNotes();
  }

  async decideNote({ isNew, signal, offerNote }: SessionEvents["request"]): Promise<void> {
    if (!isNew || !this.#isNoteDue) return;
    this.#isNoteDue = false;
    await this.#wait(signal);
    if (this.#closed) return;
    // The history alone would not show that Esc came before this request, and not during its reply.
    if (signal?.aborted) return this.#session.save(STOPPED_ENTRY, {});
    const advice = this.engine.takeAdvice();
    if (advice === undefined) return;
    if (this.#speaks) offerNote(advice);
    void this.#session.emit("advice", { advice, delivered: this.#speaks });
  }

  close(): void {
    this.#closed = true;
    this.runEnded();
    this.engine.cancel();
  }

  get #speaks(): boolean {
    return this.#session.config.mode !== "shadow";
  }

  /** A note does not outlive its run, since a resumed session would not have it. */
  #dropNotes(): void {
    this.#isNoteDue = false;
    this.engine.dropAdvice();
  }

  async #wait(signal: AbortSignal | undefined): Promise<void> {
    if (this.#session.harness.isReplay) return this.engine.idle();
    const waited = await this.engine.settle(signal);
    if (waited !== undefined) void this.#session.emit("waited", waited);
  }
}
