import type { CheckStatus, TimelineEvent } from "../data.ts";
import { element } from "./dom.ts";

export type MarkKind = CheckStatus | Exclude<TimelineEvent["kind"], "check">;

/** Each has a sign and a word of its own, so that colour never stands alone. */
export const MARKS: Readonly<Record<MarkKind, { readonly sign: string; readonly word: string }>> = {
  edit: { sign: "±", word: "Edit" },
  passed: { sign: "✓", word: "Passed" },
  failed: { sign: "✕", word: "Failed" },
  unknown: { sign: "?", word: "Unproven" },
  commit: { sign: "↑", word: "Commit" },
  push: { sign: "↑", word: "Push" },
  compaction: { sign: "≡", word: "Compaction" },
  note: { sign: "i", word: "Note" },
  claim: { sign: "”", word: "Claim" },
  card: { sign: "!", word: "Card" },
};

export function markKindOf(event: TimelineEvent): MarkKind {
  return event.kind === "check" ? event.status : event.kind;
}

/** For a place where its word stands beside it. */
export function mark(kind: MarkKind): HTMLElement {
  const made = element("span", `mark ${kind}`, MARKS[kind].sign);
  made.ariaHidden = "true";
  made.title = MARKS[kind].word;
  return made;
}

export function labelledMark(kind: MarkKind, label = MARKS[kind].word): HTMLElement {
  return element("span", "labelled", mark(kind), label);
}

export function replayTag(isReplayed: boolean): HTMLElement | false {
  return isReplayed && element("span", "tag", "replay");
}
