import { parseResult } from "../adapters/pi/messages.ts";
import {
  type ActiveEdit,
  type Edit,
  inForce,
  NOTE_MESSAGE,
  type Note,
  type Pin,
  type Stub,
  type Summary,
  stubsByAnchor,
  withholds,
} from "./edits.ts";

/** The fields that identify a message in every host, before and after a resume, and what it says. */
export interface Message {
  readonly role: string;
  readonly timestamp?: number;
  readonly toolCallId?: string;
  readonly content?: unknown;
  /** Of a reply. */
  readonly api?: string;
  readonly model?: string;
}

const INSERTED_TYPES = { note: NOTE_MESSAGE, pin: "jev:pin", summary: "jev:summary" } as const;

/** Stands in for the anchor of a message that no edit names. */
const UNNAMED = "-";

interface Inserted extends Message {
  readonly role: "custom";
  readonly customType: string;
  readonly display: false;
}

/** Some providers reuse call ids from turn to turn, so the time is part of the name. */
export function anchorOf({ role, timestamp, toolCallId }: Message): string {
  return `${role}:${timestamp}:${toolCallId ?? ""}`;
}

/**
 * The messages as the model sees them. Pure, and it decides nothing: every past edit returns to its own place,
 * so each request extends the one before and the prompt cache holds.
 */
export function render(messages: readonly Message[], edits: readonly Edit[]): Message[] {
  return renderer(inForce(edits))(messages);
}

/** `render` for many requests under the same edits, which are sorted out once. */
export function renderer(standing: readonly ActiveEdit[]): (messages: readonly Message[]) => Message[] {
  const stubbed = stubber(standing);
  const summaries = standing.filter((edit) => edit.kind === "summary");
  const pins = standing.filter((edit) => edit.kind === "pin");
  const following = insertions(standing);
  const nameOf = namer(standing.flatMap(anchorsIn));
  const notes = new Map(standing.filter(comesLast).map((note) => [note.anchor, note]));
  const withNotes = noter(notes, nameOf);
  return (given) => {
    const messages = withNotes(given);
    const anchors = messages.map(nameOf);
    const spans = spansOf(messages, anchors, summaries, notes);
    const present = new Set(pins.length > 0 ? anchors.filter((anchor) => following.has(anchor)) : []);
    const adrift = pins.filter(({ anchor }) => !present.has(anchor));
    const placed = new Set<string>();
    const view: Message[] = [];
    const held: Inserted[] = [];
    let span: Span | undefined;
    messages.forEach((message, index) => {
      const anchor = anchors[index] ?? UNNAMED;
      // Providers refuse anything between the results of one message's calls.
      if (held.length > 0 && message.role !== "toolResult") view.push(...held.splice(0));
      if (adrift.length > 0 && message.role !== "system")
        view.push(...adrift.splice(0).map((pin) => insert(pin, message)));
      if (span !== undefined && index > span.last) span = undefined;
      const opening = spans.get(index);
      if (opening !== undefined && opening.last > (span?.last ?? -1)) {
        span = opening;
        view.push(insert(span.summary, message));
      }
      const shows = span === undefined || message.role === "system" || span.keeps.has(anchor);
      if (shows) view.push(stubbed(message, anchor));
      const inserted = following.get(anchor);
      if (inserted === undefined || placed.has(anchor)) return;
      placed.add(anchor);
      for (const edit of inserted) if (shows || edit.kind === "pin") held.push(insert(edit, message));
    });
    return view.concat(held);
  };
}

const comesLast = (edit: ActiveEdit): edit is Note => edit.kind === "note" && edit.last === true;

/**
 * Adds the stored notes that the host's messages lack. Every host lacks the newest, and senpi and omp read the others
 * back only at a resume or a compaction. A copy is known by its text, since senpi hands it over as a user's message.
 */
function noter(
  notes: ReadonlyMap<string, Note>,
  nameOf: (message: Message) => string,
): (messages: readonly Message[]) => readonly Message[] {
  return (messages) => {
    if (notes.size === 0) return messages;
    const all: Message[] = [];
    let due: Inserted[] = [];
    for (const message of messages) {
      if (due.length > 0 && message.role === "assistant") all.push(...due.splice(0));
      const copied = due.find(({ content }) => content === parseResult(message).content);
      if (copied) due = due.filter((other) => other !== copied);
      const note = notes.get(nameOf(message));
      if (note) due.push(insert(note, message));
      // Later extensions must see a note as they saw it live, and not take it for a prompt.
      all.push(copied && message.role === "user" ? copied : message);
    }
    return all.concat(due);
  };
}

/** Finds a message among these anchors by its time. Spelling out every message's anchor would be most of a render. */
function namer(anchors: readonly string[]): (message: Message) => string {
  const byTime = new Map<number, { role: string; callId: string; anchor: string }[]>();
  for (const anchor of anchors) {
    const [role = "", time = ""] = anchor.split(":", 2);
    const named = byTime.get(Number(time)) ?? [];
    named.push({ role, callId: anchor.slice(role.length + time.length + 2), anchor });
    byTime.set(Number(time), named);
  }
  return ({ role, timestamp, toolCallId }) =>
    byTime.get(Number(timestamp))?.find((one) => one.role === role && one.callId === (toolCallId ?? ""))?.anchor ??
    UNNAMED;
}

function anchorsIn(edit: ActiveEdit): string[] {
  if (edit.kind === "summary") return [edit.from, edit.to, ...(edit.keeps ?? [])];
  return edit.kind === "stub" && edit.call ? [edit.anchor, edit.call.anchor] : [edit.anchor];
}

/** Only what the user took out, and nothing that could go wrong beside it: the view to fall back on. */
export function withhold(messages: readonly Message[], edits: readonly Edit[]): Message[] {
  const stubbed = stubber(inForce(edits).filter(withholds));
  return messages.map((message) => stubbed(message, anchorOf(message)));
}

function insert({ kind, text }: Exclude<ActiveEdit, Stub>, { timestamp }: Message): Inserted {
  return { role: "custom", customType: INSERTED_TYPES[kind], content: text, display: false, timestamp };
}

function stubber(standing: readonly ActiveEdit[]): (message: Message, anchor: string) => Message {
  const stubs = stubsByAnchor(standing);
  const inputs = new Map<string, Map<unknown, unknown>>();
  // Of several stubs on one result, each may have its own reason to replace the arguments. The one that shows is last.
  for (const { call } of [...standing.filter((edit) => edit.kind === "stub"), ...stubs.values()]) {
    if (call) inputs.set(call.anchor, (inputs.get(call.anchor) ?? new Map()).set(call.id, call.input));
  }
  return (message, anchor) => {
    const stub = stubs.get(anchor);
    if (stub) {
      const stubbed = { ...message, content: [{ type: "text", text: stub.text }] };
      // `details` can hold a copy of the content, such as an edit's diff.
      return withholds(stub) ? Object.assign(stubbed, { details: {} }) : stubbed;
    }
    const replaced = inputs.get(anchor);
    if (replaced === undefined || !Array.isArray(message.content)) return message;
    const content = message.content.map((part) =>
      part?.type === "toolCall" && replaced.has(part.id) ? { ...part, arguments: replaced.get(part.id) } : part,
    );
    return { ...message, content };
  };
}

function insertions(standing: readonly ActiveEdit[]): Map<string, (Note | Pin)[]> {
  const following = new Map<string, (Note | Pin)[]>();
  for (const edit of standing) {
    if (edit.kind !== "pin" && (edit.kind !== "note" || edit.last)) continue;
    const siblings = following.get(edit.anchor);
    if (siblings) siblings.push(edit);
    else following.set(edit.anchor, [edit]);
  }
  return following;
}

interface Span {
  readonly summary: Summary;
  readonly last: number;
  readonly keeps: ReadonlySet<string>;
}

/** The widest summary that opens at each position. A span holds whole turns, so no call is parted from its result. */
function spansOf(
  messages: readonly Message[],
  anchors: readonly string[],
  summaries: readonly Summary[],
  notes: ReadonlyMap<string, Note>,
): Map<number, Span> {
  const spans = new Map<number, Span>();
  if (summaries.length === 0) return spans;
  const positions = new Map(anchors.map((anchor, index) => [anchor, index]));
  const firstReply = messages.findIndex(({ role }) => role === "assistant");
  for (const summary of summaries) {
    // Compaction may have taken the start of the range.
    const first = positions.get(summary.from) ?? firstReply;
    let last = positions.get(summary.to) ?? -1;
    if (first < 0 || last < first) continue;
    while (messages[last + 1]?.role === "toolResult") last += 1;
    // A note goes with its turn, or a request to compress would outlive its answer.
    if (notes.get(anchors[last] ?? UNNAMED)?.text === parseResult(messages[last + 1]).content) last += 1;
    if (last >= (spans.get(first)?.last ?? -1)) spans.set(first, { summary, last, keeps: new Set(summary.keeps) });
  }
  return spans;
}
