import { CARD_ENTRY, cardSchema, decisionLine, picksOf } from "../../engine/cards.ts";
import { DECISION_ENTRY, decisionOf } from "../../engine/decisions.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";

/** Gives each request its note, and keeps what the advisors found. */
export const advice: Feature<Session> = {
  start(session) {
    session.on("runStarted", () => session.advisors?.runStarted());
    session.on("runEnded", () => session.advisors?.runEnded());
    session.on("request", (request) => session.advisors?.decideNote(request));
    session.on("round", (round) => {
      const { mode, display } = session.config;
      const decision = decisionOf(round, mode);
      const isWorthKeeping = picksOf(decision).length > 0 || display.decisions || mode === "shadow";
      if (isWorthKeeping) session.save(DECISION_ENTRY, decision);
    });
    return session;
  },
  looks: {
    [CARD_ENTRY](data) {
      const card = cardSchema.safeParse(data).data;
      return card && { tone: "warning", heading: card.title, details: card.lines };
    },
    [DECISION_ENTRY]: (data, session) =>
      session?.config.display.decisions ? { tone: "dim", heading: decisionLine(data) } : undefined,
  },
};
