import { NOTE_MESSAGE, type Note } from "../../transcript/edits.ts";
import { anchorOf, type Message } from "../../transcript/view.ts";
import type { HostContext } from "./api.ts";
import type { Entry } from "./entries.ts";

/**
 * Saves a note as a hidden message of the host's own, so that the model's history is the same without the plugin.
 * Call it as the reply begins: the host has saved the request's messages by then, and not yet the reply.
 * False if the note cannot be given that place.
 *
 * It goes straight to the session, since `sendMessage` queues it: it would come a request late, or cost a turn.
 */
export function storeNote({ sessionManager }: HostContext, branch: readonly Entry[], note: Note): boolean {
  const { text, ...details } = note;
  const messages = branch.flatMap(({ message }) => (message as Message | undefined) ?? []);
  const tail = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
  if (!sessionManager.appendCustomMessageEntry || !tail.some((each) => anchorOf(each) === note.anchor)) return false;
  sessionManager.appendCustomMessageEntry(NOTE_MESSAGE, text, false, details);
  return true;
}
