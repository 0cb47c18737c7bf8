/** The host's stray rejection follows within milliseconds; this leaves room for a busy machine. */
const GUARD_MS = 5_000;

/** Shared by the sessions of a process, as the listener is. */
const expected = new Set<unknown>();

function onRejection(reason: unknown): void {
  // Having a listener stops the runtime from raising the rejection, so any other is raised here.
  if (!expected.has(reason) && process.listenerCount("unhandledRejection") === 1) throw reason;
}

/**
 * Call when Esc came while we held a request back. senpi 2026.8 starts that request anyway, leaves the abort's
 * reason as an unhandled rejection, and exits. For a moment, that one reason is ignored.
 */
export function surviveAbort({ reason }: AbortSignal): void {
  if (expected.has(reason)) return;
  if (expected.size === 0) process.on("unhandledRejection", onRejection);
  expected.add(reason);
  setTimeout(() => {
    expected.delete(reason);
    if (expected.size === 0) process.off("unhandledRejection", onRejection);
  }, GUARD_MS).unref();
}
