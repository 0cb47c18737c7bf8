import type { Evidence } from "../evidence/record.ts";
import { ContextWindow } from "../transcript/context-window.ts";
import { Conversation } from "../transcript/conversation.ts";
import { type ActiveEdit, EDIT_ENTRY, type Edit, editsIn, inForce, type Note, withholds } from "../transcript/edits.ts";
import type { History } from "../transcript/history.ts";
import type { NoteText } from "./events.ts";
import type { Harness } from "./harness.ts";

interface EditLogSetup {
  readonly harness: Harness;
  readonly evidence: Evidence;
}

/** A branch's edits to what the model sees, and the conversation that they apply to. */
export class EditLog {
  readonly #setup: EditLogSetup;
  #active: ActiveEdit[];
  #conversation: { readonly history: History; readonly read: Conversation } | undefined;
  #window: { readonly lostReplies: number; readonly held: ContextWindow } | undefined;

  constructor(setup: EditLogSetup) {
    this.#setup = setup;
    this.#active = inForce(editsIn(setup.harness.store.history()));
  }

  /** The edits in force, oldest first. The same array until they change. */
  get active(): readonly ActiveEdit[] {
    return this.#active;
  }

  /** The keys of the notes that the model has seen. Going back to a prompt may leave its note behind, unseen. */
  get noteKeys(): string[] {
    const notes = this.ofKind("note");
    if (notes.length === 0) return [];
    const history = this.#setup.harness.store.history();
    const anchors = new Set(history.map((item) => ("message" in item ? item.message?.anchor : undefined)));
    return notes.flatMap(({ anchor, key }) => (anchor === "" || anchors.has(anchor) ? key : []));
  }

  ofKind<Kind extends ActiveEdit["kind"]>(kind: Kind): Extract<ActiveEdit, { kind: Kind }>[] {
    return this.#active.filter((edit): edit is Extract<ActiveEdit, { kind: Kind }> => edit.kind === kind);
  }

  conversation(): Conversation {
    const history = this.#setup.harness.store.history();
    if (this.#conversation?.history !== history)
      this.#conversation = { history, read: new Conversation(this.#setup.evidence) };
    return this.#conversation.read.update(history);
  }

  /** What the model holds now. Use it at once: the next call may bring the same object up to date. */
  window(): ContextWindow {
    const { heldTurns } = this.conversation();
    const lost = this.#setup.harness.transcript?.lostReasoning ?? new Set();
    const last = this.#window?.lostReplies === lost.size ? this.#window.held : undefined;
    const held = last?.updated(heldTurns, this.#active) ?? new ContextWindow(heldTurns, this.#active, lost);
    this.#window = { lostReplies: lost.size, held };
    return held;
  }

  /** Saves the edits as one entry. From a `request` listener, they apply to that very request. */
  append(edits: readonly Edit[]): void {
    if (edits.length === 0) return;
    try {
      // Saved first: an edit that a resume could not rebuild would break the prefix.
      this.#setup.harness.store.append(EDIT_ENTRY, edits.length === 1 ? edits[0] : { kind: "batch", edits });
    } catch (error) {
      // A ban matters more than the cache.
      this.#active = inForce([...this.#active, ...edits.filter(withholds)]);
      throw error;
    }
    this.#active = inForce([...this.#active, ...edits]);
  }

  /** Ends the coming request, whose newest message is at `anchor`, with a note. */
  addNote(anchor: string, text: NoteText): Note {
    const note: Note = { kind: "note", anchor, last: true, ...text };
    const { store } = this.#setup.harness;
    if (store.appendNote) store.appendNote(note);
    else store.append(EDIT_ENTRY, note);
    this.#active = inForce([...this.#active, note]);
    return note;
  }
}
