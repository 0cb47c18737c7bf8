import type { RemoteProvider } from "../config/providers.ts";
import { parseJson } from "../lib/files/parse.ts";
import type { WireBody } from "./dialects.ts";
import { classify, describeFault, type Failure } from "./faults.ts";
import type { Fault, FaultKind } from "./judge.ts";
import type { Post } from "./post.ts";
import type { Fetch, HttpReply } from "./proxy.ts";
import { parseReply, type Reply, type Usage } from "./reply.ts";
import type { RemoteTarget } from "./target.ts";

/** A reply to a thousand questions is under 100 kB. */
const MAX_REPLY_BYTES = 2_000_000;
/** Long past the agent's wait, so that a late answer can still be used. */
const MIN_HARD_LIMIT_MS = 15_000;
const PING_LIMIT_MS = 2_500;
/** TypeSafe's firewall blocks some stock agents. */
const IDENTITY = { "user-agent": "omo-jev-plugin" };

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

/** A server, and the way to it. */
export interface Connection {
  readonly target: RemoteTarget;
  readonly fetch: Fetch;
  /** The variable that names a proxy for it. */
  readonly proxyVariable: string | undefined;
}

type Result = { readonly kind: "replied"; readonly reply: Reply } | Failure;

interface Received {
  readonly status: number;
  /** Undefined for a body that is too long, or is not JSON. */
  readonly json: { readonly text: string; readonly value: unknown } | undefined;
  readonly retryAfterMs: number | undefined;
}

async function loadClient(provider: RemoteProvider): Promise<Post> {
  return (await (provider === "respan-ai" ? import("./openrouter.ts") : import("./typesafe.ts"))).post;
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
  const failed = (kind: FaultKind, received?: Received, cause?: string): Result => ({
    kind: "failed",
    fault: describeFault(kind, target, { status: received?.status, cause, proxyVariable }),
    retryAfterMs: received?.retryAfterMs,
  });
  if (key && /[^ -~]/.test(key)) return failed("key");

  const timeoutMs = Math.max(MIN_HARD_LIMIT_MS, 2 * target.timeoutMs);
  const seen: { sent?: string; startedAt: number; received?: Received; timedOut?: boolean; error?: unknown } = {
    startedAt: 0,
  };
  // Both clients read replies without a bound, follow redirects, and put the key or the reply in their errors.
  // So they get this fetch, and what it saw decides the result.
  const guardedFetch: Parameters<Post>[0]["fetch"] = async (_url, init) => {
    seen.sent = String(init?.body);
    seen.startedAt = performance.now();
    record.sent({ endpoint, body: seen.sent });
    try {
      seen.received = await receive(connection, seen.sent, init?.signal ?? signal);
    } catch (error) {
      seen.error = error;
      seen.timedOut = init?.signal?.aborted ?? false;
    }
    return new Response(null, { status: 204 });
  };
  await loadClient(provider)
    .then((post) => post({ endpoint, body, fetch: guardedFetch, signal, timeoutMs }))
    .catch((error: unknown) => {
      if (seen.sent === undefined && !signal.aborted) throw error;
    });

  const { sent, received } = seen;
  const reply = received && received.status < 300 ? parseReply(received.json?.value) : undefined;
  let result: Result;
  if (reply && Object.keys(body.questions).some((id) => id in reply.answers)) result = { kind: "replied", reply };
  else if (received)
    result = failed(classify(received.status, received.json?.text, received.retryAfterMs !== undefined), received);
  else if (signal.aborted) result = failed("cancelled");
  else if (seen.timedOut) result = failed("timeout");
  else result = failed("unreachable", undefined, record.explain(seen.error));

  if (sent !== undefined) {
    const latencyMs = Math.round(performance.now() - seen.startedAt);
    const facts = { provider, model, endpoint, body: sent, latencyMs, usage: reply?.usage, replyModel: reply?.model };
    record.ended({
      ...facts,
      ...(result.kind === "failed" && { fault: result.fault }),
      ...(!key && { keyless: true }),
    });
  }
  return result;
}

/** Opens or refreshes the connection. It carries no key and no text, and never rejects. */
export async function ping({ target, fetch }: Connection, stop: AbortController): Promise<void> {
  const timer = setTimeout(() => stop.abort(), PING_LIMIT_MS).unref();
  const request = { method: "HEAD", headers: IDENTITY, redirect: "manual", signal: stop.signal } as const;
  await Promise.allSettled([loadClient(target.provider), fetch(target.endpoint, request)]);
  clearTimeout(timer);
}

async function receive(
  { target: { endpoint, key, headers: extra }, fetch }: Connection,
  body: string,
  signal: AbortSignal,
): Promise<Received> {
  const headers = {
    ...extra,
    ...IDENTITY,
    accept: "application/json",
    "content-type": "application/json",
    ...(key && { authorization: `Bearer ${key}` }),
  };
  const response = await fetch(endpoint, { method: "POST", headers, body, redirect: "manual", signal });
  return { status: response.status, json: await readJson(response), retryAfterMs: retryAfterMs(response.headers) };
}

async function readJson(response: HttpReply): Promise<Received["json"]> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of response.body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  const text = new TextDecoder().decode(Buffer.concat(chunks));
  const value = parseJson(text);
  return value === undefined ? undefined : { text, value };
}

function retryAfterMs(headers: HttpReply["headers"]): number | undefined {
  const value = headers.get("retry-after") ?? "";
  const ms = Number(headers.get("retry-after-ms")) || Number(value) * 1000 || Date.parse(value) - Date.now();
  return ms > 0 ? ms : value === "" ? undefined : 0;
}
