import type { ToolCall } from "../../evidence/call.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import { FEATURES } from "../../features/registry.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { digest } from "../../lib/text/digest.ts";
import { LiveSession } from "../hooks/live-session.ts";
import { callOf } from "./call.ts";
import type { Answer, EventOf, HermesEvent, Message, Start } from "./events.ts";
import { pluginSetup } from "./folders.ts";
import { historyOf, promptOf, withoutCurrent } from "./messages.ts";
import { HermesResult, withNote } from "./result.ts";
import { HERMES_VOCABULARY } from "./vocabulary.ts";

/** Stands for a subagent that has outlived the call that started it. */
const UNKNOWN_PARENT = "background";

/** Translates Hermes's events for one session, and the session's answers back. It decides nothing. */
export class HermesBridge {
  readonly #live: LiveSession;
  /** Elsewhere than in its own terminal, the user sees only the agent's reply. */
  readonly #hasTerminal: boolean;
  /** The calls of the model's last response that have not ended. The last to end carries the turn's note. */
  #awaited = new Set<string>();
  readonly #nested = new Map<string, ToolCall>();
  /** What to add to the reply, once the verdict on the model's last response is in. */
  #verdict: readonly string[] | undefined;
  /** As of the last prompt. For rules that are newer, the plugin looks for their files itself. */
  #hasRules: boolean | undefined;

  static async open(
    { session_id: sessionId, event }: Message,
    start: Start,
    { home, env }: Omit<Surroundings, "cwd">,
  ): Promise<HermesBridge> {
    const { cwd, platform, skills, messages } = start;
    const live = await LiveSession.open({
      name: "Hermes",
      journal: "hermes",
      sessionId,
      env,
      place: { cwd, home, vocabulary: HERMES_VOCABULARY },
      // Hermes never asks. A project's values that could do harm still need consent.
      isTrusted: true,
      rewritesResults: true,
      guardsSubagents: true,
      pluginSetup: pluginSetup({ cwd, home, env }),
      catalogue: {
        skills: skills.map((skill) => ({ ...skill, path: undefined, body: () => "" })),
        tools: [],
        dormantTools: [],
      },
      messages: withoutCurrent([...historyOf(messages)], event.type === "reply"),
    });
    return new HermesBridge(live, platform === "cli");
  }

  private constructor(live: LiveSession, hasTerminal: boolean) {
    this.#live = live;
    this.#hasTerminal = hasTerminal;
  }

  async answer(event: HermesEvent): Promise<Answer> {
    const value = await this.#valueFor(event);
    if (event.type === "prompt" || this.#hasRules === undefined) this.#hasRules = await this.#findRules();
    return { value, lines: await this.#live.flush(), has_rules: this.#hasRules };
  }

  close(): Promise<void> {
    return this.#live.close();
  }

  async #valueFor(event: HermesEvent): Promise<unknown> {
    switch (event.type) {
      case "prompt":
        return this.#prompt(event.content);
      case "response":
        this.#awaited = new Set(event.call_ids);
        this.#verdict = undefined;
        // Hermes tells of no call that it drops, such as one to a tool that it lacks.
        return this.#live.endTurn();
      case "call":
        return this.#call(event);
      case "result":
        return this.#result(event);
      case "refused":
        return this.#refused(event);
      case "stopping": {
        const message = await this.#stop(event.text, true);
        return message && { action: "continue", message };
      }
      case "reply":
        if (this.#verdict === undefined) await this.#stop(event.text, false);
        return this.#verdict?.length ? `${event.text}\n\n${this.#verdict.join("\n")}` : undefined;
    }
  }

  async #prompt(content: unknown): Promise<unknown> {
    const { text, request, job } = promptOf(content);
    this.#verdict = undefined;
    if (job) await this.#live.jobEnded(job);
    const context = await this.#live.prompt({ text, request, opensRun: true });
    return context && { context };
  }

  async #call(event: EventOf<"call">): Promise<unknown> {
    const call = callOf(event, this.#live.harness.place.cwd);
    const questions: string[] = [];
    const ask = event.can_ask ? (question: string) => void questions.push(question) : undefined;
    const objection = await this.#live.beforeCall({ call, parentId: this.#parentOf(event), ask });
    if (objection !== undefined) {
      const note = !event.is_nested && (await this.#endsTurn(call.id)) ? await this.#live.note() : undefined;
      return { action: "block", message: note ? `${objection}\n\n${note}` : objection };
    }
    if (event.is_nested) this.#nested.set(call.id, call);
    const [message] = questions;
    // Without a key of its own, one "always" would answer every question about this tool.
    return message && { action: "approve", message, rule_key: `jev:${digest(JSON.stringify([message, call.input]))}` };
  }

  async #result(event: EventOf<"result">): Promise<string | undefined> {
    const given = callOf(event, this.#live.harness.place.cwd);
    const started = event.is_nested ? this.#nested.get(given.id) : this.#live.turn.get(given.id)?.call;
    this.#nested.delete(given.id);
    const result = new HermesResult(started ?? given, event.result ?? "", this.#parentOf(event));
    await this.#live.afterCall(result);
    const isLast = !event.is_nested && (await this.#endsTurn(given.id));
    const note = isLast && event.result !== null ? await this.#live.note() : undefined;
    const text = note ? withNote(result.text, note) : result.text;
    return text === (event.result ?? "") ? undefined : text;
  }

  /** Hermes or the user stopped a call that our guards had passed. Its result cannot carry a note. */
  async #refused({ id, reason }: EventOf<"refused">): Promise<void> {
    const started = this.#live.turn.get(id);
    if (started && !started.outcome)
      await this.#live.afterCall({ call: started.call, outcome: { status: "refused", text: reason } });
    if (this.#awaited.has(id)) await this.#endsTurn(id);
  }

  async #endsTurn(callId: string): Promise<boolean> {
    this.#awaited.delete(callId);
    if (this.#awaited.size > 0) return false;
    await this.#live.endTurn();
    return true;
  }

  async #stop(text: string, canGoOn: boolean): Promise<string | undefined> {
    const followUp = await this.#live.stop(text, canGoOn);
    this.#verdict = this.#hasTerminal ? [] : await this.#live.flush();
    return followUp;
  }

  #parentOf({ is_nested }: EventOf<"call" | "result">): string | undefined {
    if (!is_nested) return undefined;
    const parent = [...this.#live.turn.values()].findLast(
      ({ call, outcome }) => !outcome && ["script", "delegate"].includes(toolKind(HERMES_VOCABULARY, call.tool)),
    );
    return parent?.call.id ?? UNKNOWN_PARENT;
  }

  async #findRules(): Promise<boolean> {
    const checks = new Set(FEATURES.flatMap(({ hasRules }) => hasRules ?? []));
    const found = await Promise.all([...checks].map((hasRules) => hasRules(this.#live.harness).catch(() => true)));
    return found.includes(true);
  }
}
