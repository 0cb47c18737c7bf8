import { dataOf } from "../../adapters/pi/entries.ts";
import { decisionOf } from "../../engine/decisions.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { FEEDBACK_ENTRY, feedbackCard, feedbackSchema, shadowReport } from "./feedback.ts";
import { ShadowLog } from "./log.ts";

function whyNoPicks({ config, judge, run }: Session): string | undefined {
  if (config.mode !== "shadow" || run === undefined) {
    return `Cards are left only in shadow mode, and Jev is ${run ? `in ${config.mode} mode` : "off"}. Try /jev mode shadow.`;
  }
  if (!config.decisions.nextAction) return "decisions.nextAction, which picks tools, is turned off.";
  return judge
    ? undefined
    : "Each turn leaves a card, but the embedded judge picks a tool only when a prompt's words point to it.";
}

function openLog(session: Session): ShadowLog | undefined {
  const { config, run } = session;
  if (run === undefined || config.mode !== "shadow") return undefined;
  return new ShadowLog(run.evidence, (feedback) => session.showCard(FEEDBACK_ENTRY, feedback));
}

/** In shadow mode, sets what Jev would have recommended beside what the agent did. */
export const shadow: Feature<Session> = {
  start(session) {
    let log = openLog(session);
    session.on("jev:observed", (event) => log?.observe(event));
    session.on("jev:round", (round) => log?.addPicks(round.turn, decisionOf(round, "shadow")));
    session.on("jev:reset", () => {
      // With the mode unchanged it was the branch that moved, and the open turns are not on the new one.
      if (session.config.mode !== "shadow") log?.close();
      log = openLog(session);
    });
    session.on("session_shutdown", () => log?.close());
    return session;
  },
  commands: {
    "jev-shadow-report": {
      // The earlier plugin has this command too, and ours is told from it by this description.
      about: "Jev: what shadow mode recommended on this branch, beside what the agent did",
      run: (session) => shadowReport(dataOf(session.branch(), FEEDBACK_ENTRY, feedbackSchema), whyNoPicks(session)),
    },
  },
  looks: {
    [FEEDBACK_ENTRY](data) {
      const feedback = feedbackSchema.safeParse(data).data;
      return feedback && { tone: "dim", ...feedbackCard(feedback), routine: true };
    },
  },
};
