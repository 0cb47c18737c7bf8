import type { Request } from "../../evidence/request.ts";
import { digest } from "../../lib/text/digest.ts";
import type { HostEvents } from "./api.ts";
import { INJECTED_ENTRY } from "./entries.ts";
import { type Message, userText } from "./messages.ts";
import { parseRequest } from "./request.ts";
import type { SessionStore } from "./store.ts";

type Marks = Pick<SessionStore, "append" | "expectsInjected">;

/** Hosts expand a skill or a template, so its message no longer holds the typed text. */
const EXPANDS = /^\s*[/$]/;

/** What was typed is the surer source of the user's words, since a later extension may have added to the message. */
function requestIn(message: string, typed: string | undefined): Request | undefined {
  const sent = parseRequest(message);
  if (typed === undefined || typed === message || EXPANDS.test(typed) || !message.includes(typed)) return sent;
  const request = parseRequest(typed);
  return request && { ...request, invokedSkills: sent?.invokedSkills ?? [] };
}

/** Tells what a person typed from what a host or an extension says in their name. */
export class Prompts {
  readonly #store: Marks;
  #opening: HostEvents["input"] | undefined;
  /** Typed in mid-run and not yet shown to the model. */
  #queued: string[] = [];

  constructor(store: Marks) {
    this.#store = store;
  }

  typed(input: HostEvents["input"], idle: boolean): void {
    if (idle) {
      this.#opening = input;
      return;
    }
    this.#mark(input.text, input.source === "extension");
    if (input.source !== "extension") this.#queued.push(input.text);
  }

  /** The request that starts a run, unless no person sent it. */
  opened({ prompt, trigger }: HostEvents["before_agent_start"]): Request | undefined {
    const input = this.#opening;
    this.#opening = undefined;
    if (prompt === undefined) return undefined;
    // A queued prompt may start a run of its own.
    this.#queued = this.#queued.filter((text) => !prompt.includes(text));
    const isInjected = trigger === "extension" || input?.source === "extension";
    this.#mark(prompt, isInjected);
    return isInjected ? undefined : requestIn(prompt, input?.text);
  }

  /** The request in a message, if it is one that was typed in mid-run. */
  delivered(message: Message): Request | undefined {
    const text = this.#queued.length > 0 ? userText(message) : undefined;
    if (text === undefined) return undefined;
    const index = this.#queued.findIndex((typed) => text.includes(typed) || EXPANDS.test(typed));
    const request = index < 0 ? undefined : requestIn(text, this.#queued[index]);
    if (request !== undefined) this.#queued.splice(index, 1);
    return request;
  }

  /** Esc or a kill may leave a mark whose message never came. It must not fall on the same words from a person. */
  #mark(text: string, isInjected: boolean): void {
    if (isInjected) this.#store.append(INJECTED_ENTRY, { digest: digest(text) });
    else if (this.#store.expectsInjected(text))
      this.#store.append(INJECTED_ENTRY, { digest: digest(text), withdrawn: true });
  }
}
