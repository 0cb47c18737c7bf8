import * as z from "zod";
import type { HostContext } from "../../adapters/pi/api.ts";
import { contextTokens } from "../../adapters/pi/context-size.ts";
import { dataOf } from "../../adapters/pi/entries.ts";
import { isSenpi } from "../../adapters/pi/environment.ts";
import { nameOf } from "../../adapters/pi/models.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import { tokenCount } from "../../lib/text/tokens.ts";
import { plural } from "../../lib/text/words.ts";
import { cacheOf } from "../../runtime/cache-break.ts";
import type { Session } from "../../runtime/session.ts";
import type { ContextWindow } from "../../transcript/context-window.ts";
import type { Edit } from "../../transcript/edits.ts";
import { anchorOf, type Message, render } from "../../transcript/view.ts";
import { shown } from "../logs/summary.ts";
import { nudgeOf } from "./nudge.ts";
import { type Cache, plan, priceOf, type WindowUse } from "./planner.ts";
import type { Dcp } from "./protection.ts";
import { Rules } from "./rules.ts";
import { PRUNE_ENTRY, type PruneRecord, pruneLine } from "./savings.ts";
import type { Candidate } from "./stubs.ts";

const MANUAL_ENTRY = "jev:prune-mode";
const manualSchema = z.object({ manual: z.boolean() });
/** A report names this many results, the largest first. */
const NAMED_RESULTS = 10;

type Change = Pick<PruneRecord, "trigger" | "subject" | "details">;

/** Pruning in one session: decides before each request, and saves every change with its price. */
export class Pruner {
  readonly session: Session;
  readonly dcp: Dcp;
  readonly rules: Rules;
  /** The user has asked for a compression, which manual mode then allows until the run ends. */
  invited = false;
  #manual = false;
  /** senpi also fires `context` for summaries and keep-alives, where nothing may be decided. */
  #requestIsDue = false;
  #lastModel: string | undefined;

  constructor(session: Session) {
    this.session = session;
    this.dcp = session.config.dcp;
    this.rules = new Rules(this.dcp, session.place);
    this.restore();
  }

  get manual(): boolean {
    return this.#manual;
  }

  set manual(manual: boolean) {
    this.session.host.appendEntry(MANUAL_ENTRY, { manual });
    this.#manual = manual;
  }

  restore(): void {
    const chosen = dataOf(this.session.branch(), MANUAL_ENTRY, manualSchema).at(-1);
    this.#manual = chosen?.manual ?? this.dcp.manualMode.enabled;
  }

  expectRequest(): void {
    this.#requestIsDue = true;
  }

  /**
   * The host would summarise the originals, which pruning may have let grow past the window. It reads the very array
   * that it hands over, and takes no replacement.
   */
  lighten(messages: Message[]): void {
    const edits = this.session.delivery.edits.filter(({ kind }) => kind === "stub" || kind === "summary");
    const view = render(messages, edits);
    messages.length = 0;
    for (const message of view) messages.push(message);
  }

  holding(messages?: readonly Message[]): ContextWindow {
    return this.session.delivery.holding(messages);
  }

  window(holding: ContextWindow, context: HostContext): WindowUse {
    return {
      size: context.model?.contextWindow ?? 0,
      used: contextTokens(context, this.session.branch()) ?? holding.tokensFrom(),
      hostClears: isSenpi(this.session.host),
    };
  }

  beforeRequest(messages: readonly Message[], context: HostContext): void {
    if (!this.#requestIsDue) return;
    this.#requestIsDue = false;
    const holding = this.holding(messages);
    const window = this.window(holding, context);
    const pruned = (!this.#manual || this.dcp.manualMode.automaticStrategies) && this.#prune(holding, window, context);
    // After a prune, the host's count of the context is out of date.
    if (!pruned && !this.#manual && this.dcp.compress.permission !== "deny")
      this.#nudge(holding, window, messages, context);
    this.#lastModel = context.model && nameOf(context.model);
  }

  /** Applies edits, and records what they save and what they cost in cache. */
  apply(holding: ContextWindow, edits: readonly Edit[], change: Change, context: HostContext): PruneRecord {
    const details = change.details.map((line) => shown(line, this.session.redact));
    const record = { ...change, details, ...priceOf(holding, edits, this.#cache(context)) };
    this.session.delivery.append(edits);
    this.session.showCard(PRUNE_ENTRY, record);
    return record;
  }

  stub(
    holding: ContextWindow,
    batch: readonly Candidate[],
    trigger: Change["trigger"],
    context: HostContext,
  ): PruneRecord {
    const largest = batch.toSorted((one, other) => other.savedTokens - one.savedTokens).slice(0, NAMED_RESULTS);
    const details = largest.map(({ call: { call, paths }, rule, savedTokens }) => {
      const named = [call.tool, ...paths.slice(0, 1).map((path) => shortPath(path, this.session.place))];
      return `${named.join(" ")}: ${rule}, ${tokenCount(savedTokens)}`;
    });
    const subject = plural(batch.length, "result");
    const stubs = batch.map(({ stub }) => stub);
    return this.apply(holding, stubs, { trigger, subject, details }, context);
  }

  /** For a change that the user did not type. In the chat, its saved entry has said it. */
  announce(record: PruneRecord): void {
    const { pruneNotification: level, pruneNotificationType: type } = this.dcp;
    if (level === "off" || type === "chat") return;
    this.session.tell("info", pruneLine(record), ...(level === "detailed" ? record.details : []));
  }

  #cache(context: HostContext): Cache {
    const cache = cacheOf(this.session, context);
    const switched = this.#lastModel !== undefined && this.#lastModel !== (context.model && nameOf(context.model));
    return switched ? { ...cache, warm: false } : cache;
  }

  #prune(holding: ContextWindow, window: WindowUse, context: HostContext): boolean {
    const candidates = this.rules.candidates(holding);
    const due = plan(holding, candidates, this.#cache(context), window);
    if (this.dcp.debug) {
      const verdict = due ? `taking ${due.batch.length} (${due.trigger})` : "no batch is worth a cache break";
      this.session.tell(
        "info",
        `Jev pruning: ${candidates.length} could go at ${tokenCount(window.used)}; ${verdict}.`,
      );
    }
    if (due) this.announce(this.stub(holding, due.batch, due.trigger, context));
    return due !== undefined;
  }

  #nudge(holding: ContextWindow, window: WindowUse, messages: readonly Message[], { model }: HostContext): void {
    const nudge = nudgeOf(holding, this.dcp.compress, window, model ? nameOf(model) : "");
    if (nudge === undefined) return;
    const { delivery } = this.session;
    const tail = messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1);
    const noted = new Set(delivery.standing("note").map(({ anchor }) => anchor));
    if (tail.some((message) => noted.has(anchorOf(message)))) return;
    // Only a message of the session's own keeps its anchor across a resume.
    const newest = holding.turns.at(-1);
    const own = new Set([newest?.anchor, ...(newest?.calls ?? []).map(({ anchor }) => anchor)]);
    const after = tail.findLast((message) => own.has(anchorOf(message)));
    if (after) delivery.addNote(after, nudge);
  }
}
