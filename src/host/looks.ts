import type { Config } from "../config/schema.ts";
import { CARD_ENTRY, cardSchema, decisionLine } from "../ledger/cards.ts";
import { DECISION_ENTRY } from "../ledger/decisions.ts";
import type { Looks } from "./screen.ts";

/** `display` is asked at drawing time, as renderers are registered before the config is loaded. */
export function createLooks(display: () => Config["display"] | undefined): Looks {
  return {
    [CARD_ENTRY](data) {
      const card = cardSchema.safeParse(data).data;
      return card && { tone: "warning", heading: card.title, details: card.lines };
    },
    [DECISION_ENTRY]: (data) => (display()?.decisions ? { tone: "dim", heading: decisionLine(data) } : undefined),
  };
}
