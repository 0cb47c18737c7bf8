import {
  type Edit,
  inForce,
  type Note,
  type Pin,
  type Standing,
  type Stub,
  stubsByAnchor,
  withholds,
} from "./edits.ts";

/** The fields that identify a message in every host, before and after a resume, and what it says. */
export interface Message {
  readonly role: string;
  readonly timestamp?: number;
  readonly toolCallId?: string;
  readonly content?: unknown;
}

const INSERTED_TYPES = { note: "jev:advice", pin: "jev:pin", summary: "jev:summary" } as const;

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
  const standing = inForce(edits);
  const anchors = messages.map(anchorOf);
  const stubbed = stubber(standing);
  const spans = spansOf(messages, anchors, standing);
  const { following, adrift } = insertions(anchors, standing);
  const view: Message[] = [];
  let held: Inserted[] = [];
  let span: Span | undefined;
  for (const [index, message] of messages.entries()) {
    const anchor = anchors[index] ?? "";
    // Providers refuse anything between the results of one message's calls.
    if (held.length > 0 && message.role !== "toolResult") {
      view.push(...held);
      held = [];
    }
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
    for (const edit of following.get(anchor) ?? []) if (shows || edit.kind === "pin") held.push(insert(edit, message));
    following.delete(anchor);
  }
  return view.concat(held);
}

/** Only what the user took out, and nothing that could go wrong beside it: the view to fall back on. */
export function withhold(messages: readonly Message[], edits: readonly Edit[]): Message[] {
  const stubbed = stubber(inForce(edits).filter(withholds));
  return messages.map((message) => stubbed(message, anchorOf(message)));
}

function insert({ kind, text }: Exclude<Standing, Stub>, { timestamp }: Message): Inserted {
  return { role: "custom", customType: INSERTED_TYPES[kind], content: text, display: false, timestamp };
}

function stubber(standing: readonly Standing[]): (message: Message, anchor: string) => Message {
  const stubs = stubsByAnchor(standing);
  const inputs = new Map<string, Map<unknown, unknown>>();
  // Of several stubs on one result, each may have its own reason to replace the arguments. The one that shows is last.
  for (const { call } of [...standing.filter((edit) => edit.kind === "stub"), ...stubs.values()]) {
    if (call) inputs.set(call.anchor, (inputs.get(call.anchor) ?? new Map()).set(call.id, call.input));
  }
  return (message, anchor) => {
    const stub = stubs.get(anchor);
    // `details` can hold a copy of the content, such as an edit's diff.
    if (stub)
      return { ...message, content: [{ type: "text", text: stub.text }], ...(withholds(stub) && { details: {} }) };
    const replaced = inputs.get(anchor);
    if (replaced === undefined || !Array.isArray(message.content)) return message;
    const content = message.content.map((part) =>
      part?.type === "toolCall" && replaced.has(part.id) ? { ...part, arguments: replaced.get(part.id) } : part,
    );
    return { ...message, content };
  };
}

function insertions(
  anchors: readonly string[],
  standing: readonly Standing[],
): { following: Map<string, (Note | Pin)[]>; adrift: Pin[] } {
  const following = new Map<string, (Note | Pin)[]>();
  const adrift: Pin[] = [];
  const present = new Set(standing.some(({ kind }) => kind === "pin") ? anchors : []);
  for (const edit of standing) {
    if (edit.kind === "pin" && !present.has(edit.anchor)) adrift.push(edit);
    else if (edit.kind === "pin" || edit.kind === "note") {
      const siblings = following.get(edit.anchor);
      if (siblings) siblings.push(edit);
      else following.set(edit.anchor, [edit]);
    }
  }
  return { following, adrift };
}

interface Span {
  readonly summary: Extract<Standing, { kind: "summary" }>;
  readonly last: number;
  readonly keeps: ReadonlySet<string>;
}

/** The widest summary that opens at each position. A span holds whole turns, so no call is parted from its result. */
function spansOf(
  messages: readonly Message[],
  anchors: readonly string[],
  standing: readonly Standing[],
): Map<number, Span> {
  const spans = new Map<number, Span>();
  const summaries = standing.filter((edit) => edit.kind === "summary");
  if (summaries.length === 0) return spans;
  const positions = new Map(anchors.map((anchor, index) => [anchor, index]));
  const firstReply = messages.findIndex(({ role }) => role === "assistant");
  for (const summary of summaries) {
    // Compaction may have taken the start of the range.
    const first = positions.get(summary.from) ?? firstReply;
    let last = positions.get(summary.to) ?? -1;
    if (first < 0 || last < first) continue;
    while (messages[last + 1]?.role === "toolResult") last += 1;
    if (last >= (spans.get(first)?.last ?? -1)) spans.set(first, { summary, last, keeps: new Set(summary.keeps) });
  }
  return spans;
}
