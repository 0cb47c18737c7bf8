import type { CardReason } from "../../config/schema.ts";
import type { Weakening } from "../../evidence/weakening/weakening.ts";
import type { CheckRun } from "../../evidence/work/runs.ts";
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
  /** What it rests on, for a report to show. None of it is redacted. */
  readonly basis?: {
    /** Oldest first. */
    readonly runs: readonly CheckRun[];
    /** The reply's sentence. */
    readonly claim?: string;
    readonly weakening?: Weakening;
  };
}

export function keyOf(reason: CardReason, ...evidence: readonly unknown[]): string {
  return `${reason}:${digest(JSON.stringify(evidence))}`;
}
