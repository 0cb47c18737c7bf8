import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Session } from "../../runtime/session.ts";
import { type ActiveEdit, editsIn, inForce } from "../../transcript/edits.ts";
import { dataOf, type History } from "../../transcript/history.ts";
import { LOOP_ENDING, sinceFirstChange } from "../../transcript/signed-thinking.ts";
import { viewOf } from "../../transcript/view.ts";
import { FORMAT, type Shown } from "./view.ts";

/** Saved at the first request after a change to the view or to our tools. */
const THINKING_ENTRY = "jev:thinking";
const thinkingSchema = z.object({
  /** The replies that are sent without their thinking from here on. */
  lost: z.array(z.string()),
  /** The result at which that left a tool loop open. */
  ending: z.string().optional(),
  /** A digest of each of our tools. */
  tools: z.array(z.string()),
});

const ENDING: readonly Shown[] = [
  { role: "reply", anchor: "", text: LOOP_ENDING.reply },
  { role: "other", anchor: "", text: LOOP_ENDING.prompt },
];

/** A note only ever joins a request's end. */
const rewrites = (edits: readonly ActiveEdit[]): ActiveEdit[] => edits.filter(({ kind }) => kind !== "note");

function repliesBeforeCompaction(history: History): Set<string | undefined> {
  const at = history.findLastIndex(({ kind }) => kind === "compaction");
  return new Set(history.slice(0, Math.max(at, 0)).map(({ id }) => id));
}

/** Keeps requests acceptable to a model that binds its thinking to everything before it. */
export class Thinking {
  readonly #session: Session;
  /** Only ever added to, since later thinking is bound to the absence of these. */
  readonly #lost: Set<string>;
  readonly #endings = new Set<string>();
  /** The edits and the tools with which the last request was sent. */
  #sent: readonly ActiveEdit[];
  #tools: readonly string[];
  #mayBeCompacted = true;

  constructor(session: Session, lost: Set<string>) {
    const history = session.history();
    const saved = dataOf(history, THINKING_ENTRY, thinkingSchema);
    const last = history.findLastIndex((item) => item.kind === "entry" && item.type === THINKING_ENTRY);
    this.#session = session;
    this.#lost = lost;
    this.#sent = inForce(editsIn(history.slice(0, last + 1)));
    this.#tools = saved.at(-1)?.tools ?? [];
    for (const each of saved) this.#take(each);
    session.on("compacted", () => {
      this.#mayBeCompacted = true;
    });
  }

  /** Saves which thinking is lost by what has changed since the last request. */
  settle(tools: string[]): void {
    const session = this.#session;
    const edits = session.edits.active;
    const hasOtherTools = !isDeepStrictEqual(tools, this.#tools);
    if (edits === this.#sent && !hasOtherTools && !this.#mayBeCompacted) return;
    const [before, after] = [rewrites(this.#sent), rewrites(edits)];
    const kept = repliesBeforeCompaction(session.history());
    this.#sent = edits;
    this.#tools = tools;
    this.#mayBeCompacted = false;
    const turns = session.edits.conversation().heldTurns;
    const held = turns.flatMap(({ role, anchor, calls }): Shown[] => [
      { role: role === "user" ? "prompt" : "reply", anchor },
      ...calls.map(({ anchor }): Shown => ({ role: "result", anchor })),
    ]);
    const view = viewOf(FORMAT, after)(held);
    // Tools come before every message.
    const changed = hasOtherTools ? view : sinceFirstChange(viewOf(FORMAT, before)(held), view);
    const stale = new Set(changed.map(({ anchor }) => anchor));
    const lost = turns
      .filter(({ anchor, reasoning }) => reasoning > 0 && !this.#lost.has(anchor))
      .flatMap(({ anchor }) => (stale.has(anchor) || kept.has(anchor) ? anchor : []));
    if (lost.length === 0 && !hasOtherTools && isDeepStrictEqual(before, after)) return;
    const end = view.at(-1);
    const change = { lost, ending: lost.length > 0 && end?.role === "result" ? end.anchor : undefined, tools };
    this.#take(change);
    session.harness.store.append(THINKING_ENTRY, change);
  }

  get changesRequests(): boolean {
    return this.#lost.size > 0;
  }

  /** The rendered view with exactly the thinking that still holds. */
  applyTo(view: readonly Shown[]): Shown[] {
    return view.flatMap((shown) => {
      if (this.#lost.has(shown.anchor)) return { ...shown, dropsThinking: true };
      return this.#endings.has(shown.anchor) ? [shown, ...ENDING] : shown;
    });
  }

  #take({ lost, ending }: z.output<typeof thinkingSchema>): void {
    for (const anchor of lost) this.#lost.add(anchor);
    if (ending !== undefined) this.#endings.add(ending);
  }
}
