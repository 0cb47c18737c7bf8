import type { Effect, Opening } from "../advisors/controls.ts";
import { ADVISORS } from "../advisors/registry.ts";
import type { Config } from "../config/schema.ts";
import type { Message } from "../context/view.ts";
import { Engine } from "../engine/engine.ts";
import type { Place } from "../evidence/call.ts";
import type { RunEvent } from "../evidence/events.ts";
import { Evidence } from "../evidence/record.ts";
import { isGoAhead } from "../evidence/request.ts";
import type { RemoteJudge } from "../judge/remote.ts";
import { CARD_ENTRY, cardSchema } from "../ledger/cards.ts";
import { dataOf, type Entry, INJECTED_ENTRY, NESTED_ENTRY } from "../session/entries.ts";
import { parseMessage } from "../session/messages.ts";
import { noticeEvent, replayBranch } from "../session/replay.ts";
import { digest } from "../text/digest.ts";
import { surviveAbort } from "./abort-guard.ts";
import type { Host, HostEvents } from "./api.ts";
import { HostCatalogue } from "./catalogue.ts";
import type { Delivery } from "./delivery.ts";
import { Prompts, userText } from "./prompts.ts";
import type { Signals } from "./signals.ts";
import { Turns } from "./turns.ts";

/** What a run needs of its session. */
interface RunSetup {
  readonly host: Host;
  readonly config: Config;
  readonly place: Place;
  readonly judge: RemoteJudge | undefined;
  readonly delivery: Delivery;
  readonly redact: (text: string) => string;
  branch(): readonly Entry[];
  emit<Name extends keyof Signals>(name: Name, event: Signals[Name]): Promise<unknown>;
  showCard(customType: string, data: unknown): void;
  reportError(error: unknown): void;
}

/** Follows the agent along one branch: host events in, the engine's effects out. */
export class Run {
  readonly prompts: Prompts;
  readonly turns: Turns;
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
    const { host, config, place, judge, redact, delivery } = setup;
    const branch = setup.branch();
    this.#setup = setup;
    this.evidence = new Evidence({
      place,
      checkPatterns: config.checks,
      countsBehavior: config.includeToolOutput,
    });
    this.evidence.restore(replayBranch(branch));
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
      spoken: [...delivery.spoken, ...dataOf(branch, CARD_ENTRY, cardSchema).map(({ key }) => key)],
      onRound: (round) => {
        if (!this.#closed) void setup.emit("jev:round", round);
      },
      onError: (error) => setup.reportError(error),
    });
    this.prompts = new Prompts((text) => host.appendEntry(INJECTED_ENTRY, { digest: digest(text) }));
    this.turns = new Turns(this.evidence, redact, (nested) => host.appendEntry(NESTED_ENTRY, nested));
  }

  beforeStart(event: HostEvents["before_agent_start"]): void {
    const request = this.prompts.opened(event);
    if (request === undefined) return;
    const { prompt = "" } = event;
    this.#catalogue.refreshSkills(event.systemPromptOptions?.skills);
    // No run is open, whatever a killed session's last entry suggests.
    this.engine.observe({ type: "reply", text: "", interrupted: true });
    // A bare "continue" starts no round, and must not pick up the late answer of an earlier one.
    this.#openingPrompt = this.evidence.request !== undefined && isGoAhead(request) ? undefined : prompt;
    this.#observe({ type: "prompt", request });
    this.#isAnchor = (message) => userText(message)?.includes(prompt) ?? false;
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

  notice(message: Message): void {
    const parsed = message.role === "custom" ? parseMessage(message) : undefined;
    const event = parsed?.role === "custom" ? noticeEvent(parsed.customType, parsed.content) : undefined;
    if (event !== undefined) this.#observe(event);
  }

  turnEnded(assistant: Message, results: readonly Message[]): void {
    const event = this.turns.close(assistant, results);
    if (event === undefined) return;
    this.#observe(event);
    const lastId = results.at(-1)?.toolCallId;
    if (event.type === "turn") this.#isAnchor = (message) => message.toolCallId === lastId;
    if (event.type === "reply") this.#replied(event);
  }

  /** Decides the note for the request that these messages are about to become. */
  async beforeRequest(messages: readonly Message[], signal: AbortSignal | undefined): Promise<void> {
    const lastAssistant = messages.findLastIndex(({ role }) => role === "assistant");
    const assistant = messages[lastAssistant];
    const tail = messages.slice(lastAssistant + 1);
    const results = tail.filter(({ role }) => role === "toolResult");
    if (assistant && this.turns.areLive(results)) this.turnEnded(assistant, results);
    for (const message of tail) {
      const request = this.prompts.delivered(message);
      if (request === undefined) continue;
      this.#observe({ type: "prompt", request });
      this.#isAnchor = (other) => other === message;
    }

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

  #replied({ interrupted }: Extract<RunEvent, { type: "reply" }>): void {
    if (interrupted || !this.#speaks) return;
    for (const card of this.engine.conclude()) this.#setup.showCard(CARD_ENTRY, card);
  }

  #observe(event: RunEvent): void {
    this.engine.observe(event);
    void this.#setup.emit("jev:observed", event);
  }
}
