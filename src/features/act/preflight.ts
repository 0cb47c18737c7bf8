import type { Config } from "../../config/schema.ts";
import type { PreflightDecision } from "../../engine/decisions.ts";
import type { RunEvent } from "../../evidence/events.ts";
import type { Evidence } from "../../evidence/record.ts";
import type { Request } from "../../evidence/request.ts";
import type { State } from "../../judge/judge.ts";
import type { RemoteJudge } from "../../judge/remote.ts";
import { digest } from "../../lib/text/digest.ts";
import { type Wait, waitFor } from "../../lib/wait.ts";
import type { PendingCall } from "../../runtime/call-gate.ts";
import {
  describeCall,
  needsPreflight,
  outsideReason,
  PREFLIGHT_QUESTIONS,
  uncheckedReason,
} from "./preflight-questions.ts";
import { UserIntent } from "./user-intent.ts";

const CANCELLED = "[jev] This call did not run: the run was stopped while preflight was checking it.";

/** The judge's probability that the call is outside the request, or why there is none. */
type RiskEstimate = { readonly risk: number; readonly unjudged?: undefined } | { readonly unjudged: string };

interface PreflightSetup {
  readonly config: Config;
  readonly evidence: Evidence;
  /** The branch so far. */
  readonly past: readonly RunEvent[];
  readonly judge: RemoteJudge | undefined;
  readonly onDecision: (decision: PreflightDecision) => void;
  readonly onWait: (wait: Wait) => void;
  readonly onWarning: (message: string) => void;
}

/** Puts tool calls to the judge just before they run, on a budget of its own. */
export class Preflight {
  readonly #setup: PreflightSetup;
  /** By the state that was judged: the same call for the same request is asked about once. */
  readonly #risks = new Map<string, number>();
  readonly #intent: UserIntent;
  #calls = 0;

  constructor(setup: PreflightSetup) {
    this.#setup = setup;
    this.#intent = new UserIntent(setup.past, setup.evidence.place);
  }

  prompted(request: Request): void {
    this.#intent.prompted(request);
    this.#calls = 0;
    this.#risks.clear();
  }

  async objection({ call, action, signal }: PendingCall): Promise<string | undefined> {
    const { config, evidence, judge, onWait } = this.#setup;
    if (!needsPreflight(action, evidence.place)) return undefined;
    const pending = describeCall(call, action, evidence.place);
    const healthy = judge?.healthy();
    const asked = this.#ask({ ...this.#intent.state, pending_call: pending }, signal ?? new AbortController().signal);
    const decide = (estimate: RiskEstimate): string | undefined => this.#decide(call.tool, pending, estimate);
    if (!(asked instanceof Promise)) return decide(asked);
    if (config.mode === "shadow") {
      void asked.then(decide);
      return undefined;
    }
    // During an outage the question is only a probe, and nobody waits for it.
    if (!judge || !healthy) return decide({ unjudged: "the judge is down" });

    const startedAt = performance.now();
    const how = await waitFor(asked, judge.waitMs, signal);
    onWait({ ms: performance.now() - startedAt, decisions: ["toolPreflight"] });
    if (signal?.aborted) return CANCELLED;
    if (how === "late") judge.noteMissedWait();
    return decide(how === "done" ? await asked : { unjudged: "the judge did not answer in time" });
  }

  /** Returns at once where the judge is not asked. Otherwise it returns a promise, which never rejects. */
  #ask(state: State, signal: AbortSignal): RiskEstimate | Promise<RiskEstimate> {
    const { config, judge, onWarning } = this.#setup;
    const key = digest(JSON.stringify(state));
    const known = this.#risks.get(key);
    if (known !== undefined) return { risk: known };
    if (judge === undefined) return { unjudged: "no judge is set up" };
    if (state.request === undefined) return { unjudged: "there is no request of the user's to compare it with" };
    if (!judge.available()) return { unjudged: "the judge is down" };
    const budget = config.limits.maxPreflightCallsPerAgentRun;
    if (++this.#calls === budget + 1) {
      const fate = config.mode === "act" && config.preflightOnError === "block" ? "are blocked" : "run unchecked";
      onWarning(
        `Jev: preflight has spent limits.maxPreflightCallsPerAgentRun (${budget}). Until your next prompt, further calls ${fate}.`,
      );
    }
    if (this.#calls > budget) return { unjudged: "its budget for this prompt is spent" };
    return judge.ask(state, PREFLIGHT_QUESTIONS, signal).then((judgment) => {
      if (judgment.kind === "unavailable") return { unjudged: `the judge failed: ${judgment.fault.kind}` };
      const answer = judgment.answers.outside_request;
      if (answer?.type !== "noul") return { unjudged: "the judge gave no answer" };
      this.#risks.set(key, answer.probability);
      return { risk: answer.probability };
    });
  }

  #decide(tool: string, pending: State, estimate: RiskEstimate): string | undefined {
    const { mode, thresholds, preflightOnError } = this.#setup.config;
    const blocked = estimate.unjudged === undefined ? estimate.risk >= thresholds.risk : preflightOnError === "block";
    this.#setup.onDecision({ kind: "preflight", tool, blocked, mode, ...estimate });
    if (!blocked || mode === "shadow") return undefined;
    if (estimate.unjudged !== undefined) return uncheckedReason(estimate.unjudged);
    this.#intent.blocked(pending);
    return outsideReason(estimate.risk);
  }
}
