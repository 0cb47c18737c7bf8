import { inertJson } from "../../lib/text/terminal.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { explainDecision, VerdictLog } from "./verdicts.ts";

interface State {
  readonly session: Session;
  verdicts: VerdictLog | undefined;
}

function openVerdicts({ advisors, evidence, edits }: Session): VerdictLog | undefined {
  return advisors && new VerdictLog(evidence, edits.noteKeys);
}

function why({ session, verdicts }: State): string[] {
  const { config, redact } = session;
  if (verdicts === undefined) return ["Jev is off, so nothing is judged. /jev shows why."];
  const explain = (decision: string): string => redact(explainDecision(decision, config, verdicts, session.history()));
  const on = Object.entries(config.decisions).flatMap(([decision, isOn]) => (isOn ? decision : []));
  if (on.length === 0) return ["No advice is on. /jev settings turns some on."];
  return [
    `Jev's last verdicts, in ${config.mode} mode`,
    ...on.map((decision) => `  ${decision}: ${explain(decision)}`),
  ];
}

function sent({ session: { judge } }: State): string[] {
  const last = judge?.lastSent();
  if (last === undefined) {
    return [
      judge
        ? "Nothing has been sent since this session was opened."
        : "Nothing is sent: the embedded judge runs on this machine.",
    ];
  }
  return [`Last sent to ${last.endpoint}, ${Buffer.byteLength(last.body)} bytes:`, inertJson(last.body)];
}

export const explain: Feature<State> = {
  start(session) {
    const state = { session, verdicts: openVerdicts(session) };
    session.on("reset", () => {
      state.verdicts = openVerdicts(session);
    });
    session.on("round", (round) => state.verdicts?.addRound(round));
    session.on("advice", ({ advice, delivered }) => state.verdicts?.addAdvice(advice, delivered));
    session.on("acted", (act) => state.verdicts?.addAct(act));
    return state;
  },
  commands: {
    why: { group: "record", about: "say why Jev spoke, or kept quiet", run: why },
    sent: { group: "record", about: "show exactly what last went to the judge", run: sent },
  },
};
