import { type ActiveEdit, type Note, type Pin, type Stub, type Summary, stubsByAnchor, withholds } from "./edits.ts";

/** What the view needs to know of a harness's messages. Each result is a message of its own. */
export interface MessageFormat<Message> {
  roleOf(message: Message): "prompt" | "reply" | "result" | "system" | "other";
  textOf(message: Message): string;
  /** Gives a message's anchor if it is one of these. It is asked of every message at every request. */
  anchorFinder(anchors: readonly string[]): (message: Message) => string | undefined;
  /** A message that only the model sees, to go next to `neighbour`. */
  inserted(edit: Note | Pin | Summary, neighbour: Message): Message;
  stubbed(message: Message, stub: Stub): Message;
  /** A reply with other arguments for some of its calls, by their ids. */
  withInputs(message: Message, inputs: ReadonlyMap<string, unknown>): Message;
}

type View<Message> = (messages: readonly Message[]) => Message[];

/** Stands in for the anchor of a message that no edit names. */
const UNNAMED = "-";

/**
 * Gives the messages as the model sees them under these edits. Pure, and it decides nothing: every past edit returns
 * to its own place, so each request extends the one before and the prompt cache holds.
 */
export function viewOf<Message>(format: MessageFormat<Message>, edits: readonly ActiveEdit[]): View<Message> {
  const stubbed = stubber(format, edits);
  const summaries = edits.filter((edit) => edit.kind === "summary");
  const pins = edits.filter((edit) => edit.kind === "pin");
  const following = insertions(edits);
  const anchorOf = anchorsUnder(format, edits);
  const notes = new Map(edits.filter(comesLast).map((note) => [note.anchor, note]));
  const notedAnchorOf = anchorsUnder(format, [...notes.values()]);
  return (given) => {
    const messages = notes.size === 0 ? given : withStoredNotes(format, given, (one) => notes.get(notedAnchorOf(one)));
    const anchors = messages.map(anchorOf);
    const spans = spansOf(format, { messages, anchors }, summaries, notes);
    const present = new Set(pins.length > 0 ? anchors.filter((anchor) => following.has(anchor)) : []);
    const adrift = pins.filter(({ anchor }) => !present.has(anchor));
    const placed = new Set<string>();
    const view: Message[] = [];
    const waiting: Message[] = [];
    let span: Span | undefined;
    messages.forEach((message, index) => {
      const anchor = anchors[index] ?? UNNAMED;
      const role = format.roleOf(message);
      // Providers refuse anything between the results of one message's calls.
      if (waiting.length > 0 && role !== "result") view.push(...waiting.splice(0));
      if (adrift.length > 0 && role !== "system")
        view.push(...adrift.splice(0).map((pin) => format.inserted(pin, message)));
      if (span !== undefined && index > span.last) span = undefined;
      const opening = spans.get(index);
      if (opening !== undefined && opening.last > (span?.last ?? -1)) {
        span = opening;
        view.push(format.inserted(span.summary, message));
      }
      const shows = span === undefined || role === "system" || span.keeps.has(anchor);
      if (shows) view.push(stubbed(message, anchor));
      const inserted = following.get(anchor);
      if (inserted === undefined || placed.has(anchor)) return;
      placed.add(anchor);
      for (const edit of inserted) if (shows || edit.kind === "pin") waiting.push(format.inserted(edit, message));
    });
    return view.concat(waiting);
  };
}

/** The view to fall back on: it only leaves out what the user took out, and keeps each message in its place. */
export function withholdingView<Message>(format: MessageFormat<Message>, edits: readonly ActiveEdit[]): View<Message> {
  const stubs = edits.filter(withholds);
  const [stubbed, anchorOf] = [stubber(format, stubs), anchorsUnder(format, stubs)];
  return (messages) => messages.map((message) => stubbed(message, anchorOf(message)));
}

const comesLast = (edit: ActiveEdit): edit is Note => edit.kind === "note" && edit.last === true;

/** Adds the notes that a harness stores but has not read back yet. One that it has is known by its text. */
function withStoredNotes<Message>(
  format: MessageFormat<Message>,
  messages: readonly Message[],
  noteAfter: (message: Message) => Note | undefined,
): Message[] {
  const all: Message[] = [];
  let due: Message[] = [];
  for (const message of messages) {
    if (due.length > 0 && format.roleOf(message) === "reply") all.push(...due.splice(0));
    const copied = due.find((note) => format.textOf(note) === format.textOf(message));
    if (copied) due = due.filter((other) => other !== copied);
    const note = noteAfter(message);
    if (note) due.push(format.inserted(note, message));
    // Later extensions must see a note as they saw it live, and not take it for a prompt.
    all.push(copied && format.roleOf(message) === "prompt" ? copied : message);
  }
  return all.concat(due);
}

function anchorsUnder<Message>(format: MessageFormat<Message>, edits: readonly ActiveEdit[]): (one: Message) => string {
  const find = format.anchorFinder(
    edits.flatMap((edit) => {
      if (edit.kind === "summary") return [edit.from, edit.to, ...(edit.keeps ?? [])];
      return edit.kind === "stub" && edit.call ? [edit.anchor, edit.call.anchor] : [edit.anchor];
    }),
  );
  return (message) => find(message) ?? UNNAMED;
}

function stubber<Message>(
  format: MessageFormat<Message>,
  edits: readonly ActiveEdit[],
): (message: Message, anchor: string) => Message {
  const stubs = stubsByAnchor(edits);
  const inputs = new Map<string, Map<string, unknown>>();
  // Of several stubs on one result, each may have its own reason to replace the arguments. The one that shows is last.
  for (const { call } of [...edits.filter((edit) => edit.kind === "stub"), ...stubs.values()]) {
    if (call) inputs.set(call.anchor, (inputs.get(call.anchor) ?? new Map()).set(call.id, call.input));
  }
  return (message, anchor) => {
    const [stub, replaced] = [stubs.get(anchor), inputs.get(anchor)];
    if (stub) return format.stubbed(message, stub);
    return replaced ? format.withInputs(message, replaced) : message;
  };
}

function insertions(edits: readonly ActiveEdit[]): Map<string, (Note | Pin)[]> {
  const following = new Map<string, (Note | Pin)[]>();
  for (const edit of edits) {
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
function spansOf<Message>(
  format: MessageFormat<Message>,
  { messages, anchors }: { readonly messages: readonly Message[]; readonly anchors: readonly string[] },
  summaries: readonly Summary[],
  notes: ReadonlyMap<string, Note>,
): Map<number, Span> {
  const spans = new Map<number, Span>();
  if (summaries.length === 0) return spans;
  const positions = new Map(anchors.map((anchor, index) => [anchor, index]));
  const roles = messages.map(format.roleOf);
  for (const summary of summaries) {
    // Compaction may have taken the start of the range.
    const first = positions.get(summary.from) ?? roles.indexOf("reply");
    let last = positions.get(summary.to) ?? -1;
    if (first < 0 || last < first) continue;
    while (roles[last + 1] === "result") last += 1;
    // A note goes with its turn, or a request to compress would outlive its answer.
    const next = messages[last + 1];
    if (next && notes.get(anchors[last] ?? UNNAMED)?.text === format.textOf(next)) last += 1;
    if (last >= (spans.get(first)?.last ?? -1)) spans.set(first, { summary, last, keeps: new Set(summary.keeps) });
  }
  return spans;
}
