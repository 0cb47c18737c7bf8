import { anchorOf, EDIT_ENTRY, type Edit, editSchema, type Message, render } from "../context/view.ts";
import type { Advice } from "../engine/notes.ts";
import { dataOf, type Entry } from "../session/entries.ts";
import type { Host } from "./api.ts";

/** A branch's log of edits, and its way into the model's requests. */
export class Delivery {
  readonly #host: Host;
  readonly #edits: Edit[];
  readonly #branch: () => readonly Entry[];
  /** Unknown until the first request, when pi saves the first one of a new session. */
  #hostHasSystemMessages: boolean | undefined;
  #deferred = false;

  constructor(host: Host, branch: () => readonly Entry[]) {
    this.#host = host;
    this.#edits = dataOf(branch(), EDIT_ENTRY, editSchema);
    this.#branch = branch;
  }

  get spoken(): string[] {
    return this.#edits.map(({ key }) => key);
  }

  addNote(after: Message, advice: Advice): void {
    const edit: Edit = { kind: "note", anchor: anchorOf(after), ...advice };
    // Saved first: a note that a resume could not rebuild would break the prefix.
    this.#host.appendEntry(EDIT_ENTRY, edit);
    this.#edits.push(edit);
  }

  /**
   * pi hides its system messages from `context`, and merges them into one if the list comes back changed, which
   * breaks the cache whenever its prompt or tools change. There we wait for `context_with_system`, from the first
   * request on: a change of event would swap a note with what another extension adds.
   */
  onContext(messages: readonly Message[]): { messages: Message[] } | undefined {
    this.#hostHasSystemMessages ??= this.#branch().some(isSystemMessage);
    this.#deferred = this.#hostHasSystemMessages && !messages.some(({ role }) => role === "system");
    return this.#deferred ? undefined : this.#view(messages);
  }

  onContextWithSystem(messages: readonly Message[]): { messages: Message[] } | undefined {
    this.#hostHasSystemMessages = true;
    return this.#deferred ? this.#view(messages) : undefined;
  }

  #view(messages: readonly Message[]): { messages: Message[] } | undefined {
    return this.#edits.length > 0 ? { messages: render(messages, this.#edits) } : undefined;
  }
}

function isSystemMessage({ message }: Entry): boolean {
  return typeof message === "object" && message !== null && "role" in message && message.role === "system";
}
