import type { CardReason } from "../../config/schema.ts";
import type { Check } from "../../evidence/checks/check.ts";

/** Where in the session something would have been said. */
interface Position {
  /** Counts real requests from 1. */
  readonly requestNumber: number;
  /** Its opening words. */
  readonly request: string;
  /** Turns with tool results since the request; 0 at the prompt. */
  readonly turn: number;
  /** ISO 8601. */
  readonly time?: string;
}

export interface AuditNote extends Position {
  readonly advisor: string;
  /** The call whose result drew the note; null at a prompt. */
  readonly toolCallId: string | null;
  /** That call in a few words. */
  readonly call?: string;
  readonly text: string;
}

export interface AuditCard extends Position {
  readonly title: string;
  readonly lines: readonly string[];
  readonly reasons: readonly CardReason[];
}

export interface AuditCheck extends Pick<Check, "kind" | "status" | "doubt"> {
  /** Always a top-level call, which the session file holds. */
  readonly toolCallId: string;
  /** The script's own call that ran the check. */
  readonly nestedCallId?: string;
}

/** What an audit found. The session's text in it is redacted and on one line. */
export interface Report {
  /** Notes and cards, in the order in which they would have come. */
  readonly said: readonly (AuditNote | AuditCard)[];
  readonly checks: readonly AuditCheck[];
  readonly requests: number;
  readonly turns: number;
  /** Whether the session itself listed the skills and tools. */
  readonly catalogueRecorded: boolean;
  /** The remote judge's model and endpoint; absent for the embedded one. */
  readonly judge?: string;
}

export function isNote(item: AuditNote | AuditCard): item is AuditNote {
  return "advisor" in item;
}
