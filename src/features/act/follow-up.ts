import { followUp } from "../../advisors/completion/follow-up.ts";
import { DECISION_ENTRY, followUpSchema } from "../../engine/decisions.ts";
import type { RunEvent } from "../../evidence/events.ts";
import type { Session } from "../../runtime/session.ts";
import { dataOf, type History } from "../../transcript/history.ts";
import { eventsIn } from "../../transcript/replay.ts";
import { saveDecision } from "./save-decision.ts";

/** Read from the branch each time, so a resume or a move in the tree needs no state of ours. */
function sinceLastFollowUp(history: History): RunEvent[] | undefined {
  const last = history.findLastIndex((item) => dataOf([item], DECISION_ENTRY, followUpSchema).length > 0);
  return last < 0 ? undefined : eventsIn(history.slice(last));
}

export function followUpOnEdits(session: Session): void {
  let latest: RunEvent | undefined;
  session.on("observed", (event) => {
    if (event.type === "reply" || event.type === "turn" || event.type === "prompt") latest = event;
  });
  session.followUp = () => {
    const event = latest;
    latest = undefined;
    const { config, advisors } = session;
    if (event?.type !== "reply" || config.mode !== "act" || !config.decisions.completionFollowUp) return undefined;
    const situation = advisors?.engine.situation();
    const content = situation && followUp(situation, event, () => sinceLastFollowUp(session.history()));
    if (content !== undefined) saveDecision(session, { kind: "follow-up", mode: config.mode });
    return content;
  };
}
