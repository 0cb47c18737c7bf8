import type { HostEvents } from "../../adapters/pi/api.ts";
import { Notices } from "../../adapters/pi/notices.ts";
import { fullOutputPathOf, rewriteResult, textsOf } from "../../adapters/pi/result-texts.ts";
import { callIn, outcomeIn, textOutput } from "../../adapters/pi/tool-events.ts";
import { parseAction } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { replaceFile } from "../../lib/files/write.ts";
import { recordBreak } from "../../runtime/cache-break.ts";
import type { Guard, PendingCall } from "../../runtime/call-gate.ts";
import type { Session } from "../../runtime/session.ts";
import { stubOf } from "../../transcript/edits.ts";
import { anchorOf, type Message } from "../../transcript/view.ts";
import { Enforcer, type Restrictions } from "./enforcer.ts";
import type { Objection } from "./policy.ts";
import { briefSubagent, reportLeak, reportToolsUsed } from "./subagents.ts";
import { withNotice } from "./text/filter.ts";

/** Some 40,000 lines of a search, and a few seconds of work. A longer log is filtered as it is read. */
const MAX_LOG_BYTES = 4 * 1024 * 1024;

/** How a preset and the bans differ. */
export interface Enforced {
  readonly name: Guard["name"];
  /** Ends the notice that stands for what was left out. */
  readonly ending: string;
  /** The same object until the rules change. */
  rules(): Restrictions;
  /** Before each call. */
  prepare?(): Promise<void>;
  /** Why the call must not run, in words for the model. Undefined if the user lets it. */
  refusal(objection: Objection, pending: PendingCall): Promise<string | undefined>;
}

/** What lasts until the rules change. */
interface State {
  readonly rules: Restrictions;
  readonly enforcer: Enforcer;
  /** The calls' ids, and the messages' anchors, that have been checked. */
  readonly results: Set<string>;
  readonly notices: Set<string>;
}

/** Holds rules at the call gate, in our own tools, in every result and notice, and as far as it can in subagents. */
export class Enforcement {
  readonly #session: Session;
  readonly #enforced: Enforced;
  readonly #notices = new Notices();
  #current: State | undefined;

  constructor(session: Session, enforced: Enforced) {
    this.#session = session;
    this.#enforced = enforced;
    session.readFilters.push((path) => enforced.rules().mayRead(path));
    session.guards.push({
      name: enforced.name,
      get onError() {
        return enforced.rules().restricts ? "block" : "allow";
      },
      objection: (pending) => this.#objection(pending),
    });
    const whileRestricted =
      <Event>(handle: (event: Event) => unknown) =>
      (event: Event): unknown =>
        enforced.rules().restricts ? handle(event) : undefined;
    // First, since the evidence record passes a result's lines on to notes and to the judge.
    session.on(
      "tool_result",
      whileRestricted((event) => this.#filterResult(event)),
      { first: true },
    );
    session.on(
      "input",
      whileRestricted((event) => this.#notices.typed(event)),
    );
    session.on(
      "context",
      whileRestricted(({ messages }) => this.#filterNotices(messages)),
    );
    session.on("jev:reset", () => this.#current?.notices.clear());
  }

  get enforcer(): Enforcer {
    return this.#state.enforcer;
  }

  /** Whether a call's result came under the rules as they are now. */
  hasFiltered(callId: string): boolean {
    return this.#state.results.has(callId);
  }

  /** A job's or a subagent's last words come as a message, which only the view can change on every host. */
  async #filterNotices(messages: readonly Message[]): Promise<void> {
    const { delivery } = this.#session;
    const { notices: checked } = this.#state;
    for (const message of messages) {
      const anchor = message.role === "user" || message.role === "custom" ? anchorOf(message) : undefined;
      if (anchor === undefined || checked.has(anchor)) continue;
      const notice = this.#notices.in(message);
      if (notice) {
        const shown = delivery.standing("stub").findLast((stub) => stub.anchor === anchor)?.text ?? notice.text;
        const [text] = await this.#filter(notice.call, [shown]).catch((error: unknown) => [this.#unchecked(error)]);
        const edits = text === undefined ? [] : [stubOf(anchor, "ban", { text })];
        try {
          recordBreak(this.#session, edits);
        } finally {
          delivery.append(edits);
        }
        if (this.#isFromSubagent(notice.call))
          await reportToolsUsed(this.#session, this.#state.rules, { content: notice.text, details: undefined });
      }
      checked.add(anchor);
    }
  }

  get #state(): State {
    const rules = this.#enforced.rules();
    if (this.#current?.rules !== rules) {
      const enforcer = new Enforcer(rules, (path) => this.#session.mayRead(path));
      this.#current = { rules, enforcer, results: new Set(), notices: new Set() };
    }
    return this.#current;
  }

  async #objection(pending: PendingCall): Promise<string | undefined> {
    await this.#enforced.prepare?.();
    const { call, action } = pending;
    const { rules, enforcer } = this.#state;
    const objection = await enforcer.objection(call, action);
    const refusal = objection && (await this.#enforced.refusal(objection, pending));
    if (refusal === undefined && action.kind === "delegate" && rules.restricts)
      briefSubagent(this.#session, call, rules, await enforcer.unchecked());
    return refusal;
  }

  async #filterResult(event: HostEvents["tool_result"]): Promise<object | undefined> {
    const { rules, results } = this.#state;
    try {
      const outcome = outcomeIn(event);
      const call = this.#notices.originOf(callIn(event), outcome);
      if (this.#isFromSubagent(call))
        await reportToolsUsed(this.#session, rules, { content: outcome.text, details: event.details });
      if (rules.reach.length === 0) return undefined;
      // A host cuts a long output, and points the agent to a file that holds all of it.
      const file = fullOutputPathOf(event);
      const log = file && (await readSmallFile(file, MAX_LOG_BYTES).catch(() => undefined));
      const [keptLog, ...kept] = await this.#filter(call, [log ?? "", ...textsOf(event)]);
      if (file && keptLog !== undefined) await replaceFile(file, Buffer.from(keptLog));
      results.add(event.toolCallId);
      return kept.some((text) => text !== undefined) ? rewriteResult(event, kept) : undefined;
    } catch (error) {
      return textOutput(this.#unchecked(error));
    }
  }

  /** What may be shown of each text, or undefined where that is all of it. */
  async #filter(call: ToolCall, texts: readonly string[]): Promise<(string | undefined)[]> {
    const action = parseAction(call, this.#session.place);
    const filtered = await this.enforcer.filter(texts.map((text) => ({ call, action, text })));
    const rule = filtered.find(Boolean)?.rule;
    if (rule !== undefined && action.isFromSubagent) reportLeak(this.#session, rule);
    return filtered.map((one) => one && withNotice(one, this.#enforced.ending));
  }

  #isFromSubagent(call: ToolCall): boolean {
    return parseAction(call, this.#session.place).isFromSubagent === true;
  }

  #unchecked(error: unknown): string {
    this.#session.reportError(error);
    return `[jev] This output could not be checked against the ${this.#enforced.name}, so it is left out.`;
  }
}
