import { decisionOf } from "../../engine/decisions.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { dataOf } from "../../transcript/history.ts";
import { FEEDBACK_ENTRY, feedbackCard, feedbackSchema, shadowReport } from "./feedback.ts";
import { ShadowLog } from "./log.ts";

function whyNoPicks({ config, judge, advisors }: Session): string | undefined {
  if (config.mode !== "shadow" || advisors === undefined) {
    return `Turns are recorded only in shadow mode, and Jev is ${advisors ? `in ${config.mode} mode` : "off"}. Try /jev mode shadow.`;
  }
  if (!config.decisions.nextAction) return "decisions.nextAction, which picks tools, is turned off.";
  return judge
    ? undefined
    : "Each turn is recorded, but the embedded judge picks a tool only when a prompt's words point to it.";
}

function openLog(session: Session): ShadowLog | undefined {
  const { config, advisors, evidence } = session;
  if (advisors === undefined || config.mode !== "shadow") return undefined;
  return new ShadowLog(evidence, (feedback) => session.save(FEEDBACK_ENTRY, feedback));
}

/** In shadow mode, sets what Jev would have recommended beside what the agent did. */
export const shadow: Feature<Session> = {
  start(session) {
    let log = openLog(session);
    session.on("observed", (event) => log?.observe(event));
    session.on("round", (round) => log?.addPicks(round.turn, decisionOf(round, "shadow")));
    session.on("reset", () => {
      // With the mode unchanged it was the branch that moved, and the open turns are not on the new one.
      if (session.config.mode !== "shadow") log?.close();
      log = openLog(session);
    });
    session.on("closing", () => log?.close());
    return session;
  },
  commands: {
    "report shadow": {
      about: "set shadow mode's picks beside what the agent did",
      otherNames: ["jev-shadow-report"],
      run: (session) => shadowReport(dataOf(session.history(), FEEDBACK_ENTRY, feedbackSchema), whyNoPicks(session)),
    },
  },
  looks: {
    [FEEDBACK_ENTRY](data) {
      const feedback = feedbackSchema.safeParse(data).data;
      const card = feedback && feedbackCard(feedback);
      return card && { tone: "dim", ...card, routine: true };
    },
  },
};
