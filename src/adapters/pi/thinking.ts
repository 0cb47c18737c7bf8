import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import { type ActiveEdit, EDIT_ENTRY, editsIn, inForce } from "../../transcript/edits.ts";
import { dataOf } from "../../transcript/history.ts";
import type { Host, HostContext } from "./api.ts";
import { customItems, type Entry, roleOf } from "./entries.ts";
import { anchorOf, type Message } from "./messages.ts";
import { bindsThinking, hasBoundThinking, invalidated, leaveOut, withoutThinking } from "./signed-thinking.ts";
import { render } from "./view.ts";

/** Saved at the first request after a change to the view, and when the session is released. */
export const THINKING_ENTRY = "jev:thinking";

const thinkingSchema = z.object({
  /** The replies that are sent without their thinking from here on. */
  lost: z.array(z.string()).default([]),
  /** The result at which that left a tool loop open. */
  ending: z.string().optional(),
  /** The entries whose thinking the host has been told to leave out when it runs without the plugin. */
  released: z.array(z.string()).optional(),
});

/** Saved before a reply that binds its thinking to other tools of ours than the last one did. */
const TOOLS_ENTRY = "jev:tools";
const toolsSchema = z.object({ tools: z.array(z.string()) });

interface ThinkingSetup {
  readonly host: Host;
  readonly context: HostContext;
  readonly tools: readonly string[];
  branch(): readonly Entry[];
}

const isOurs = ({ customType }: Entry): boolean => customType === THINKING_ENTRY;
const isCompaction = ({ type }: Entry): boolean => type === "compaction";
const boundIn = (entries: readonly Entry[]): Message[] =>
  entries.flatMap(({ message }) => (message && hasBoundThinking(message as Message) ? (message as Message) : []));
/** A note only ever joins a request's end. */
const rewrites = (edits: readonly ActiveEdit[]): ActiveEdit[] => edits.filter(({ kind }) => kind !== "note");

/** Keeps a branch's requests acceptable to a model that binds its thinking to everything before it. */
export class Thinking {
  /** Only ever added to, since later thinking is bound to the absence of these. */
  readonly lost = new Set<string>();
  readonly #endings = new Set<string>();
  /** The whole content of each released reply. */
  readonly #released = new Map<string, unknown>();
  readonly #setup: ThinkingSetup;
  /** The edits under which the last request was sent. */
  #sent: readonly ActiveEdit[];
  /** Replies that were made over another history than ours: before a compaction, or without the plugin. */
  #foreign: Message[];
  #isReleased: boolean;
  #savedTools: readonly string[] | undefined;
  /** The replies from before this start, until its first request. Our tools may have been others then. */
  #earlier: { readonly replies: Message[]; readonly tools: readonly string[] } | undefined;

  constructor(setup: ThinkingSetup) {
    const branch = setup.branch();
    const saved = dataOf(customItems(branch), THINKING_ENTRY, thinkingSchema);
    const last = branch.findLastIndex(isOurs);
    const lastSent = branch.findLastIndex((entry) =>
      dataOf(customItems([entry]), THINKING_ENTRY, thinkingSchema).some(isRequest),
    );
    this.#setup = setup;
    this.#sent = inForce(editsIn(customItems(branch.slice(0, lastSent + 1))));
    this.#isReleased = last > lastSent;
    this.#foreign = this.#isReleased ? boundIn(branch.slice(last)) : [];
    this.#savedTools = dataOf(customItems(branch), TOOLS_ENTRY, toolsSchema).at(-1)?.tools;
    this.#earlier = { replies: boundIn(branch), tools: this.#savedTools ?? (hadPlugin(branch) ? setup.tools : []) };
    for (const each of saved) this.#take(each);
    this.compacted();
    const released = new Set(saved.flatMap((each) => each.released ?? []));
    for (const { id = "", message } of branch) {
      if (released.has(id)) this.#released.set(anchorOf(message as Message), (message as Message).content);
    }
  }

  /** A host keeps its newest replies through a compaction, thinking and all, and the provider refuses those too. */
  compacted(): void {
    this.#foreign.push(...boundIn(keptByCompaction(this.#setup.branch())));
  }

  /** Call it as a reply begins. */
  replying(reply: Message): void {
    const { host, tools } = this.#setup;
    if (isDeepStrictEqual(tools, this.#savedTools) || !bindsThinking(reply)) return;
    host.appendEntry(TOOLS_ENTRY, { tools });
    this.#savedTools = tools;
  }

  /** Saves which thinking is lost by the edits since the last request. `held` gives the conversation as saved. */
  settle(edits: readonly ActiveEdit[], held: () => readonly Message[]): void {
    if (this.#earlier && !isDeepStrictEqual(this.#earlier.tools, this.#setup.tools))
      this.#foreign.push(...this.#earlier.replies);
    this.#earlier = undefined;
    if (edits === this.#sent && this.#foreign.length === 0 && !this.#isReleased) return;
    const [before, after] = [rewrites(this.#sent), rewrites(edits)];
    const isEdited = !isDeepStrictEqual(before, after);
    const foreign = this.#foreign.filter((reply) => !this.lost.has(anchorOf(reply)));
    const isDue = isEdited || foreign.length > 0 || this.#isReleased;
    this.#sent = edits;
    this.#foreign = [];
    this.#isReleased = false;
    if (!isDue) return;
    const messages = held();
    const view = render(messages, after);
    const stale = [...foreign, ...(isEdited ? invalidated(render(messages, before), view) : [])];
    const lost = [...new Set(stale.map(anchorOf))].filter((anchor) => !this.lost.has(anchor));
    const end = view.at(-1);
    const change = { lost, ending: lost.length > 0 && end?.role === "toolResult" ? anchorOf(end) : undefined };
    // Taken first: a request that works matters more than a resume.
    this.#take(change);
    this.#setup.host.appendEntry(THINKING_ENTRY, change);
  }

  /** The rendered view with exactly the thinking that still holds. */
  applyTo(view: Message[]): Message[] {
    const restore = (message: Message): Message => {
      const whole = message.role === "assistant" ? this.#released.get(anchorOf(message)) : undefined;
      if (!Array.isArray(whole) || !Array.isArray(message.content)) return message;
      // The other parts come from the view, where a stub may have replaced a call's arguments.
      const rest = [...message.content];
      const bare = withoutThinking({ ...message, content: whole }).content as unknown[];
      if (rest.length !== bare.length) return message;
      return { ...message, content: whole.map((part) => (bare.includes(part) ? rest.shift() : part)) };
    };
    return leaveOut(this.#released.size > 0 ? view.map(restore) : view, this.lost, this.#endings);
  }

  get changesRequests(): boolean {
    return this.lost.size + this.#released.size > 0;
  }

  /**
   * Readies the session for a host without the plugin, which sends the originals again. Thinking that was made over
   * our edits or tools would be refused then, so pi is told to leave it out. `applyTo` puts it back.
   */
  release(): void {
    const { host, context } = this.#setup;
    if (this.#isReleased || context.sessionManager.appendContextEdit === undefined) return;
    const branch = this.#setup.branch();
    // Tools come before every message.
    const hasTools = dataOf(customItems(branch), TOOLS_ENTRY, toolsSchema).some(({ tools }) => tools.length > 0);
    const firstEdit = hasTools ? 0 : branch.findIndex(({ customType }) => customType === EDIT_ENTRY);
    const kept = keptByCompaction(branch);
    const later = firstEdit < 0 ? [] : branch.slice(Math.max(firstEdit, branch.findLastIndex(isCompaction)));
    const replies = [...kept, ...later].filter((entry) => boundIn([entry]).length > 0);
    // Even with no reply to release, those that follow must be known to have been made without our edits.
    if (replies.length === 0 && firstEdit < 0) return;
    const edited = new Set(branch.map(({ targetId }) => targetId));
    const due = replies.filter(({ id }) => !edited.has(id));
    host.appendEntry(THINKING_ENTRY, { released: due.map(({ id }) => id) });
    this.#isReleased = true;
    for (const { id = "", message } of due) {
      context.sessionManager.appendContextEdit(id, { content: withoutThinking(message as Message).content });
    }
  }

  #take({ lost, ending }: z.output<typeof thinkingSchema>): void {
    for (const anchor of lost) this.lost.add(anchor);
    if (ending !== undefined) this.#endings.add(ending);
  }
}

function isRequest({ released }: z.output<typeof thinkingSchema>): boolean {
  return released === undefined;
}

/** A version that saved no list of its tools is taken to have offered the present ones. */
function hadPlugin(branch: readonly Entry[]): boolean {
  const lastReply = branch.findLastIndex((entry) => roleOf(entry) === "assistant");
  return branch.slice(0, lastReply + 1).some(({ customType }) => customType?.startsWith("jev:"));
}

function keptByCompaction(branch: readonly Entry[]): readonly Entry[] {
  const at = branch.findLastIndex(isCompaction);
  const first = at < 0 ? -1 : branch.findIndex(({ id }) => id === branch[at]?.firstKeptEntryId);
  return first < 0 ? [] : branch.slice(first, at);
}
