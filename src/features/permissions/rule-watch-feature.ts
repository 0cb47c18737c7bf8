import { errorMessage } from "../../lib/text/error.ts";
import type { Feature } from "../../runtime/feature.ts";
import { pluginSetupGuard } from "./plugin-setup.ts";
import { RuleWatch } from "./rule-watch.ts";

/** Keeps an agent's call from lifting a ban or a preset, whatever the call says. */
export const ruleWatch: Feature<RuleWatch> = {
  start(session) {
    const watch = new RuleWatch(session);
    let hasJobs = false;
    const settle = (): Promise<void> =>
      watch.callsEnded({ leftRunning: hasJobs }).catch((error: unknown) => session.warnOnce(errorMessage(error)));

    session.guards.push(pluginSetupGuard(session), {
      name: "rule watch",
      onError: "allow",
      async objection(pending) {
        const { kind, commands } = pending.action;
        if (kind === "read" || kind === "search") return undefined;
        hasJobs ||= kind === "delegate" || commands.some(({ mask }) => mask === "background");
        await watch.callStarting(pending);
        return undefined;
      },
    });
    session.on("callEnded", (result) => {
      if (result.outcome.status !== "refused") watch.callRan(result.call.id);
      hasJobs ||= watch.isWatching && result.outcome.status === "running";
    });
    // By the next request every call has returned. A job that one left running is watched until the run's end.
    session.on("request", settle);
    for (const end of ["runEnded", "closing"] as const) {
      session.on(end, () => {
        hasJobs = false;
        return settle();
      });
    }
    return watch;
  },
};
