import { explainError, logError, logEvent } from "../lib/debug/log.ts";
import type { Redact } from "../lib/redaction/redact.ts";
import { causesOf, errorCode } from "../lib/text/error.ts";
import type { Exchange, Recorder } from "./exchange.ts";

type Listener<Value> = (value: Value) => void;

/** Tells the listeners, and the debug log, of each request. */
export function recorderFor(
  redact: Redact,
  onExchange: Listener<Exchange> | undefined,
  sent: Recorder["sent"],
): Recorder {
  const ended = neverThrowing(onExchange, redact);
  return {
    sent,
    ended(exchange) {
      const { model, endpoint, latencyMs, fault } = exchange;
      logEvent(`Asked ${model} at ${endpoint}, in ${latencyMs} ms: ${fault?.message ?? "answered"}`, redact);
      ended(exchange);
    },
    explain(error) {
      // `fetch` says only "fetch failed". The root cause says why, by its code when it has no words.
      const root = causesOf(error).at(-1);
      return explainError("a request to the judge", root, redact) || String(errorCode(root));
    },
  };
}

/** A listener that throws, say on a closed UI, must not cost an answer or make `ask` reject. */
export function neverThrowing<Value>(listener: Listener<Value> | undefined, redact: Redact): Listener<Value> {
  return (value) => {
    try {
      listener?.(value);
    } catch (error) {
      logError("a judge's listener", error, redact);
    }
  };
}
