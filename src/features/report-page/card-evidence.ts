import { SAID } from "../../advisors/completion/claims.ts";
import type { Fact } from "../../advisors/completion/fact.ts";
import type { Evidence } from "../../evidence/record.ts";
import type { Weakening } from "../../evidence/weakening/weakening.ts";
import type { CheckRun } from "../../evidence/work/runs.ts";
import type { Redact } from "../../lib/redaction/redact.ts";
import { redactOrWithhold } from "../logs/plain.ts";
import { shownPath } from "./call-events.ts";
import type { CardEvidence, CheckEvent, EditEvent, FileChange } from "./data.ts";

/** Evidence is read at a glance, and the page should hold little of the user's code. `lines` is for each side. */
export const SHOWN = { edits: 20, files: 5, lines: 6 };

/** What the timeline knows when a card comes. */
export interface CardSources {
  readonly evidence: Evidence;
  readonly redact: Redact;
  eventOf(run: CheckRun): CheckEvent;
  /** With no check, those of the request. */
  editsAfter(check: CheckEvent | undefined): readonly EditEvent[];
  /** Notes that a change holds this file's text. */
  quotes(change: FileChange, path: string): void;
}

/** The indexes of the lines that `other` lacks. */
function onlyIn(lines: readonly string[], other: readonly string[]): number[] {
  const left = new Map<string, number>();
  for (const line of other) left.set(line, (left.get(line) ?? 0) + 1);
  return lines.flatMap((line, index) => {
    const count = left.get(line) ?? 0;
    left.set(line, count - 1);
    return count > 0 || line.trim() === "" ? [] : index;
  });
}

/** The few of `indexes` that are nearest to the weakening, or else the first. */
function nearest(
  lines: readonly string[],
  indexes: readonly number[],
  { line, subject }: Partial<Weakening>,
): string[] {
  const focus = line === undefined ? lines.findIndex((text) => subject && text.includes(subject)) : line - 1;
  return indexes
    .toSorted((one, other) => Math.abs(one - focus) - Math.abs(other - focus))
    .slice(0, SHOWN.lines)
    .sort((one, other) => one - other)
    .map((index) => lines[index] ?? "");
}

function changeSince(run: CheckRun, path: string, sources: CardSources, weakening?: Weakening): FileChange {
  const { evidence, redact } = sources;
  const texts = evidence.editedTexts.since(run.turn, path);
  // Redacted whole, since a secret may span lines.
  const linesOf = (text = ""): string[] => redactOrWithhold(text, redact).split(/\r?\n/);
  const [before, after] = [linesOf(texts.before), linesOf(texts.after)];
  const [gone, come] = [onlyIn(before, after), onlyIn(after, before)];
  const focus = { subject: weakening?.subject, line: texts.partial ? undefined : weakening?.line };
  const [removed, added] = [nearest(before, gone, focus), nearest(after, come, focus)];
  const moreLines = gone.length + come.length - removed.length - added.length;
  if (weakening?.line !== undefined && removed.length + added.length === 0) {
    // A file that was written whole, and never read, has no earlier text to compare.
    const written = linesOf(evidence.editedTexts.latest(path))[weakening.line - 1];
    if (weakening.subject && written?.includes(weakening.subject)) added.push(written);
  }
  const change = {
    path: shownPath(path, evidence.place) + (weakening?.line === undefined ? "" : `:${weakening.line}`),
    removed,
    added,
    moreLines,
  };
  sources.quotes(change, path);
  return change;
}

/** Call it as the card is given, while the record still stands as the card found it. */
export function evidenceFor({ text, details = [], basis }: Fact, sources: CardSources): CardEvidence {
  if (basis === undefined) return { text, details, edits: [], moreEdits: 0, changes: [] };
  const { claim, weakening } = basis;
  const [run, laterRun] = basis.runs;
  const check = run && sources.eventOf(run);
  const edits = sources.editsAfter(check);
  const found = {
    text,
    // The claim is shown whole.
    details: details.filter((line) => !line.startsWith(SAID)),
    claim,
    check,
    edits: edits.slice(0, SHOWN.edits),
    moreEdits: Math.max(0, edits.length - SHOWN.edits),
    laterCheck: laterRun && sources.eventOf(laterRun),
  };
  if (run === undefined) return { ...found, changes: [] };
  if (weakening?.path !== undefined)
    return { ...found, changes: [], weakened: changeSince(run, weakening.path, sources, weakening) };
  const { coverage, versions } = sources.evidence.work;
  const changes = [...coverage.changedSince(run, versions.current)]
    .slice(0, SHOWN.files)
    .map((path) => changeSince(run, path, sources))
    .filter(({ removed, added }) => removed.length + added.length > 0);
  return { ...found, changes };
}
