import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { THINKING_LEVELS } from "../../advisors/controls.ts";
import type { Mode } from "../../config/schema.ts";
import type { ActDecision } from "../../engine/decisions.ts";
import type { Round } from "../../engine/rounds.ts";
import type { Exchange } from "../../judge/exchange.ts";
import { costOf } from "../../judge/prices.ts";
import type { Target } from "../../judge/target.ts";
import { digest } from "../../lib/text/digest.ts";
import type { TelemetryEvent } from "./queue.ts";

/** Vendors' ids fit this. Local servers often name a model by its file, which is a path. */
const MODEL_ID = /^(?![a-z]:)(?!.*\.(?:gguf|bin|safetensors)$)[\w@][\w.:@+-]{0,63}(?:\/[\w.:@+-]{1,64}){0,3}$/i;
const thinkingLevel = z.enum(THINKING_LEVELS).nullable().catch(null);

/** The session as it stands when an event is made. */
interface Facts {
  readonly sessionId: string;
  readonly mode: Mode;
  readonly judge: Target;
  readonly agentModel: string | undefined;
  readonly thinkingLevel: string | undefined;
}

interface Setup {
  readonly detailed: boolean;
  readonly facts: () => Facts;
  readonly redact: (text: string) => string;
  readonly send: (event: TelemetryEvent) => void;
}

const noUsage = () => ({
  calls: 0,
  failed_calls: 0,
  unpriced_calls: 0,
  input_tokens: 0,
  output_tokens: 0,
  cost_usd: 0,
});

/** Makes every telemetry event. Each field is named here, and is a number, a fixed word, or an id. */
export class Telemetry {
  readonly #setup: Setup;
  readonly #usage = { decision: noUsage(), turn: noUsage(), session: noUsage() };
  readonly #counts = { prompts: 0, turns: 0, decisions: 0 };

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  started(): void {
    this.#send("session_started", {});
  }

  prompted(): void {
    this.#counts.prompts++;
  }

  exchanged(exchange: Exchange): void {
    const cost = costOf(exchange);
    for (const usage of Object.values(this.#usage)) {
      usage.calls++;
      if (exchange.fault) usage.failed_calls++;
      else if (cost === undefined) usage.unpriced_calls++;
      usage.input_tokens += exchange.usage?.inputTokens ?? 0;
      usage.output_tokens += exchange.usage?.outputTokens ?? 0;
      usage.cost_usd += cost ?? 0;
    }
  }

  /** Advisors share one request, so a round is one decision with an outcome for each. */
  decided({ verdicts }: Round): void {
    const outcomes = Object.fromEntries([...verdicts].map(([{ id }, { kind }]) => [id, kind]));
    this.#decision({ kind: "turn", outcome: Object.values(outcomes).includes("note") ? "note" : "silent", outcomes });
  }

  acted(act: ActDecision): void {
    const outcome = act.kind !== "preflight" ? "chosen" : act.blocked ? "blocked" : "allowed";
    this.#decision({ kind: act.kind, outcome });
  }

  turnEnded(): void {
    this.#counts.turns++;
    if (this.#usage.turn.calls > 0) this.#detail("turn_usage", this.#usage.turn);
    this.#usage.turn = noUsage();
  }

  ended(): void {
    this.#detail("session_summary", { ...this.#counts, ...this.#usage.session });
  }

  #decision(fields: object): void {
    this.#counts.decisions++;
    this.#detail("decision_recorded", { ...fields, ...this.#usage.decision });
    this.#usage.decision = noUsage();
  }

  #detail(name: string, fields: object): void {
    if (this.#setup.detailed) this.#send(name, fields);
  }

  #send(name: string, fields: object): void {
    const { sessionId, mode, judge, ...agent } = this.#setup.facts();
    const properties = {
      // A user can choose a session's id.
      session_id: z.guid().safeParse(sessionId).data ?? digest(sessionId),
      plugin_version: manifest.version,
      judge_provider: judge.kind === "remote" ? judge.provider : "local",
      judge_model: judge.kind === "remote" ? this.#modelId(judge.model) : null,
      agent_model: agent.agentModel === undefined ? null : this.#modelId(agent.agentModel),
      thinking_level: thinkingLevel.parse(agent.thinkingLevel),
      ...(this.#setup.detailed && { mode }),
      ...fields,
    };
    this.#setup.send({ event: `jev_plugin_${name}`, properties });
  }

  #modelId(id: string): string {
    return MODEL_ID.test(id) ? this.#setup.redact(id) : "custom";
  }
}
