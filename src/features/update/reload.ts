import type { Session } from "../../runtime/session.ts";

/**
 * Asks the harness to reload at each idle moment until it does, which closes the session: a request can resolve with
 * nothing done. False when the harness takes no such request.
 */
export function reloadWhenIdle(session: Session): boolean {
  const { harness } = session;
  if (harness.reload === undefined) return false;
  async function request(): Promise<void> {
    if (!session.closed && harness.isIdle()) await harness.reload?.();
  }
  // From a timer, since the harness is still busy while it waits for a listener.
  const requestSoon = (): void => {
    setTimeout(() => request().catch((error) => session.reportError(error))).unref();
  };
  session.on("idle", requestSoon);
  session.on("compacted", requestSoon);
  requestSoon();
  return true;
}
