import { VENDORS } from "../config/providers.ts";
import type { Fault, FaultKind } from "./judge.ts";
import type { RemoteTarget } from "./target.ts";

const SPENT_CREDIT = /credit|billing|budget|insufficient[_ ](?:funds|quota|balance)|(?:key|spend(?:ing)?) limit/i;
/** In a 403 these words mean a spending limit. In a 429 they mean only a rate limit. */
const OVER_LIMIT =
  /(?:limit|quota|cap)\b[^"]{0,40}(?:exceeded|reached)|(?:exceeded|reached)[^"]{0,40}(?:limit|quota|cap)\b/i;
const TOO_LONG = /max_tokens_exceeded|context[_ ](?:length|size|window)|too many tokens/i;
/** Laya says this with a 413, where shorter texts would not help. */
const TOO_MANY = /too many (?:\w+ )?(?:options|questions)/i;
const TOO_LARGE_MEND = "Lower limits.stateChars.";

export interface Failure {
  readonly kind: "failed";
  readonly fault: Fault;
  readonly retryAfterMs?: number | undefined;
}

interface Details {
  readonly status?: number | undefined;
  /** What went wrong on this machine or on the way, already redacted. */
  readonly cause?: string | undefined;
  readonly proxyVariable?: string | undefined;
}

/** What a reply that holds no answers means. `jsonText` is undefined when the body is not JSON. */
export function classify(status: number, jsonText: string | undefined, hasRetryAfter = false): FaultKind {
  const text = jsonText ?? "";
  if (status < 300) return "garbled";
  // OpenRouter's 402 with a Retry-After is a temporary limit on requests in flight.
  if (status === 402) return hasRetryAfter ? "rate-limit" : "credit";
  if (status === 403 && jsonText === undefined) return "firewall";
  // OpenRouter's moderation also answers 403, about one body, which it may quote.
  if (status === 403 && /flagged|moderation/i.test(text)) return "firewall";
  if ((status === 403 || status === 429) && SPENT_CREDIT.test(text)) return "credit";
  if (status === 403 && OVER_LIMIT.test(text)) return "credit";
  if (status === 401 || status === 403) return "key";
  if (status === 413 && TOO_MANY.test(text)) return "rejected";
  if (status === 413 || (status === 400 && TOO_LONG.test(text))) return "too-large";
  if (status === 400 || status === 415 || status === 422) return "rejected";
  if (status === 429) return "rate-limit";
  if (status === 408 || status === 504 || status === 524) return "timeout";
  // Redirects, 404 and llama.cpp's 501: whatever is there is not a judge.
  return status < 500 || status === 501 ? "unreachable" : "overloaded";
}

/** Words a fault from our own text alone: a provider's may echo the request or the key. */
export function describeFault(
  kind: FaultKind,
  target: RemoteTarget,
  { status, cause, proxyVariable }: Details = {},
): Fault {
  const judge = `The judge at ${target.endpoint}`;
  const detail = status === undefined ? cause : `HTTP ${status}`;
  const code = detail === undefined ? "" : ` (${detail})`;
  const way = proxyVariable ? `the proxy in ${proxyVariable}, NO_PROXY` : "the network";
  const wait = VENDORS[target.provider].timeoutSetting;
  const keyPlace = target.keySource === "config" ? "its apiKey setting" : target.keySource;
  const mends = target.mends ?? {
    timeout: `If it is only slow, raise ${wait}.`,
    noKey: `Set its apiKey; the key's source is now ${target.keySource}.`,
    credit: "Add credit, or set provider.localFallback.",
    rateLimit: "If this recurs, lower limits.maxCallsPerAgentRun.",
    tooLarge: TOO_LARGE_MEND,
  };
  const messages: Record<FaultKind, string> = {
    cancelled: "The question was cancelled.",
    timeout: `${judge} did not answer within ${target.timeoutMs} ms${code}. ${mends.timeout}`,
    unreachable: `${judge} could not be reached${code}. Check ${way}, the endpoint and the model name.`,
    key: target.key
      ? `${judge} did not accept the key${code}. Check ${keyPlace}.`
      : `${judge} wants a key${code}. ${mends.noKey}`,
    credit: `${judge} has no credit left${code}. ${status === 403 ? "Its budget may need raising. " : ""}${mends.credit}`,
    firewall: `${judge} is behind a firewall that blocked one request's text${code}. Nothing needs changing.`,
    "rate-limit": `${judge} is limiting requests${code}. ${mends.rateLimit}`,
    overloaded: `${judge} is failing or overloaded${code}. It will be tried again shortly.`,
    "too-large": `${judge} found a request too large${code}. ${mends.tooLarge}`,
    rejected: `${judge} refused a request${code}. Check that it serves the model "${target.model}".`,
    garbled: `${judge} sent a reply that holds no answers. Check the endpoint and any proxy.`,
    redaction: "Redaction could not finish, so nothing was sent to the judge. Simplify redactPatterns.",
    internal: `The judge's call met an internal error${code}. JEV_DEBUG=1 logs its stack trace.`,
    outage: `${judge} is not being asked during its outage. It will be tried again shortly.`,
  };
  return { kind, message: messages[kind] };
}

export function partlyReadWarning({ endpoint, mends }: RemoteTarget): string {
  const mend = mends?.tooLarge ?? TOO_LARGE_MEND;
  return `The judge at ${endpoint} read only the start of a text that was too long for its model. Such answers are not used. ${mend}`;
}
