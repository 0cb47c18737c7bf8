import type { Session } from "../../runtime/session.ts";
import type { ActiveEdit } from "../../transcript/edits.ts";
import { viewOf } from "../../transcript/view.ts";
import { roleOf } from "./entries.ts";
import type { PiHarness } from "./harness.ts";
import { type Message, sinceLastReply } from "./messages.ts";
import { PI_FORMAT, withhold } from "./view.ts";

type Rewritten = { messages: Message[] } | undefined;

/** Puts a session's edits into the host's requests. */
export class Requests {
  readonly #session: Session;
  readonly #harness: PiHarness;
  #view: { readonly edits: readonly ActiveEdit[]; render(messages: readonly Message[]): Message[] } | undefined;
  /** Unknown until the first request, when pi saves the first one of a new session. */
  #hostHasSystemMessages: boolean | undefined;
  #isDeferred = false;

  constructor(session: Session, harness: PiHarness) {
    this.#session = session;
    this.#harness = harness;
    // A session that pi saved has system messages on any host, and waiting in vain would send it unedited.
    if (!harness.isPi) this.#hostHasSystemMessages = false;
  }

  /**
   * pi hides its system messages from `context`, and merges them into one if the list comes back changed, which
   * breaks the cache whenever its prompt or tools change. There we wait for `context_with_system`, from the first
   * request on: a change of event would swap a note with what another extension adds.
   */
  onContext(messages: readonly Message[]): Rewritten {
    this.#hostHasSystemMessages ??= this.#harness.store.branch().some((entry) => roleOf(entry) === "system");
    this.#isDeferred = this.#hostHasSystemMessages && !messages.some(({ role }) => role === "system");
    return this.#isDeferred ? undefined : this.#rewrite(messages);
  }

  onContextWithSystem(messages: readonly Message[]): Rewritten {
    this.#hostHasSystemMessages = true;
    return this.#isDeferred ? this.#rewrite(messages) : undefined;
  }

  #rewrite(messages: readonly Message[]): Rewritten {
    const { thinking } = this.#harness;
    const edits = this.#session.edits.active;
    try {
      thinking.settle(edits, () => this.#heldMessages(messages));
    } catch (error) {
      this.#session.reportError(error);
    }
    if (edits.length === 0 && !thinking.changesRequests) return undefined;
    try {
      if (this.#view?.edits !== edits) this.#view = { edits, render: viewOf(PI_FORMAT, edits) };
      return { messages: thinking.applyTo(this.#view.render(messages)) };
    } catch (error) {
      // Hosts answer a throw by sending the messages untouched.
      this.#session.reportError(error);
      return { messages: thinking.applyTo(withhold(messages, edits)) };
    }
  }

  /** From the branch, since a host's request for a summary may hold only a part of it. */
  #heldMessages(request: readonly Message[]): Message[] {
    const { store } = this.#harness;
    store.history(request);
    const { heldTurns } = this.#session.edits.conversation();
    return [
      ...heldTurns.flatMap((turn) => [turn, ...turn.calls]).flatMap(({ anchor }) => store.messageAt(anchor) ?? []),
      // omp may not have saved the prompt yet.
      ...sinceLastReply(request).filter(({ role }) => role === "user"),
    ];
  }
}
