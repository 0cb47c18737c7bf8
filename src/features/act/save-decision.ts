import { type ActDecision, DECISION_ENTRY } from "../../engine/decisions.ts";
import type { Session } from "../../runtime/session.ts";

/** Saves one of act's decisions, and tells the features that explain and count them. */
export function saveDecision(session: Session, decision: ActDecision): void {
  session.save(DECISION_ENTRY, decision);
  void session.emit("acted", decision);
}
