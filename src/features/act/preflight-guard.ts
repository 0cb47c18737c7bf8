import type { Session } from "../../runtime/session.ts";
import { replayBranch } from "../../transcript/replay.ts";
import { Preflight } from "./preflight.ts";
import { record } from "./save-decision.ts";

function preflightFor(session: Session): Preflight | undefined {
  const { config, run, judge } = session;
  if (run === undefined || !config.decisions.toolPreflight || config.mode === "advise") return undefined;
  return new Preflight({
    config,
    judge,
    evidence: run.evidence,
    past: replayBranch(session.branch()),
    onDecision(decision) {
      try {
        // In shadow a verdict can outlive its branch.
        if (session.run === run) record(session, decision);
      } catch (error) {
        session.reportError(error);
      }
    },
    onWait: (wait) => void session.emit("jev:waited", wait),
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
  session.on("jev:reset", renew);
  session.on("jev:observed", (event) => (event.type === "prompt" ? preflight?.prompted(event.request) : undefined));
  renew();
}
