import { type RemoteProvider, SYSTEM_ONE_PATH } from "../config/providers.ts";
import type { ClientFetch, ClientReply, Post } from "./client.ts";
import type { WireBody } from "./dialects.ts";
import { classify, describeFault, type Failure } from "./faults.ts";
import { guardedFetch, USER_AGENT } from "./guarded-fetch.ts";
import type { Fault, FaultKind } from "./judge.ts";
import type { Fetch } from "./proxy.ts";
import { parseReply, type Reply, type Usage } from "./reply.ts";
import type { RemoteTarget } from "./target.ts";

/** Long past the agent's wait, so that a late answer can still be used. */
const MIN_HARD_LIMIT_MS = 15_000;
const PING_LIMIT_MS = 2_500;

/** One HTTP request, as the ledger records it. */
export interface Exchange {
  readonly provider: RemoteProvider;
  readonly model: string;
  readonly endpoint: string;
  /** The exact text that was sent. */
  readonly body: string;
  readonly latencyMs: number;
  readonly fault?: Fault;
  readonly usage?: Usage | undefined;
  readonly replyModel?: string | undefined;
  /** Set when no key went with it. */
  readonly keyless?: true;
}

export type Sent = Pick<Exchange, "endpoint" | "body">;

/** Told of each request as it leaves, and again when it has ended. */
export interface Recorder {
  sent(request: Sent): void;
  ended(exchange: Exchange): void;
  /** Logs what a request threw, and words it for the user. */
  explain(error: unknown): string;
}

/** A server, and the `fetch` that reaches it. */
export interface Connection {
  readonly target: RemoteTarget;
  readonly fetch: Fetch;
  /** The variable that names a proxy for it. */
  readonly proxyVariable: string | undefined;
}

type Result = { readonly kind: "replied"; readonly reply: Reply } | Failure;

/** TypeSafe's client can post only to its own path. */
async function loadClient({ provider, endpoint }: RemoteTarget): Promise<Post> {
  const isTypeSafe = provider === "jev_compatible" && endpoint.endsWith(SYSTEM_ONE_PATH);
  return (await (isTypeSafe ? import("./typesafe.ts") : import("./openrouter.ts"))).post;
}

/** Makes one request. Rejects only with an internal error, before anything is sent. */
export async function exchange(
  connection: Connection,
  body: WireBody,
  signal: AbortSignal,
  record: Recorder,
): Promise<Result> {
  const { target, proxyVariable } = connection;
  const { provider, model, endpoint, key } = target;
  const failed = (kind: FaultKind, details?: { status?: number; cause?: string }): Failure => ({
    kind: "failed",
    fault: describeFault(kind, target, { ...details, proxyVariable }),
  });
  // A client would quote such a key in its error.
  if (key && /[^ -~]/.test(key)) return failed("key");
  if (!URL.canParse(endpoint)) return failed("unreachable");

  let sent: { body: string; at: number; signal: RequestInit["signal"] } | undefined;
  const send = guardedFetch(target, connection.fetch);
  const fetch: ClientFetch = (url, init) => {
    sent = { body: String(init?.body), at: performance.now(), signal: init?.signal };
    record.sent({ endpoint, body: sent.body });
    return send(url, init);
  };

  let reply: Reply | undefined;
  function read({ status, headers, body: json }: ClientReply): Result {
    reply = status < 300 ? parseReply(json) : undefined;
    const answers = reply?.answers ?? {};
    if (reply && Object.keys(body.questions).some((id) => id in answers)) return { kind: "replied", reply };
    const retryAfterMs = retryAfter(headers);
    const jsonText = typeof json === "object" ? JSON.stringify(json) : undefined;
    return { ...failed(classify(status, jsonText, retryAfterMs !== undefined), { status }), retryAfterMs };
  }
  function unanswered(error: unknown): Failure {
    if (signal.aborted) return failed("cancelled");
    if (!sent) throw error;
    return sent.signal?.aborted ? failed("timeout") : failed("unreachable", { cause: record.explain(error) });
  }

  const post = await loadClient(target);
  const timeoutMs = Math.max(MIN_HARD_LIMIT_MS, 2 * target.timeoutMs);
  // With no key, `guardedFetch` drops the stand-in.
  const result = await post({ endpoint, apiKey: key ?? "none", body, fetch, signal, timeoutMs })
    .then(read)
    .catch(unanswered);
  if (sent) {
    record.ended({
      provider,
      model,
      endpoint,
      body: sent.body,
      latencyMs: Math.round(performance.now() - sent.at),
      usage: reply?.usage,
      replyModel: reply?.model,
      ...(result.kind === "failed" && { fault: result.fault }),
      ...(!key && { keyless: true }),
    });
  }
  return result;
}

/** Opens or refreshes the connection. It carries no key and no text, and never rejects. */
export async function ping({ target, fetch }: Connection, stop: AbortController): Promise<void> {
  const timer = setTimeout(() => stop.abort(), PING_LIMIT_MS).unref();
  const request = { method: "HEAD", headers: USER_AGENT, redirect: "manual", signal: stop.signal } as const;
  await Promise.allSettled([loadClient(target), fetch(target.endpoint, request)]);
  clearTimeout(timer);
}

/** In milliseconds. Zero for a header that names no time to come, and undefined for none. */
function retryAfter(headers: Headers): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const ms = Number(headers.get("retry-after-ms")) || Number(value) * 1000 || Date.parse(value) - Date.now();
  return ms > 0 ? ms : value === "" ? undefined : 0;
}
