import { isEarlyCompaction } from "../../adapters/pi/context-size.ts";
import { CARD_ENTRY, cardSchema, decisionLine, picksOf } from "../../engine/cards.ts";
import { DECISION_ENTRY, decisionOf } from "../../engine/decisions.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";

/** Gives each request its note, keeps the saved session fit to resume, and keeps what the advisors found. */
export const advice: Feature<Session> = {
  start(session) {
    session.on("agent_start", () => session.run?.started());
    session.on("agent_end", () => session.run?.ended());
    session.on("context", ({ messages }, { signal }) => session.run?.beforeRequest(messages, signal));

    session.on("message_start", ({ message }) => {
      if (message.role !== "assistant") return;
      session.delivery.saveNotes();
      session.delivery.thinking.replying(message);
    });
    session.on("agent_end", () => session.delivery.saveNotes());
    session.on("session_before_compact", (event, { model }) =>
      isEarlyCompaction(event, session.branch(), model?.contextWindow) ? { cancel: true } : undefined,
    );
    session.on("session_compact", () => session.delivery.thinking.compacted());
    session.on("session_shutdown", () => session.delivery.thinking.release());

    session.on("jev:round", (round) => {
      const { mode, display } = session.config;
      const decision = decisionOf(round, mode);
      const isWorthKeeping = picksOf(decision).length > 0 || display.decisions || mode === "shadow";
      if (isWorthKeeping) session.showCard(DECISION_ENTRY, decision);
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
