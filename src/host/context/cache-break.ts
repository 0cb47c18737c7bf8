import { breakCost, isPriced, isWarm } from "../../context/cache-price.ts";
import type { Edit } from "../../context/edits.ts";
import type { Session } from "../session.ts";

const BREAK_ENTRY = "jev:context-cost";

/** Saves what these edits are about to cost the prompt cache, if they change anything that a request has held. */
export function recordBreak(session: Session, edits: readonly Edit[]): void {
  if (edits.length === 0) return;
  const { delivery, context } = session;
  const standing = new Map(
    delivery.edits.flatMap((edit) => (edit.kind === "pin" || edit.kind === "stub" ? [[edit.id, edit.anchor]] : [])),
  );
  const changed = new Set(
    edits.map((edit) =>
      edit.kind === "undo" ? standing.get(edit.id) : edit.kind === "stub" ? edit.anchor : undefined,
    ),
  );
  const turns = delivery.calls().heldTurns;
  const lastReply = turns.findLast(({ role }) => role === "assistant");
  const sent = turns.filter(({ number }) => number < (lastReply?.number ?? 0)).flatMap((turn) => [turn, ...turn.calls]);
  const first = sent.findIndex(({ anchor }) => changed.has(anchor));
  if (first < 0) return;
  const tokens = sent.slice(first + 1).reduce((total, message) => total + message.tokens, 0);
  const prices = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, ...context.model?.cost };
  const prefix = { tokens, warm: isWarm(lastReply?.timestamp, Date.now()) };
  session.host.appendEntry(BREAK_ENTRY, { tokens, estimatedCost: isPriced(prices) ? breakCost(prefix, prices) : null });
}
