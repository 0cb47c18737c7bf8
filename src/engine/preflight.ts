import {
  describeCall,
  needsPreflight,
  outsideReason,
  PREFLIGHT_QUESTIONS,
  uncheckedReason,
} from "../advisors/preflight.ts";
import type { Config } from "../config/schema.ts";
import type { Evidence } from "../evidence/record.ts";
import type { State } from "../judge/judge.ts";
import type { RemoteJudge } from "../judge/remote.ts";
import type { PreflightDecision } from "../ledger/decisions.ts";
import { digest } from "../text/digest.ts";
import type { PendingCall } from "./call-gate.ts";
import { type Wait, waitFor } from "./wait.ts";

/** "Now do the same for b" means little without the requests before it. */
const EARLIER_REQUESTS = 2;
const CANCELLED = "[jev] This call did not run: the run was stopped while preflight was checking it.";

/** The judge's probability that the call is outside the request, or why there is none. */
type Finding = { readonly risk: number; readonly unjudged?: undefined } | { readonly unjudged: string };

interface PreflightSetup {
  readonly config: Config;
  readonly evidence: Evidence;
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
  #requests: string[] = [];
  #calls = 0;

  constructor(setup: PreflightSetup) {
    this.#setup = setup;
    this.prompted();
  }

  /** Call at each prompt of the user's, once the evidence has it. */
  prompted(): void {
    const text = this.#setup.evidence.request?.text;
    if (text !== undefined && text !== this.#requests.at(-1)) {
      this.#requests = [...this.#requests.slice(-EARLIER_REQUESTS), text];
    }
    this.#calls = 0;
    this.#risks.clear();
  }

  async objection({ call, action, signal }: PendingCall): Promise<string | undefined> {
    const { config, evidence, judge, onWait } = this.#setup;
    if (!needsPreflight(action, evidence.place)) return undefined;
    const state = {
      request: this.#requests.at(-1),
      earlier_requests: this.#requests.length > 1 ? this.#requests.slice(0, -1) : undefined,
      pending_call: describeCall(call, action, evidence.place),
    };
    const healthy = judge?.healthy();
    const asked = this.#ask(state, signal ?? new AbortController().signal);
    if (!(asked instanceof Promise)) return this.#decide(call.tool, asked);
    if (config.mode === "shadow") {
      void asked.then((finding) => this.#decide(call.tool, finding));
      return undefined;
    }
    // During an outage the question is only a probe, and nobody waits for it.
    if (!judge || !healthy) return this.#decide(call.tool, { unjudged: "the judge is down" });

    const startedAt = performance.now();
    const how = await waitFor(asked, judge.waitMs, signal);
    onWait({ ms: performance.now() - startedAt, decisions: ["toolPreflight"] });
    if (signal?.aborted) return CANCELLED;
    if (how === "late") judge.noteMissedWait();
    return this.#decide(call.tool, how === "done" ? await asked : { unjudged: "the judge did not answer in time" });
  }

  /** A promise, which never rejects, means that a question has gone out. */
  #ask(state: State, signal: AbortSignal): Finding | Promise<Finding> {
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

  #decide(tool: string, finding: Finding): string | undefined {
    const { mode, thresholds, preflightOnError } = this.#setup.config;
    const blocked = finding.unjudged === undefined ? finding.risk >= thresholds.risk : preflightOnError === "block";
    this.#setup.onDecision({ kind: "preflight", tool, blocked, mode, ...finding });
    if (!blocked || mode === "shadow") return undefined;
    return finding.unjudged === undefined ? outsideReason(finding.risk) : uncheckedReason(finding.unjudged);
  }
}
