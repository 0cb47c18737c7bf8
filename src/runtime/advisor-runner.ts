import { surviveAbort } from "../adapters/pi/abort-guard.ts";
import type { Host, HostEvents } from "../adapters/pi/api.ts";
import { HostCatalogue } from "../adapters/pi/catalogue.ts";
import { dataOf, type Entry } from "../adapters/pi/entries.ts";
import { userText } from "../adapters/pi/prompts.ts";
import { keysOf } from "../advisors/advisor.ts";
import type { Effect, Opening } from "../advisors/controls.ts";
import { ADVISORS } from "../advisors/registry.ts";
import type { Config } from "../config/schema.ts";
import { CARD_ENTRY, cardSchema } from "../engine/cards.ts";
import { Engine } from "../engine/engine.ts";
import type { RunEvent } from "../evidence/events.ts";
import type { Evidence } from "../evidence/record.ts";
import { isGoAhead, type Request } from "../evidence/request.ts";
import type { RemoteJudge } from "../judge/remote.ts";
import type { Message } from "../transcript/view.ts";
import type { Delivery } from "./edit-log.ts";
import type { Signals } from "./events.ts";
import type { Follower, Recorder } from "./recorder.ts";

/** What a run needs of its session. */
interface RunSetup {
  readonly host: Host;
  readonly config: Config;
  readonly recorder: Recorder;
  readonly judge: RemoteJudge | undefined;
  readonly delivery: Delivery;
  readonly redact: (text: string) => string;
  branch(): readonly Entry[];
  emit<Name extends keyof Signals>(name: Name, event: Signals[Name]): Promise<unknown>;
  showCard(customType: string, data: unknown): void;
  reportError(error: unknown): void;
}

/** Judges the agent along one branch: the record's events in, the engine's effects out. */
export class Run implements Follower {
  readonly evidence: Evidence;
  readonly engine: Engine;
  readonly #setup: RunSetup;
  readonly #catalogue: HostCatalogue;
  /** Picks out the message that the coming request ends with. Set once a request, so no note lands in the past. */
  #isAnchor: ((message: Message) => boolean) | undefined;
  #stopWarming: (() => void) | undefined;
  #describeOpening: ((prompt: string) => Opening | undefined) | undefined;
  /** The prompt that is opening a run, until its effects have been taken. */
  #openingPrompt: string | undefined;
  #closed = false;

  constructor(setup: RunSetup) {
    const { host, config, judge, redact, delivery } = setup;
    this.#setup = setup;
    this.evidence = setup.recorder.evidence;
    this.#catalogue = new HostCatalogue(host);
    this.engine = new Engine({
      config,
      evidence: this.evidence,
      advisors: ADVISORS,
      judge,
      redact,
      catalogue: () => ({
        ...this.#catalogue.current(),
        opening: this.#openingPrompt === undefined ? undefined : this.#describeOpening?.(this.#openingPrompt),
      }),
      spoken: [...delivery.spoken, ...dataOf(setup.branch(), CARD_ENTRY, cardSchema).flatMap(keysOf)],
      onRound: (round) => {
        if (!this.#closed) void setup.emit("jev:round", round);
      },
      onError: (error) => setup.reportError(error),
    });
  }

  opening(request: Request, { prompt = "", systemPromptOptions }: HostEvents["before_agent_start"]): void {
    this.#catalogue.refreshSkills(systemPromptOptions?.skills);
    // A bare "continue" starts no round, and must not pick up the late answer of an earlier one.
    this.#openingPrompt = this.evidence.request !== undefined && isGoAhead(request) ? undefined : prompt;
    this.observe({ type: "prompt", request }, (message) => userText(message)?.includes(prompt) ?? false);
  }

  observe(event: RunEvent, isAnchor?: (message: Message) => boolean): void {
    this.engine.observe(event);
    this.#isAnchor = isAnchor ?? this.#isAnchor;
    void this.#setup.emit("jev:observed", event);
    if (event.type !== "reply" || event.interrupted || !this.#speaks) return;
    for (const card of this.engine.conclude()) this.#setup.showCard(CARD_ENTRY, card);
  }

  describeOpeningsWith(describe: (prompt: string) => Opening | undefined): void {
    this.#describeOpening = describe;
  }

  /**
   * The changes for the request that has just opened a run, if one has. From `context` they would come a request
   * late, so the prompt's one wait is spent here when they depend on it. An answer that misses it is never applied.
   */
  async openingEffects(signal: AbortSignal | undefined): Promise<Effect[] | undefined> {
    if (this.#openingPrompt === undefined) return undefined;
    this.#openingPrompt = undefined;
    if (this.engine.awaitsEffects) await this.#wait(signal);
    return this.#closed || signal?.aborted ? undefined : this.engine.takeEffects("prompt");
  }

  started(): void {
    this.#stopWarming ??= this.#setup.judge?.keepWarm();
  }

  ended(): void {
    this.#stopWarming?.();
    this.#stopWarming = undefined;
    this.#isAnchor = undefined;
  }

  /** Decides the note for the request that these messages are about to become. */
  async beforeRequest(messages: readonly Message[], signal: AbortSignal | undefined): Promise<void> {
    const tail = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    // With no anchor this is a retry, a compaction or a cache keep-alive, and nothing is decided.
    const anchor = this.#isAnchor && tail.findLast(this.#isAnchor);
    if (anchor === undefined) return;
    this.#isAnchor = undefined;
    await this.#wait(signal);
    if (signal?.aborted) return surviveAbort(signal);
    if (this.#closed) return;
    const advice = this.engine.takeAdvice();
    if (advice === undefined) return;
    if (this.#speaks) this.#setup.delivery.addNote(anchor, advice);
    void this.#setup.emit("jev:advice", { advice, delivered: this.#speaks });
  }

  close(): void {
    this.#closed = true;
    this.ended();
    this.engine.cancel();
  }

  get #speaks(): boolean {
    return this.#setup.config.mode !== "shadow";
  }

  async #wait(signal: AbortSignal | undefined): Promise<void> {
    const waited = await this.engine.settle(signal);
    if (waited !== undefined) void this.#setup.emit("jev:waited", waited);
  }
}
