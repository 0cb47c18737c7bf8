import type { Failure } from "./faults.ts";
import type { Fault, FaultKind } from "./judge.ts";

/** Missed waits and failures in a row that make an outage. One or two are a cold connection or a blip. */
const FAILURES_TO_OUTAGE = 3;
/** The pause before a probe doubles from the first to the last. Both are guesses. */
const FIRST_PAUSE_MS = 5_000;
const LAST_PAUSE_MS = 120_000;
/** A mistaken Retry-After must not silence the judge for a whole session. */
const MAX_RETRY_AFTER_MS = 3_600_000;

/** Faults that do not count toward an outage, since the next request may succeed. */
const ABOUT_ONE_REQUEST: ReadonlySet<FaultKind> = new Set([
  "firewall",
  "too-large",
  "rejected",
  "redaction",
  "internal",
]);
/** These arise on this machine, so the first is worth a warning. */
const ON_THIS_MACHINE: ReadonlySet<FaultKind> = new Set(["redaction", "internal"]);
/** Faults that start an outage at once, since asking again cannot help. */
const LASTING: ReadonlySet<FaultKind> = new Set(["key", "credit", "rate-limit"]);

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
  let failures = 0;
  let retryAt = 0;
  // Until something has been answered, one refusal is enough to suggest a wrong setting.
  let refusalsToWarning = 1;
  const refusalsWarned = new Set<FaultKind>();

  function countFailure(fault: Fault, lasting: boolean): void {
    if (outage || (++failures < FAILURES_TO_OUTAGE && !lasting)) return;
    outage = {
      pauseMs: FIRST_PAUSE_MS,
      probeAt: retryAt > Date.now() ? retryAt : Date.now() + FIRST_PAUSE_MS,
      probing: false,
    };
    warn(`${fault.message} Local rules carry on until it recovers.`);
  }

  function refused({ kind, message }: Fault): void {
    if ((--refusalsToWarning > 0 && !ON_THIS_MACHINE.has(kind)) || refusalsWarned.has(kind)) return;
    refusalsWarned.add(kind);
    warn(message);
  }

  function answered(late: boolean): void {
    refusalsToWarning = FAILURES_TO_OUTAGE;
    if (Date.now() < retryAt) return;
    // A slow judge is worth asking in the background, but not worth waiting for.
    if (late && outage) outage.probeAt = 0;
    if (late) return;
    outage = undefined;
    failures = 0;
  }

  return {
    healthy: () => !outage,
    available: () => !outage || (!outage.probing && Date.now() >= Math.max(outage.probeAt, retryAt)),
    missedWait: (fault) => countFailure(fault, false),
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
        if (ABOUT_ONE_REQUEST.has(fault.kind)) return refused(fault);
        if (retryAfterMs) retryAt = Date.now() + Math.min(retryAfterMs, MAX_RETRY_AFTER_MS);
        countFailure(fault, LASTING.has(fault.kind) || Boolean(retryAfterMs));
      };
    },
  };
}
