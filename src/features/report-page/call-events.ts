// The events of a timeline that a tool call gives. Their text is not yet fit to show: see `screen.ts`.
import { DOUBT_WORDING } from "../../advisors/completion/wording.ts";
import { type Outcome, printedText } from "../../evidence/call.ts";
import type { Check } from "../../evidence/checks/check.ts";
import { type CallEffect, UNNAMED_FILES } from "../../evidence/work/effect.ts";
import type { Place } from "../../lib/paths/place.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import type { Redact } from "../../lib/redaction/redact.ts";
import { summariseText } from "../logs/summary.ts";
import type { CheckEvent, EditEvent, PlainEvent } from "./data.ts";

/** Enough for an error and its place. A pass needs only its totals. */
export const KEY_LINES = { failed: 10, unknown: 6, passed: 4 };

const EDIT_VERBS: Partial<Record<CallEffect["kind"], EditEvent["verb"]>> = {
  edit: "Edited",
  write: "Wrote",
  remove: "Removed",
  restore: "Restored",
};

export function shownPath(path: string, place: Place): string {
  return path === UNNAMED_FILES ? "files that it does not name" : shortPath(path, place);
}

export function effectEvent(
  { kind, paths = [] }: CallEffect,
  { turn, command }: Pick<EditEvent, "turn" | "command">,
  place: Place,
): EditEvent | PlainEvent | undefined {
  if (kind === "commit" || kind === "push") return { kind, turn };
  const verb = EDIT_VERBS[kind];
  if (verb === undefined || paths.length === 0) return undefined;
  return { kind: "edit", turn, verb, paths: paths.map((path) => shownPath(path, place)), command };
}

function remarkOn({ status, doubt, failedCount, passedCount, skippedCount }: Check): string | undefined {
  if (doubt !== undefined) return DOUBT_WORDING[doubt].cause;
  if (status === "unknown") return "its line failed, and nothing shows which command did";
  const counts = Object.entries({ failed: failedCount, passed: passedCount, skipped: skippedCount });
  return counts.flatMap(([word, count]) => (count ? `${count} ${word}` : [])).join(", ") || undefined;
}

export function checkEvent(check: Check, turn: number, lines: readonly string[] = []): CheckEvent {
  return { kind: "check", turn, command: check.command, status: check.status, remark: remarkOn(check), lines };
}

export function keyLines({ status }: Check, outcome: Outcome, redact: Redact): string[] {
  const exitCode = { failed: 1, passed: 0, unknown: undefined }[status];
  const { lines } = summariseText(printedText(outcome), { exitCode, maxLines: KEY_LINES[status], redact });
  return lines.map(({ text }) => text).filter((text) => text.trim() !== "");
}
