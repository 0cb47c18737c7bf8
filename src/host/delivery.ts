import { anchorOf, EDIT_ENTRY, type Edit, editSchema, type Message, render } from "../context/view.ts";
import type { Advice } from "../engine/notes.ts";
import { dataOf, type Entry } from "../session/entries.ts";
import type { Host } from "./api.ts";

/** A branch's log of edits, and its way into the model's requests. */
export class Delivery {
  readonly #host: Host;
  readonly #edits: Edit[];
  #hostHasSystemMessages: boolean;
  #deferred = false;

  constructor(host: Host, branch: readonly Entry[]) {
    this.#host = host;
    this.#edits = dataOf(branch, EDIT_ENTRY, editSchema);
    this.#hostHasSystemMessages = branch.some(isSystemMessage);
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
   * breaks the cache whenever its prompt or tools change. There we wait for `context_with_system`.
   */
  onContext(messages: readonly Message[]): { messages: Message[] } | undefined {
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
