import type { Session } from "../../runtime/session.ts";

/**
 * Asks the host to reload at each idle moment until it does, which closes the session: a request can resolve with
 * nothing done. False when the host takes no such request.
 */
export function reloadWhenIdle(session: Pick<Session, "context" | "closed" | "on" | "reportError">): boolean {
  const { context } = session;
  // A run without a UI soon ends, and a reload could fall between two of its prompts.
  if (!context.hasUI || context.requestReload === undefined) return false;
  async function request(): Promise<void> {
    if (!session.closed && context.isIdle()) await context.requestReload?.();
  }
  // From a timer, since the host is still busy while it waits for a handler.
  const requestSoon = (): void => {
    setTimeout(() => request().catch((error) => session.reportError(error))).unref();
  };
  session.on("agent_settled", requestSoon);
  session.on("session_compact", requestSoon);
  requestSoon();
  return true;
}
