// What the page is given, as JSON. The browser's script reads these types too, so this file imports nothing.

export type CheckStatus = "passed" | "failed" | "unknown";

export interface EditEvent {
  readonly kind: "edit";
  readonly turn: number;
  readonly verb: "Edited" | "Wrote" | "Removed" | "Restored" | "Changed";
  readonly paths: readonly string[];
  /** The shell line that did it. */
  readonly command?: string;
}

export interface CheckEvent {
  readonly kind: "check";
  readonly turn: number;
  readonly command: string;
  readonly status: CheckStatus;
  /** Why it proves nothing, or its counts of tests. */
  readonly remark?: string;
  /** The key lines of its call's output. */
  readonly lines: readonly string[];
}

export interface NoteEvent {
  readonly kind: "note";
  readonly turn: number;
  readonly advisor: string;
  readonly text: string;
  /** The session does not hold it: it comes from the replay. */
  readonly isReplayed: boolean;
}

export interface ClaimEvent {
  readonly kind: "claim";
  readonly turn: number;
  readonly text: string;
}

export interface PlainEvent {
  readonly kind: "commit" | "push" | "compaction";
  readonly turn: number;
}

/** The lines by which a file differs from what a check ran on. */
export interface FileChange {
  readonly path: string;
  readonly removed: readonly string[];
  readonly added: readonly string[];
  readonly moreLines: number;
}

/** One fact of a card, and what it rests on. */
export interface CardEvidence {
  readonly text: string;
  /** The card's further lines on it, which may quote the check's output. */
  readonly details: readonly string[];
  readonly claim?: string;
  /** The check that the fact is about; for a weakened one, its failure. */
  readonly check?: CheckEvent;
  /** Those after `check`, or with none, the request's. */
  readonly edits: readonly EditEvent[];
  readonly moreEdits: number;
  readonly changes: readonly FileChange[];
  /** Its `path` ends in the line's number, where that is known. */
  readonly weakened?: FileChange;
  /** The run that no longer failed. */
  readonly laterCheck?: CheckEvent;
}

export interface CardEvent {
  readonly kind: "card";
  readonly turn: number;
  readonly title: string;
  /** Only where there is no `evidence`, which holds the same. */
  readonly lines: readonly string[];
  readonly reasons: readonly ("claim" | "failure" | "weakened" | "commit" | "requirements")[];
  readonly isReplayed: boolean;
  readonly evidence: readonly CardEvidence[];
}

export type TimelineEvent = EditEvent | CheckEvent | NoteEvent | ClaimEvent | PlainEvent | CardEvent;

/** Times are milliseconds since 1970. */
export interface PageRequest {
  /** As `jev audit` counts. 0 holds what came before a person asked for anything. */
  readonly number: number;
  readonly text: string;
  readonly start?: number;
  readonly end?: number;
  readonly turns: number;
  readonly events: readonly TimelineEvent[];
}

/** One call to the agent's model, by the provider's counts. */
export interface ContextPoint {
  readonly request: number;
  readonly time?: number;
  readonly tokens: number;
  readonly cached: number;
  /** `after` is what came just before it, which need not be its cause. */
  readonly cacheBreak?: { readonly tokens: number; readonly after?: string };
}

export interface PageSession {
  readonly path: string;
  readonly project: string;
  readonly harness: string;
  readonly isSubagent: boolean;
  /** The plugin has saved something in it. */
  readonly hasRecords: boolean;
  /** Left out, since another session holds them too. */
  readonly copiedRequests: number;
  readonly requests: readonly PageRequest[];
  readonly context: readonly ContextPoint[];
}

export interface Totals {
  readonly sessions: number;
  readonly sessionsWithRecords: number;
  readonly requests: number;
  readonly turns: number;
  readonly checks: Readonly<Record<CheckStatus, number>>;
  readonly notes: number;
  readonly replayedNotes: number;
  readonly cards: number;
  readonly replayedCards: number;
  readonly cacheBreaks: number;
}

/** One line of what the plugin cost or saved. */
export interface LedgerLine {
  readonly label: string;
  readonly value: string;
  /** Where the figure comes from. */
  readonly basis: string;
}

export interface PageData {
  readonly title: string;
  /** Over every session that was read, drawn or not. */
  readonly totals: Totals;
  readonly cacheHitRate: number | null;
  readonly cost: readonly LedgerLine[];
  readonly saved: readonly LedgerLine[];
  /** Newest first. */
  readonly sessions: readonly PageSession[];
  readonly unreadableSessions: number;
  /** In sentences. */
  readonly limits: readonly string[];
}
