import type { FinishedCall } from "../../evidence/events.ts";
import type { Store } from "../../runtime/harness.ts";
import { EDIT_ENTRY, type Note } from "../../transcript/edits.ts";
import type { History, HistoryItem } from "../../transcript/history.ts";
import type { Host, HostContext } from "./api.ts";
import { type Entry, NOTE_MESSAGE, roleOf } from "./entries.ts";
import { HistoryReader } from "./history-reader.ts";
import { anchorOf, type Message, sinceLastReply } from "./messages.ts";

/** The last reply and its results. senpi hands over its own notices as user messages, so prompts are left out. */
function lastTurnOf(request: readonly Message[]): Message[] {
  const reply = request.findLast(({ role }) => role === "assistant");
  return reply ? [reply, ...sinceLastReply(request).filter(({ role }) => role === "toolResult")] : [];
}

/** The host's session: its current branch, read once as history, and our entries in it. */
export class SessionStore implements Store {
  /** Those of the request under way. omp may not have saved its last turn yet. */
  requestMessages: readonly Message[] = [];
  readonly #host: Host;
  readonly #sessions: HostContext["sessionManager"];
  /** Sent with a request whose reply has not begun. */
  readonly #unsavedNotes: Note[] = [];
  /** By anchor. */
  readonly #messages = new Map<string, Message>();
  /** The anchors of the messages that were read from a request, and are not yet on the branch. */
  readonly #readEarly = new Set<string>();
  #reader = new HistoryReader();
  #items: HistoryItem[] = [];
  #read = { entries: 0, lastId: undefined as string | undefined };
  #branch: Entry[] = [];

  constructor(host: Host, { sessionManager }: HostContext) {
    this.#host = host;
    this.#sessions = sessionManager;
  }

  /** Use it at once: a later call may grow the same array. The host's `getBranch` walks the whole session. */
  branch(): readonly Entry[] {
    const added = this.#entriesSince(this.#branch.at(-1)?.id);
    if (added === undefined) this.#branch = [...this.#sessions.getBranch()];
    for (const entry of added ?? []) this.#branch.push(entry);
    return this.#branch;
  }

  /** The branch, and then the messages of the request under way that omp has yet to save. */
  branchWithUnsaved(): readonly Entry[] {
    this.history();
    const unsaved = lastTurnOf(this.requestMessages).filter((message) => this.#readEarly.has(anchorOf(message)));
    return this.#branch.concat(unsaved.map((message) => ({ type: "message", message })));
  }

  history(request = this.requestMessages): History {
    const branch = this.branch();
    if (branch[this.#read.entries - 1]?.id !== this.#read.lastId) this.#startAgain();
    for (const entry of branch.slice(this.#read.entries)) this.#add(entry);
    this.#read = { entries: branch.length, lastId: branch.at(-1)?.id };
    for (const message of lastTurnOf(request)) {
      if (!this.#messages.has(anchorOf(message))) this.#add({ type: "message", message }, true);
    }
    return this.#items;
  }

  /** Runs a step that belongs to the request of these messages. */
  async during(messages: readonly Message[], step: () => Promise<unknown>): Promise<void> {
    this.requestMessages = messages;
    await step().finally(() => (this.requestMessages = []));
  }

  /** As it was saved. Only for a message that `history` has given. */
  messageAt(anchor: string): Message | undefined {
    return this.#messages.get(anchor);
  }

  /** Spares `history` from deriving a call's outcome again. */
  remember(result: Message, finished: FinishedCall): void {
    this.#reader.finished.set(anchorOf(result), finished);
  }

  expectsInjected(text: string): boolean {
    this.history();
    return this.#reader.expectsInjected(text);
  }

  append(type: string, data: unknown): void {
    this.#host.appendEntry(type, data);
  }

  appendNote(note: Note): void {
    this.#unsavedNotes.push(note);
  }

  /**
   * Saves each note as a hidden message of the host's own, so that the model's history is the same without the plugin.
   * Call it as the reply begins: the host has saved the request's messages by then, and not yet the reply.
   * It goes straight to the session, since `sendMessage` queues it: it would come a request late, or cost a turn.
   */
  saveNotes(): void {
    for (const note of this.#unsavedNotes.splice(0)) {
      const { text, ...details } = note;
      const messages = this.branch().flatMap(({ message }) => (message as Message | undefined) ?? []);
      const hasPlace = sinceLastReply(messages).some((message) => anchorOf(message) === note.anchor);
      if (hasPlace && this.#sessions.appendCustomMessageEntry)
        this.#sessions.appendCustomMessageEntry(NOTE_MESSAGE, text, false, details);
      else this.append(EDIT_ENTRY, note);
    }
  }

  /** Undefined unless the branch has only grown since that entry. */
  #entriesSince(knownId: string | undefined): Entry[] | undefined {
    const added: Entry[] = [];
    for (let id = knownId && this.#sessions.getLeafId?.(); id; ) {
      if (id === knownId) return added.reverse();
      const entry = this.#sessions.getEntry?.(id);
      // omp marks with a summary that it has cut an earlier entry out of the branch.
      if (entry === undefined || entry.type === "branch_summary") break;
      added.push(entry);
      id = entry.parentId;
    }
    return undefined;
  }

  #add(entry: Entry, isUnsaved = false): void {
    const message = roleOf(entry) === undefined ? undefined : (entry.message as Message);
    const anchor = message && anchorOf(message);
    // The entry of a message that was read from a request adds only its id.
    if (anchor && this.#readEarly.delete(anchor)) {
      this.#items.push({ kind: "other", id: entry.id });
      return;
    }
    this.#items.push(this.#reader.read(entry));
    if (anchor) this.#messages.set(anchor, message);
    if (anchor && isUnsaved) this.#readEarly.add(anchor);
  }

  #startAgain(): void {
    this.#reader = new HistoryReader();
    this.#items = [];
    this.#read = { entries: 0, lastId: undefined };
    this.#messages.clear();
    this.#readEarly.clear();
  }
}
