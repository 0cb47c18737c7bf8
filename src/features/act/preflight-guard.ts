import type { Session } from "../../runtime/session.ts";
import { eventsIn } from "../../transcript/replay.ts";
import { Preflight } from "./preflight.ts";
import { saveDecision } from "./save-decision.ts";

function preflightFor(session: Session): Preflight | undefined {
  const { config, advisors, judge, evidence } = session;
  if (advisors === undefined || !config.decisions.toolPreflight || config.mode === "advise") return undefined;
  return new Preflight({
    config,
    judge,
    evidence,
    past: eventsIn(session.history()),
    onDecision(decision) {
      try {
        // In shadow a verdict can outlive its branch.
        if (session.advisors === advisors) saveDecision(session, decision);
      } catch (error) {
        session.reportError(error);
      }
    },
    onWait: (wait) => void session.emit("waited", wait),
    onWarning: (message) => session.tell("warning", message),
  });
}

function noJudgeWarning({ config }: Session): string {
  return config.preflightOnError === "block"
    ? 'preflight has no judge and preflightOnError is "block", so every tool call but a plain read will be blocked. Set up a judge, or change that setting.'
    : "preflight has no judge, so every tool call runs unchecked. Set up a judge, or turn off decisions.toolPreflight.";
}

export function guardCalls(session: Session): void {
  let preflight: Preflight | undefined;

  const isEnforced = (): boolean => preflight !== undefined && session.config.mode === "act";
  const renew = (): void => {
    preflight = preflightFor(session);
    if (isEnforced() && session.judge === undefined) session.warnOnce(noJudgeWarning(session));
  };
  session.guards.push({
    name: "preflight",
    get onError() {
      return isEnforced() ? session.config.preflightOnError : "allow";
    },
    objection: async (pending) => preflight?.objection(pending),
  });
  session.on("reset", renew);
  session.on("observed", (event) => (event.type === "prompt" ? preflight?.prompted(event.request) : undefined));
  renew();
}
