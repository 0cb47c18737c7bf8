import { sameOrigin, VENDORS } from "../config/providers.ts";
import { createRedactor } from "../config/redactor.ts";
import type { Config } from "../config/schema.ts";
import { explainError } from "../lib/debug/log.ts";
import type { Env } from "../lib/surroundings.ts";
import { CostlyPatternError } from "../lib/text/pattern.ts";
import { type Connection, type Exchange, exchange, ping, type Recorder, type Sent } from "./exchange.ts";
import { describeFault, type Failure, partlyReadWarning } from "./faults.ts";
import { type Cleared, createGate } from "./gate.ts";
import { type Health, trackHealth } from "./health.ts";
import type { Answers, FaultKind, Judge, Judgment, Questions, State } from "./judge.ts";
import { fetchVia, proxyFor } from "./proxy.ts";
import { neverThrowing, recorderFor } from "./recorder.ts";
import { buildRequest, JEV_LIMITS, PARTLY_READ, type RequestLimits, smallerLimits } from "./request.ts";
import { fallbackTarget, type RemoteTarget } from "./target.ts";

/** Node's fetch drops a connection after four idle seconds. */
const WARM_INTERVAL_MS = 3_000;
/** Smaller requests to try after a refusal. */
const MAX_SHRINKS = 2;

export interface RemoteJudge extends Judge {
  /** How long the agent may wait. `ask` itself goes on for longer, so that a late answer can be used. */
  readonly waitMs: number;
  /** False while an outage is on and no probe is due. */
  available(): boolean;
  /** False from the start of an outage until an answer comes within `waitMs`. */
  healthy(): boolean;
  /** Reports that the agent's wait ran out. */
  noteMissedWait(): void;
  /** Keeps the connection open until the returned function is called. */
  keepWarm(): () => void;
  /** Cancels everything in flight, for good. */
  close(): void;
  /** Resolves when every request made so far, cancelled ones too, has been reported. Never rejects. */
  drained(): Promise<unknown>;
  /** The latest request to leave, answered or not. */
  lastSent(): Sent | undefined;
}

interface JudgeSetup {
  readonly config: Config;
  readonly env: Env;
  readonly target: RemoteTarget;
  /** Called once for each request that carried questions. */
  readonly onExchange?: (exchange: Exchange) => void;
  /** Called once for each outage or lasting fault. */
  readonly onWarning?: (message: string) => void;
}

/** A server, and what has been learned about it. */
interface Server extends Connection {
  readonly health: Health;
  limits: RequestLimits;
}

type Attempt = { readonly kind: "answered"; readonly answers: Answers; readonly sent: boolean } | Failure;

/** Touches no network until `ask` or `keepWarm` is called. */
export function connectJudge({ config, env, target, onExchange, onWarning }: JudgeSetup): RemoteJudge {
  const redact = createRedactor(config, env);
  const gate = createGate(redact, config.limits.stateChars);
  let lastSent: Sent | undefined;
  const record = recorderFor(redact, onExchange, (request) => {
    lastSent = request;
  });
  const warn = neverThrowing(onWarning, redact);
  const serverAt = (to: RemoteTarget): Server => {
    const proxy = proxyFor(to.endpoint, env);
    const connection = { target: to, fetch: fetchVia(proxy), proxyVariable: proxy?.variable };
    return { ...connection, health: trackHealth(warn), limits: JEV_LIMITS };
  };
  const fallbackAt = fallbackTarget(config);
  const fallback = fallbackAt && serverAt(fallbackAt);
  const inFlight = new Set<AbortController>();
  const unreported = new Set<Promise<unknown>>();
  const warmers = new Set<NodeJS.Timeout>();
  let server = serverAt(target);
  let closed = false;
  let hasReadPartly = false;

  const unavailable = (kind: FaultKind): Judgment => ({
    kind: "unavailable",
    fault: describeFault(kind, server.target),
  });

  async function judge(state: State, questions: Questions, signal: AbortSignal): Promise<Judgment> {
    const asked = server;
    if (!asked.health.available()) return unavailable("outage");
    const startedAt = Date.now();
    const settle = asked.health.begin();
    let attempt: Attempt;
    try {
      attempt = await askWithinLimits(asked, gate(state, questions), signal, record);
    } catch (error) {
      const kind = error instanceof CostlyPatternError ? "redaction" : "internal";
      const cause = explainError("a judge call", error, redact);
      attempt = { kind: "failed", fault: describeFault(kind, asked.target, { cause }) };
    }
    if (attempt.kind === "answered") {
      const late = Date.now() - startedAt >= asked.target.timeoutMs;
      settle(attempt.sent ? { kind: "answered", late } : { kind: "failed", fault: describeFault("cancelled", target) });
      if (!hasReadPartly && Object.values(attempt.answers).includes(PARTLY_READ)) {
        hasReadPartly = true;
        warn(partlyReadWarning(asked.target));
      }
      return { kind: "answered", answers: attempt.answers };
    }
    if (attempt.fault.kind === "credit" && fallback && asked !== fallback) {
      if (server !== fallback)
        warn(`The judge has no credit left. ${fallback.target.endpoint} takes over for this session.`);
      server = fallback;
      return judge(state, questions, signal);
    }
    // A server that has been replaced has no outage worth a warning.
    if (asked === server) settle(attempt);
    return { kind: "unavailable", fault: attempt.fault };
  }

  function warm(): void {
    if (closed || inFlight.size > 0 || !server.health.healthy()) return;
    const stop = new AbortController();
    inFlight.add(stop);
    void ping(server, stop).then(() => inFlight.delete(stop));
  }

  return {
    get waitMs() {
      return server.target.timeoutMs;
    },
    available: () => !closed && server.health.available(),
    drained: () => Promise.allSettled(unreported),
    lastSent: () => lastSent,
    healthy: () => server.health.healthy(),
    noteMissedWait: () => server.health.missedWait(describeFault("timeout", server.target)),

    async ask(state, questions, signal) {
      if (closed || signal.aborted) return unavailable("cancelled");
      const stop = new AbortController();
      const abort = (): void => stop.abort();
      // Loading a client cannot be aborted, so the answer is raced as well.
      const cancelled = new Promise<Judgment>((resolve) => {
        stop.signal.addEventListener("abort", () => resolve(unavailable("cancelled")));
      });
      signal.addEventListener("abort", abort);
      inFlight.add(stop);
      const judged = judge(state, questions, stop.signal).finally(() => unreported.delete(judged));
      unreported.add(judged);
      try {
        return await Promise.race([cancelled, judged]);
      } finally {
        signal.removeEventListener("abort", abort);
        inFlight.delete(stop);
      }
    },

    keepWarm() {
      const timer = setInterval(warm, WARM_INTERVAL_MS).unref();
      warmers.add(timer);
      return () => {
        clearInterval(timer);
        warmers.delete(timer);
      };
    },

    close() {
      closed = true;
      for (const timer of warmers) clearInterval(timer);
      for (const stop of inFlight) stop.abort();
    },
  };
}

/** Asks, and after a refusal asks again in smaller form. Limits are remembered only once they have worked. */
async function askWithinLimits(
  server: Server,
  cleared: Cleared,
  signal: AbortSignal,
  record: Recorder,
): Promise<Attempt> {
  const { target } = server;
  const limitsKnown = sameOrigin(target.endpoint, VENDORS.jev_compatible.endpoint);
  let { limits } = server;
  let refused: { readonly body: string; readonly failure: Failure } | undefined;
  for (let shrinks = 0; ; shrinks++) {
    const { body, read } = buildRequest(cleared, target, limits);
    if (Object.keys(body.questions).length === 0)
      return refused?.failure ?? { kind: "answered", answers: read({ answers: {}, truncated: [] }), sent: false };
    const text = JSON.stringify(body);
    const result = text === refused?.body ? refused.failure : await exchange(server, body, signal, record);
    if (result.kind === "replied") {
      if (refused) server.limits = limits;
      return { kind: "answered", answers: read(result.reply), sent: true };
    }
    const { kind } = result.fault;
    const smaller = limitsKnown && kind === "rejected" ? undefined : smallerLimits(limits, body, kind);
    if (!smaller || shrinks === MAX_SHRINKS) return result;
    limits = smaller;
    refused = { body: text, failure: result };
  }
}
