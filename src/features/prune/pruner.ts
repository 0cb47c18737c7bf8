import * as z from "zod";
import { shortPath } from "../../lib/paths/resolve.ts";
import { tokenCount } from "../../lib/text/tokens.ts";
import { plural } from "../../lib/text/words.ts";
import { cacheOf } from "../../runtime/cache-break.ts";
import type { SessionEvents } from "../../runtime/events.ts";
import type { SessionWith } from "../../runtime/feature.ts";
import type { ContextWindow } from "../../transcript/context-window.ts";
import { type Cache, priceOf } from "../../transcript/edit-price.ts";
import type { Edit } from "../../transcript/edits.ts";
import { dataOf } from "../../transcript/history.ts";
import { redactAndCut } from "../logs/summary.ts";
import { nudgeOf } from "./nudge.ts";
import { plan, type WindowUse } from "./planner.ts";
import type { Dcp } from "./protection.ts";
import { Rules } from "./rules.ts";
import { PRUNE_ENTRY, type PruneRecord, pruneLine } from "./savings.ts";
import type { Candidate } from "./stubs.ts";

const MANUAL_ENTRY = "jev:prune-mode";
const manualSchema = z.object({ manual: z.boolean() });
/** A report names this many results, the largest first. */
const NAMED_RESULTS = 10;

export const PRUNER_NEEDS = ["transcript", "registerTool", "sendToAgent"] as const;
type Session = SessionWith<(typeof PRUNER_NEEDS)[number]>;

type Change = Pick<PruneRecord, "trigger" | "subject" | "details">;

/** Pruning in one session: decides before each request, and saves every change with its price. */
export class Pruner {
  readonly session: Session;
  readonly dcp: Dcp;
  readonly rules: Rules;
  /** The user has asked for a compression, which manual mode then allows until the run ends. */
  invited = false;
  #manual = false;
  #isCompacted = false;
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
    this.session.save(MANUAL_ENTRY, { manual });
    this.#manual = manual;
  }

  restore(): void {
    const chosen = dataOf(this.session.history(), MANUAL_ENTRY, manualSchema).at(-1);
    this.#manual = chosen?.manual ?? this.dcp.manualMode.enabled;
  }

  compacted(): void {
    this.#isCompacted = true;
  }

  windowUse(held: ContextWindow): WindowUse {
    const { harness } = this.session;
    return {
      size: harness.model()?.contextWindow ?? 0,
      used: harness.transcript.contextTokens() ?? held.tokensFrom(),
      harnessClears: harness.transcript.clearsOldResults,
    };
  }

  beforeRequest({ isNew, offerNote }: SessionEvents["request"]): void {
    if (!isNew && !this.#isCompacted) return;
    this.#isCompacted = false;
    const held = this.session.edits.window();
    const use = this.windowUse(held);
    const model = this.session.harness.model()?.name;
    const pruned = (!this.#manual || this.dcp.manualMode.automaticStrategies) && this.#prune(held, use);
    // After a prune, the harness's count of the context is out of date.
    const mayNudge = !pruned && !this.#manual && this.dcp.compress.permission !== "deny";
    const nudge = mayNudge ? nudgeOf(held, this.dcp.compress, use, model ?? "") : undefined;
    if (nudge) offerNote(nudge);
    this.#lastModel = model;
  }

  /** Applies edits, and records what they save and what they cost in cache. */
  apply(held: ContextWindow, edits: readonly Edit[], change: Change): PruneRecord {
    const details = change.details.map((line) => redactAndCut(line, this.session.redact));
    const record = { ...change, details, ...priceOf(held, edits, this.#cache()) };
    this.session.edits.append(edits);
    this.session.save(PRUNE_ENTRY, record);
    void this.session.emit("pruned", undefined);
    return record;
  }

  stub(held: ContextWindow, batch: readonly Candidate[], trigger: Change["trigger"]): PruneRecord {
    const largest = batch.toSorted((one, other) => other.savedTokens - one.savedTokens).slice(0, NAMED_RESULTS);
    const details = largest.map(({ call: { call, paths }, rule, savedTokens }) => {
      const named = [call.tool, ...paths.slice(0, 1).map((path) => shortPath(path, this.session.place))];
      return `${named.join(" ")}: ${rule}, ${tokenCount(savedTokens)}`;
    });
    const subject = plural(batch.length, "result");
    const stubs = batch.map(({ stub }) => stub);
    return this.apply(held, stubs, { trigger, subject, details });
  }

  /** For a change that the user did not type. In the chat, its saved entry has said it. */
  announce(record: PruneRecord): void {
    const { pruneNotification: level, pruneNotificationType: type } = this.dcp;
    if (level === "off" || type === "chat") return;
    this.session.tell("info", pruneLine(record), ...(level === "detailed" ? record.details : []));
  }

  #cache(): Cache {
    const cache = cacheOf(this.session.harness);
    const switched = this.#lastModel !== undefined && this.#lastModel !== this.session.harness.model()?.name;
    return switched ? { ...cache, warm: false } : cache;
  }

  #prune(held: ContextWindow, use: WindowUse): boolean {
    const candidates = this.rules.candidates(held);
    const due = plan(held, candidates, this.#cache(), use);
    if (this.dcp.debug) {
      const verdict = due ? `taking ${due.batch.length} (${due.trigger})` : "no batch is worth a cache break";
      this.session.tell("info", `Jev pruning: ${candidates.length} could go at ${tokenCount(use.used)}; ${verdict}.`);
    }
    if (due) this.announce(this.stub(held, due.batch, due.trigger));
    return due !== undefined;
  }
}
