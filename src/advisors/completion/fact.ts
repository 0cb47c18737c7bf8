import type { CardReason } from "../../config/schema.ts";
import { digest } from "../../lib/text/digest.ts";

/** One thing that a card may tell the user. */
export interface Fact {
  readonly reason: CardReason;
  /** Names the evidence. */
  readonly key: string;
  /** One sentence. */
  readonly text: string;
  readonly details?: readonly string[];
  /** The id of the call whose failure this is about, so that a card names no failure twice. */
  readonly failureId?: string;
}

export function keyOf(reason: CardReason, ...evidence: readonly unknown[]): string {
  return `${reason}:${digest(JSON.stringify(evidence))}`;
}
