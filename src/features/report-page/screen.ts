// The one way by which a session's text reaches the page.
import { stripVTControlCharacters } from "node:util";
import { type Redact, SECRET_PLACEHOLDER } from "../../lib/redaction/redact.ts";
import { cut } from "../../lib/text/cut.ts";
import { inert } from "../../lib/text/terminal.ts";
import { redactOrWithhold } from "../logs/plain.ts";
import type { CardEvidence, CheckEvent, EditEvent, FileChange, PageRequest, TimelineEvent } from "./data.ts";
import type { Protection, Quoting } from "./protection.ts";

/** A few sentences: enough to recognise a request, and more than any note. */
export const TEXT_CHARS = 600;
/** Protected text is looked for past the cut, since half a word of it would no longer be recognised. */
const SEARCHED_CHARS = 2 * TEXT_CHARS;
const LEFT_OUT = "(left out by a ban or a preset)";
const WEAKENED_UNSEEN = "A check was weakened in a file that a ban or a preset protects.";

interface Show {
  text(text: string): string;
  /** For a path or a name of ours, which no rule protects. */
  name(name: string): string;
  isCovered(quoting: Quoting): boolean;
}

function redactedLines(text: string, redact: Redact): string[] {
  // A colour code inside a secret would hide it from redaction.
  const redacted = redactOrWithhold(stripVTControlCharacters(text), redact);
  return cut(redacted.replaceAll(SECRET_PLACEHOLDER, "[redacted]"), SEARCHED_CHARS).split(/\r?\n/);
}

function joined(lines: readonly string[]): string {
  const text = lines.map((line) => inert(line.replaceAll("\t", "  ")).trimEnd()).join("\n");
  return cut(text, TEXT_CHARS).toWellFormed();
}

export function screenName(name: string, redact: Redact): string {
  return joined([redactedLines(name, redact).join(" ")]);
}

function showCheck(check: CheckEvent, show: Show): CheckEvent {
  const lines = show.isCovered(check) ? [LEFT_OUT] : check.lines.map(show.text);
  return { ...check, command: show.text(check.command), lines };
}

function showEdit(edit: EditEvent, show: Show): EditEvent {
  const command = edit.command && (show.isCovered(edit) ? LEFT_OUT : show.text(edit.command));
  return { ...edit, paths: edit.paths.map(show.name), command };
}

function showChange(change: FileChange, show: Show): FileChange {
  const path = show.name(change.path);
  if (show.isCovered(change)) return { path, removed: [], added: [LEFT_OUT], moreLines: 0 };
  return { ...change, path, removed: change.removed.map(show.text), added: change.added.map(show.text) };
}

function showEvidence(evidence: CardEvidence, show: Show): CardEvidence {
  const { text, details, claim, check, edits, moreEdits, changes, weakened, laterCheck } = evidence;
  return {
    // These quote a test's name or a line, cut short, which a search for protected text could miss.
    text: weakened && show.isCovered(weakened) ? WEAKENED_UNSEEN : show.text(text),
    details: check && show.isCovered(check) ? [] : details.map(show.text),
    claim: claim && show.text(claim),
    check: check && showCheck(check, show),
    edits: edits.map((edit) => showEdit(edit, show)),
    moreEdits,
    changes: changes.map((change) => showChange(change, show)),
    weakened: weakened && showChange(weakened, show),
    laterCheck: laterCheck && showCheck(laterCheck, show),
  };
}

function showEvent(event: TimelineEvent, show: Show): TimelineEvent {
  switch (event.kind) {
    case "edit":
      return showEdit(event, show);
    case "check":
      return showCheck(event, show);
    case "note":
      return {
        ...event,
        advisor: show.name(event.advisor),
        text: show.isCovered(event) ? WEAKENED_UNSEEN : show.text(event.text),
      };
    case "claim":
      return { ...event, text: show.text(event.text) };
    case "card": {
      const evidence = event.evidence.map((each) => showEvidence(each, show));
      const title = evidence[0]?.text ?? show.text(event.title);
      return { ...event, title, lines: event.lines.map(show.text), evidence };
    }
    case "commit":
    case "push":
    case "compaction":
      return event;
  }
}

interface ScreenOptions extends Pick<Show, "isCovered"> {
  readonly redact: Redact;
  readonly protection: Protection;
}

/** The requests with every text redacted, rid of protected lines and control characters, and then cut. */
export async function screen(requests: readonly PageRequest[], options: ScreenOptions): Promise<PageRequest[]> {
  const { redact, protection, isCovered } = options;
  const showAll = (show: Show): PageRequest[] =>
    requests.map((request) => ({
      ...request,
      text: show.text(request.text),
      events: request.events.map((event) => showEvent(event, show)),
    }));
  // The protected files are searched once for all texts, so a first pass gathers them.
  const linesByText = new Map<string, string[]>();
  const gather = (text: string): string => {
    if (!linesByText.has(text)) linesByText.set(text, redactedLines(text, redact));
    return text;
  };
  showAll({ text: gather, name: String, isCovered: () => false });
  const hidden = await protection.protectedAmong([...new Set([...linesByText.values()].flat())]);
  return showAll({
    text: (text) => joined((linesByText.get(text) ?? []).map((line) => (hidden.has(line) ? LEFT_OUT : line))),
    name: (name) => screenName(name, redact),
    isCovered,
  });
}
