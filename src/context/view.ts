import * as z from "zod";

/** The fields that identify a message in every host, before and after a resume. */
export interface Message {
  readonly role: string;
  readonly timestamp?: number;
  readonly toolCallId?: string;
}

export const EDIT_ENTRY = "jev:edit";

/** Stored in the session, so that a resumed one renders the same requests. */
export const editSchema = z.object({
  kind: z.literal("note"),
  anchor: z.string(),
  advisor: z.string(),
  key: z.string(),
  text: z.string(),
});
export type Edit = z.output<typeof editSchema>;

interface NoteMessage extends Message {
  readonly role: "custom";
  readonly customType: "jev:advice";
  readonly content: string;
  readonly display: false;
}

/** Some providers reuse call ids from turn to turn, so the time is part of the name. */
export function anchorOf({ role, timestamp, toolCallId }: Message): string {
  return `${role}:${timestamp}:${toolCallId ?? ""}`;
}

/**
 * The messages as the model sees them. Pure, and it decides nothing: every past note returns to its own place,
 * so each request extends the one before and the prompt cache holds.
 */
export function render(messages: readonly Message[], edits: readonly Edit[]): Message[] {
  const notes = new Map(edits.map((edit) => [edit.anchor, edit.text]));
  const view: Message[] = [];
  let held: NoteMessage[] = [];
  for (const message of messages) {
    // Providers refuse anything between the results of one message's calls.
    if (held.length > 0 && message.role !== "toolResult") {
      view.push(...held);
      held = [];
    }
    view.push(message);
    const anchor = anchorOf(message);
    const content = notes.get(anchor);
    if (content === undefined) continue;
    notes.delete(anchor);
    held.push({ role: "custom", customType: "jev:advice", content, display: false, timestamp: message.timestamp });
  }
  return view.concat(held);
}
