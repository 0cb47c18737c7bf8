import type { HostContext, HostEvents } from "../adapters/pi/api.ts";
import type { ActDecision } from "../engine/decisions.ts";
import type { Advice } from "../engine/notes.ts";
import type { Round } from "../engine/rounds.ts";
import type { RunEvent } from "../evidence/events.ts";
import type { Exchange } from "../judge/exchange.ts";
import type { Wait } from "../lib/wait.ts";

/** What features can listen to: the host's events, and the plugin's own. */
export interface Signals extends HostEvents {
  /** The branch or the mode changed, so whatever was derived from either is out of date. */
  "jev:reset": undefined;
  /** The evidence record has taken this in, and the round that it calls for has begun. */
  "jev:observed": RunEvent;
  /** A round's last verdict is in, which may be turns later. */
  "jev:round": Round;
  /** The note chosen for a request. In shadow it is not delivered. */
  "jev:advice": { readonly advice: Advice; readonly delivered: boolean };
  /** One HTTP request to a judge has ended. */
  "jev:exchange": Exchange;
  "jev:waited": Wait;
  /** A preflight verdict, a switch or a follow-up has been saved. */
  "jev:acted": ActDecision;
}

export type Listener<Name extends keyof Signals> = (event: Signals[Name], context: HostContext) => unknown;

const SETTLED_BY_ONE_ANSWER: readonly (keyof Signals)[] = ["input", "session_stop", "session_before_compact"];

/** Calls listeners in the order that they subscribed. One that fails costs the others nothing. */
export class Listeners {
  readonly #byName: { [Name in keyof Signals]?: Listener<Name>[] } = {};
  readonly #onError: (error: unknown) => void;

  constructor(onError: (error: unknown) => void) {
    this.#onError = onError;
  }

  add<Name extends keyof Signals>(name: Name, listener: Listener<Name>, { first = false } = {}): void {
    const byName: { [Key in Name]?: Listener<Key>[] } = this.#byName;
    const others = byName[name] ?? [];
    byName[name] = first ? [listener, ...others] : [...others, listener];
  }

  /** Resolves to the answer, if the event takes one, and never rejects. Listeners that return no promise are called at once. */
  async emit<Name extends keyof Signals>(name: Name, event: Signals[Name], context: HostContext): Promise<unknown> {
    let changes: object | undefined;
    for (const listener of this.#byName[name] ?? []) {
      try {
        const returned = listener(changes ? Object.assign({}, event, changes) : event, context);
        const answer: unknown = returned instanceof Promise ? await returned : returned;
        if (answer !== undefined && SETTLED_BY_ONE_ANSWER.includes(name)) return answer;
        // Each listener gets a result as the one before left it, so that no filter stands in for another.
        if (answer && name === "tool_result") changes = { ...changes, ...answer };
      } catch (error) {
        this.#onError(error);
      }
    }
    return changes;
  }
}
