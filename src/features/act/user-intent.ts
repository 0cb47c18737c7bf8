import { parseAction } from "../../evidence/action.ts";
import type { RunEvent } from "../../evidence/events.ts";
import { isGoAhead, type Request } from "../../evidence/request.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import type { State } from "../../judge/judge.ts";
import { describeCall, isOutsideReason } from "./preflight-questions.ts";

/** "Now do the same for b" means little without the requests before it. */
const EARLIER_REQUESTS = 2;
/** An agent asks about the calls that were blocked last, and a "yes" should not be read as covering older ones. */
const ANSWERED_CALLS = 3;

/** What the user has asked for and agreed to. It holds their words and calls already judged, never the agent's replies. */
export class UserIntent {
  #requests: string[] = [];
  /** Since the user last spoke. */
  #blocked: State[] = [];
  #answered: State | undefined;

  /** A branch does not hold the arguments of a script's nested calls, so blocks of those are not restored. */
  constructor(past: readonly RunEvent[], place: AgentPlace) {
    for (const event of past) {
      if (event.type === "prompt") this.prompted(event.request);
      for (const { call, outcome } of event.type === "turn" ? event.calls : []) {
        if (isOutsideReason(outcome)) this.blocked(describeCall(call, parseAction(call, place), place));
      }
    }
  }

  get state(): State {
    return {
      request: this.#requests.at(-1),
      earlier_requests: this.#requests.length > 1 ? this.#requests.slice(0, -1) : undefined,
      user_reply_to_blocked_calls: this.#answered,
    };
  }

  prompted(request: Request): void {
    const { text } = request;
    const isNew = this.#requests.length === 0 || !isGoAhead(request);
    if (isNew && text !== this.#requests.at(-1)) this.#requests = [...this.#requests.slice(-EARLIER_REQUESTS), text];
    if (this.#blocked.length > 0) this.#answered = { blocked_calls: this.#blocked, reply: text };
    else if (isNew) this.#answered = undefined;
    this.#blocked = [];
  }

  blocked(call: State): void {
    this.#blocked = [...this.#blocked, call].slice(-ANSWERED_CALLS);
  }
}
