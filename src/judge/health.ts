import type { Failure } from "./faults.ts";
import type { Fault, FaultKind } from "./judge.ts";

/** Missed waits and failures in a row that make an outage. One or two are a cold connection or a blip. */
const STRIKES = 3;
/** The pause before a probe doubles from the first to the last. Both are guesses. */
const FIRST_PAUSE_MS = 5_000;
const LAST_PAUSE_MS = 120_000;
/** A mistaken Retry-After must not silence the judge for a whole session. */
const MAX_RETRY_AFTER_MS = 3_600_000;

/** These say nothing about the next request. */
const ABOUT_ONE_BODY: ReadonlySet<FaultKind> = new Set(["firewall", "too-large", "rejected", "redaction", "internal"]);
/** These arise on this machine, so the first is worth a warning. */
const OUR_OWN: ReadonlySet<FaultKind> = new Set(["redaction", "internal"]);
/** Asking again at once cannot help. */
const CERTAIN: ReadonlySet<FaultKind> = new Set(["key", "credit", "rate-limit"]);

type Outcome = { readonly kind: "answered"; readonly late: boolean } | Failure;

/** A circuit breaker for one server. It sets no timers. */
export interface Health {
  healthy(): boolean;
  available(): boolean;
  missedWait(fault: Fault): void;
  /** Call when a question goes out, and call the result once with its outcome. */
  begin(): (outcome: Outcome) => void;
}

export function trackHealth(warn: (message: string) => void): Health {
  let outage: { pauseMs: number; probeAt: number; probing: boolean } | undefined;
  let strikes = 0;
  let retryAt = 0;
  // Until something has been answered, one refusal is enough to suggest a wrong setting.
  let refusalsToWarning = 1;
  const refusalsWarned = new Set<FaultKind>();

  function strike(fault: Fault, certain: boolean): void {
    if (outage || (++strikes < STRIKES && !certain)) return;
    outage = {
      pauseMs: FIRST_PAUSE_MS,
      probeAt: retryAt > Date.now() ? retryAt : Date.now() + FIRST_PAUSE_MS,
      probing: false,
    };
    warn(`${fault.message} Local rules carry on until it recovers.`);
  }

  function refused({ kind, message }: Fault): void {
    if ((--refusalsToWarning > 0 && !OUR_OWN.has(kind)) || refusalsWarned.has(kind)) return;
    refusalsWarned.add(kind);
    warn(message);
  }

  function answered(late: boolean): void {
    refusalsToWarning = STRIKES;
    if (Date.now() < retryAt) return;
    // A slow judge is worth asking in the background, but not worth waiting for.
    if (late && outage) outage.probeAt = 0;
    if (late) return;
    outage = undefined;
    strikes = 0;
  }

  return {
    healthy: () => !outage,
    available: () => !outage || (!outage.probing && Date.now() >= Math.max(outage.probeAt, retryAt)),
    missedWait: (fault) => strike(fault, false),
    begin() {
      const probed = outage;
      if (probed) probed.probing = true;
      return (outcome) => {
        if (probed) probed.probing = false;
        if (outcome.kind === "answered") return answered(outcome.late);
        const { fault, retryAfterMs } = outcome;
        if (probed) {
          if (fault.kind !== "cancelled") probed.pauseMs = Math.min(2 * probed.pauseMs, LAST_PAUSE_MS);
          probed.probeAt = Date.now() + probed.pauseMs;
        }
        if (fault.kind === "cancelled") return;
        if (ABOUT_ONE_BODY.has(fault.kind)) return refused(fault);
        if (retryAfterMs) retryAt = Date.now() + Math.min(retryAfterMs, MAX_RETRY_AFTER_MS);
        strike(fault, CERTAIN.has(fault.kind) || Boolean(retryAfterMs));
      };
    },
  };
}
