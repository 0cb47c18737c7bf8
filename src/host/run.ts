import { ADVISORS } from "../advisors/registry.ts";
import type { Config } from "../config/schema.ts";
import type { Message } from "../context/view.ts";
import { firstObjection, type Guard } from "../engine/call-gate.ts";
import { Engine, type Round } from "../engine/engine.ts";
import type { RunEvent } from "../evidence/events.ts";
import { Evidence } from "../evidence/record.ts";
import type { RemoteJudge } from "../judge/remote.ts";
import { CARD_ENTRY, cardSchema, picksOf } from "../ledger/cards.ts";
import { DECISION_ENTRY, decisionOf } from "../ledger/decisions.ts";
import { dataOf, INJECTED_ENTRY, NESTED_ENTRY } from "../session/entries.ts";
import { parseMessage } from "../session/messages.ts";
import { noticeEvent, replayBranch } from "../session/replay.ts";
import { digest } from "../text/digest.ts";
import { surviveAbort } from "./abort-guard.ts";
import type { Host, HostContext, HostEvents } from "./api.ts";
import { HostCatalogue } from "./catalogue.ts";
import type { Delivery } from "./delivery.ts";
import { Prompts, userText } from "./prompts.ts";
import { Turns } from "./turns.ts";

export interface RunSetup {
  readonly host: Host;
  readonly context: HostContext;
  readonly config: Config;
  readonly home: string;
  readonly judge: RemoteJudge | undefined;
  readonly redact: (text: string) => string;
  readonly delivery: Delivery;
  readonly showCard: (customType: string, data: unknown) => void;
  readonly onError: (error: unknown) => void;
}

/** Follows the agent along one branch: host events in, the engine's effects out. */
export class Run {
  readonly prompts: Prompts;
  readonly turns: Turns;
  readonly #setup: RunSetup;
  readonly #evidence: Evidence;
  readonly #engine: Engine;
  readonly #catalogue: HostCatalogue;
  readonly #guards: readonly Guard[] = [];
  /** Picks out the message that the coming request ends with. Set once a request, so no note lands in the past. */
  #isAnchor: ((message: Message) => boolean) | undefined;
  #stopWarming: (() => void) | undefined;
  #closed = false;

  constructor(setup: RunSetup) {
    const { host, context, config, home, judge, redact, delivery, onError } = setup;
    const branch = context.sessionManager.getBranch();
    this.#setup = setup;
    this.#evidence = new Evidence({
      place: { cwd: context.cwd, home },
      checkPatterns: config.checks,
      countsBehavior: config.includeToolOutput,
    });
    this.#evidence.restore(replayBranch(branch));
    this.#catalogue = new HostCatalogue(host);
    this.#engine = new Engine({
      config,
      evidence: this.#evidence,
      advisors: ADVISORS,
      judge,
      redact,
      catalogue: () => this.#catalogue.current(),
      spoken: [...delivery.spoken, ...dataOf(branch, CARD_ENTRY, cardSchema).map(({ key }) => key)],
      onRound: (round) => this.#record(round),
      onError,
    });
    this.prompts = new Prompts((text) => host.appendEntry(INJECTED_ENTRY, { digest: digest(text) }));
    this.turns = new Turns(this.#evidence, (parentId, steps) =>
      host.appendEntry(NESTED_ENTRY, {
        parentId,
        steps: steps.map((step) => ({
          ...step,
          checks: step.checks.map((check) => ({
            ...check,
            command: redact(check.command),
            testNames: check.testNames.map(redact),
          })),
        })),
      }),
    );
  }

  beforeStart(event: HostEvents["before_agent_start"]): void {
    const request = this.prompts.opened(event);
    if (request === undefined) return;
    const { prompt = "" } = event;
    this.#catalogue.refreshSkills(event.systemPromptOptions?.skills);
    // No run is open, whatever a killed session's last entry suggests.
    this.#engine.observe({ type: "reply", text: "", interrupted: true });
    this.#engine.observe({ type: "prompt", request });
    this.#isAnchor = (message) => userText(message)?.includes(prompt) ?? false;
  }

  started(): void {
    this.#stopWarming ??= this.#setup.judge?.keepWarm();
  }

  ended(): void {
    this.#stopWarming?.();
    this.#stopWarming = undefined;
    this.#isAnchor = undefined;
  }

  async gate(
    { toolCallId: id, toolName: tool, input }: HostEvents["tool_call"],
    signal: AbortSignal | undefined,
  ): Promise<{ block: true; reason: string } | undefined> {
    const call = { id, tool, input };
    const reason = await firstObjection(this.#guards, { call, action: this.#evidence.begin(call), signal });
    return reason === undefined ? undefined : { block: true, reason };
  }

  notice(message: Message): void {
    const parsed = message.role === "custom" ? parseMessage(message) : undefined;
    const event = parsed?.role === "custom" ? noticeEvent(parsed.customType, parsed.content) : undefined;
    if (event !== undefined) this.#engine.observe(event);
  }

  turnEnded(assistant: Message, results: readonly Message[]): void {
    const event = this.turns.close(assistant, results);
    if (event === undefined) return;
    this.#engine.observe(event);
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
      this.#engine.observe({ type: "prompt", request });
      this.#isAnchor = (other) => other === message;
    }

    // With no anchor this is a retry, a compaction or a cache keep-alive, and nothing is decided.
    const anchor = this.#isAnchor && tail.findLast(this.#isAnchor);
    if (anchor === undefined) return;
    this.#isAnchor = undefined;
    await this.#engine.settle(signal);
    if (signal?.aborted) return surviveAbort(signal);
    if (this.#closed) return;
    const advice = this.#engine.takeAdvice();
    if (advice !== undefined && this.#speaks) this.#setup.delivery.addNote(anchor, advice);
  }

  close(): void {
    this.#closed = true;
    this.ended();
    this.#engine.cancel();
  }

  get #speaks(): boolean {
    return this.#setup.config.mode !== "shadow";
  }

  #replied({ interrupted }: Extract<RunEvent, { type: "reply" }>): void {
    if (interrupted || !this.#speaks) return;
    for (const card of this.#engine.conclude()) this.#setup.showCard(CARD_ENTRY, card);
  }

  #record(round: Round): void {
    if (this.#closed) return;
    const { config, showCard } = this.#setup;
    const decision = decisionOf(round, config.mode);
    const isWorthKeeping = picksOf(decision).length > 0 || config.display.decisions || !this.#speaks;
    if (isWorthKeeping) showCard(DECISION_ENTRY, decision);
  }
}
