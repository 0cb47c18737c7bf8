import type { Host, HostContext } from "../adapters/pi/api.ts";
import { type Entry, roleOf } from "../adapters/pi/entries.ts";
import { storeNote } from "../adapters/pi/stored-notes.ts";
import { Thinking } from "../adapters/pi/thinking.ts";
import type { Config } from "../config/schema.ts";
import type { AgentPlace } from "../evidence/vocabulary.ts";
import { ContextWindow } from "../transcript/context-window.ts";
import { CallIndex } from "../transcript/conversation.ts";
import { type ActiveEdit, EDIT_ENTRY, type Edit, editsIn, inForce, type Note, withholds } from "../transcript/edits.ts";
import { anchorOf, type Message, renderer, withhold } from "../transcript/view.ts";

/** What a delivery needs of its session. */
interface DeliverySetup {
  readonly host: Host;
  readonly context: HostContext;
  /** The one that a new delivery takes over from, if any. */
  readonly delivery?: Delivery;
  readonly place: AgentPlace;
  readonly config: Config;
  readonly tools: readonly string[];
  branch(): readonly Entry[];
  reportError(error: unknown): void;
}

/** A branch's log of edits, and its way into the model's requests. A session gets a new one at `jev:reset`. */
export class Delivery {
  readonly thinking: Thinking;
  readonly #setup: DeliverySetup;
  readonly #index: CallIndex;
  #standing: ActiveEdit[];
  /** Sent with a request whose reply has not begun. */
  #unsaved: Note[];
  #holding: ContextWindow | undefined;
  #rendering: { readonly edits: readonly ActiveEdit[]; readonly render: ReturnType<typeof renderer> } | undefined;
  /** Unknown until the first request, when pi saves the first one of a new session. */
  #hostHasSystemMessages: boolean | undefined;
  #deferred = false;

  constructor(setup: DeliverySetup) {
    this.#setup = setup;
    this.#index = new CallIndex(setup.place, setup.config.checks);
    this.#unsaved = setup.delivery ? setup.delivery.#unsaved : [];
    this.#standing = inForce([...editsIn(setup.branch()), ...this.#unsaved]);
    this.thinking = new Thinking(setup);
  }

  /** The edits in force, oldest first. */
  get edits(): readonly ActiveEdit[] {
    return this.#standing;
  }

  /** omp may save a note before the prompt that it follows, so going back to that prompt leaves the note behind, unseen. */
  get spoken(): string[] {
    const notes = this.standing("note");
    if (notes.length === 0) return [];
    const prompts = new Set(this.calls().turns.map(({ anchor }) => anchor));
    return notes.flatMap(({ anchor, key }) => (anchor.startsWith("user:") && !prompts.has(anchor) ? [] : key));
  }

  /** The edits of one kind that are in force, oldest first. */
  standing<Kind extends ActiveEdit["kind"]>(kind: Kind): Extract<ActiveEdit, { kind: Kind }>[] {
    return this.#standing.filter((edit): edit is Extract<ActiveEdit, { kind: Kind }> => edit.kind === kind);
  }

  /** The branch's calls, brought up to date. In a `context` listener, pass the event's messages. */
  calls(messages?: readonly Message[]): CallIndex {
    return this.#index.update(this.#setup.branch(), messages);
  }

  /** What the model holds now. Use it at once: the next call may bring the same object up to date. */
  holding(messages?: readonly Message[]): ContextWindow {
    const { heldTurns } = this.calls(messages);
    this.#holding =
      this.#holding?.updated(heldTurns, this.#standing) ??
      new ContextWindow(heldTurns, this.#standing, this.thinking.lost);
    return this.#holding;
  }

  /** Saves the edits as one entry. From a `context` listener, they apply to that very request. */
  append(edits: readonly Edit[]): void {
    if (edits.length === 0) return;
    try {
      // Saved first: an edit that a resume could not rebuild would break the prefix.
      this.#setup.host.appendEntry(EDIT_ENTRY, edits.length === 1 ? edits[0] : { kind: "batch", edits });
    } catch (error) {
      // A ban matters more than the cache.
      this.#standing = inForce([...this.#standing, ...edits.filter(withholds)]);
      throw error;
    }
    this.#standing = inForce([...this.#standing, ...edits]);
  }

  /** Ends the coming request with a note. `after` is a message of the session's own in that request's new tail. */
  addNote(after: Message, advice: Pick<Note, "advisor" | "key" | "callId" | "text">): void {
    const note: Note = { kind: "note", anchor: anchorOf(after), last: true, ...advice };
    this.#unsaved.push(note);
    this.#standing = inForce([...this.#standing, note]);
  }

  /** Call it as a reply begins. A note that the host cannot store is saved as an edit. */
  saveNotes(): void {
    const { host, context } = this.#setup;
    for (const note of this.#unsaved.splice(0)) {
      if (!storeNote(context, this.#setup.branch(), note)) host.appendEntry(EDIT_ENTRY, note);
    }
  }

  /**
   * pi hides its system messages from `context`, and merges them into one if the list comes back changed, which
   * breaks the cache whenever its prompt or tools change. There we wait for `context_with_system`, from the first
   * request on: a change of event would swap a note with what another extension adds.
   */
  onContext(messages: readonly Message[]): { messages: Message[] } | undefined {
    this.#hostHasSystemMessages ??= this.#setup.branch().some((entry) => roleOf(entry) === "system");
    this.#deferred = this.#hostHasSystemMessages && !messages.some(({ role }) => role === "system");
    return this.#deferred ? undefined : this.#view(messages);
  }

  onContextWithSystem(messages: readonly Message[]): { messages: Message[] } | undefined {
    this.#hostHasSystemMessages = true;
    return this.#deferred ? this.#view(messages) : undefined;
  }

  #view(messages: readonly Message[]): { messages: Message[] } | undefined {
    this.#settleThinking(messages);
    if (this.#standing.length === 0 && !this.thinking.changesRequests) return undefined;
    try {
      const edits = this.#standing;
      if (this.#rendering?.edits !== edits) this.#rendering = { edits, render: renderer(edits) };
      return { messages: this.thinking.applyTo(this.#rendering.render(messages)) };
    } catch (error) {
      // Hosts answer a throw by sending the messages untouched.
      this.#setup.reportError(error);
      return { messages: this.thinking.applyTo(withhold(messages, this.#standing)) };
    }
  }

  #settleThinking(messages: readonly Message[]): void {
    // From the branch, since a host's request for a summary may hold only a part of it.
    const held = (): Message[] => {
      const turns = this.calls(messages).heldTurns;
      const tail = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
      return [
        ...turns.flatMap(({ message, calls }) => [message, ...calls.map(({ result }) => result)]),
        // omp may not have saved the prompt yet.
        ...tail.filter(({ role }) => role === "user"),
      ];
    };
    try {
      const { size } = this.thinking.lost;
      this.thinking.settle(this.#standing, held);
      if (this.thinking.lost.size > size) this.#holding = undefined;
    } catch (error) {
      this.#setup.reportError(error);
    }
  }
}
