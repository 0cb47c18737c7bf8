import { setImmediate } from "node:timers/promises";
import { ADVISORS } from "../../advisors/registry.ts";
import type { CardReason, Config } from "../../config/schema.ts";
import { CARD_ENTRY, cardSchema } from "../../engine/cards.ts";
import { actSchema, DECISION_ENTRY } from "../../engine/decisions.ts";
import { Evidence } from "../../evidence/record.ts";
import { addSpend, NO_SPEND, type Spend } from "../../judge/spend.ts";
import { digest } from "../../lib/text/digest.ts";
import type { SavedSession } from "../../runtime/archive.ts";
import { BREAK_ENTRY, breakSchema } from "../../runtime/cache-break.ts";
import { editsIn } from "../../transcript/edits.ts";
import { dataOf, type HistoryItem } from "../../transcript/history.ts";
import { Replay } from "../../transcript/replay.ts";
import { COMPRESS_TOOL } from "../prune/protection.ts";
import { PruneBalance } from "../prune/savings.ts";
import {
  FEEDBACK_ENTRY,
  type Feedback,
  feedbackSchema,
  type ShadowSummary,
  summariseFeedback,
} from "../shadow/feedback.ts";
import { type ActTotals, addAct, NO_ACT_TOTALS } from "./acts.ts";
import { addCost, type DecisionCost, NO_COST, spentBetween, totalAfter, USAGE_ENTRY, usageSchema } from "./entry.ts";
import { type GivenNote, NoteOutcomeTracker } from "./note-outcomes.ts";

/** Inside a harness the report shares a thread with the screen, so it steps aside this often. */
const ENTRIES_A_SLICE = 200;

const FOLLOW_UP: GivenNote = { advisor: "completionFollowUp", key: "" };

export interface AdvisorRow extends DecisionCost {
  notes: number;
  /** The notes of which the session shows whether they were followed. */
  assessed: number;
  followed: number;
}

export interface Report {
  readonly sessions: number;
  readonly subagentSessions: number;
  readonly advisors: Readonly<Record<string, AdvisorRow>>;
  /** A card may have several reasons. */
  readonly cards: { shown: number; reasons: Partial<Record<CardReason, number>> };
  readonly judge: Spend;
  /** Estimates. The cache is lost to pruning, bans, removals and changed pins. */
  readonly context: { prunes: number; unsentTokens: number; cacheTokensLost: number };
  readonly act: ActTotals;
  /** The agent's own model. `promptTokens` includes those read from and written to the cache. */
  readonly agent: { promptTokens: number; cacheReadTokens: number; cacheHitRate: number | null };
  readonly shadow: ShadowSummary;
}

/** Adds up sessions one entry at a time, and keeps none of their text. */
export class UsageTally {
  readonly #config: Config;
  readonly #home: string;
  readonly #rows = new Map<string, AdvisorRow>();
  readonly #feedback: Feedback[] = [];
  /** Which session each entry was first seen in. A fork starts with a copy of its parent's entries. */
  readonly #firstSeenIn = new Map<string, number>();
  readonly #cards: Report["cards"] = { shown: 0, reasons: {} };
  readonly #context: Report["context"] = { prunes: 0, unsentTokens: 0, cacheTokensLost: 0 };
  #sessions = 0;
  #subagentSessions = 0;
  #judge = NO_SPEND;
  #acts: ActTotals = NO_ACT_TOTALS;
  #promptTokens = 0;
  #cacheReadTokens = 0;

  constructor(config: Config, home: string) {
    this.#config = config;
    this.#home = home;
    for (const { id } of ADVISORS) if (config.decisions[id]) this.#row(id);
  }

  get report(): Report {
    const promptTokens = this.#promptTokens;
    const cacheReadTokens = this.#cacheReadTokens;
    return {
      sessions: this.#sessions,
      subagentSessions: this.#subagentSessions,
      advisors: Object.fromEntries(this.#rows),
      cards: this.#cards,
      judge: this.#judge,
      context: this.#context,
      act: this.#acts,
      agent: { promptTokens, cacheReadTokens, cacheHitRate: promptTokens > 0 ? cacheReadTokens / promptTokens : null },
      shadow: summariseFeedback(this.#feedback),
    };
  }

  async add({
    cwd,
    vocabulary,
    history,
    isSubagent,
    isFork,
  }: Omit<SavedSession, "tools"> & { readonly cwd: string }): Promise<void> {
    this.#sessions += 1;
    if (isSubagent) this.#subagentSessions += 1;
    const evidence = Evidence.for(this.#config, { cwd, home: this.#home, vocabulary });
    const tracker = new NoteOutcomeTracker(evidence, (advisor, followed) => {
      this.#row(advisor).assessed += 1;
      if (followed) this.#row(advisor).followed += 1;
    });
    const replay = new Replay();
    const unread: GivenNote[] = [];
    const pruning = new PruneBalance();
    let total = NO_SPEND;
    let entries = 0;
    for await (const item of history()) {
      if (++entries % ENTRIES_A_SLICE === 0) await setImmediate();
      for (const event of replay.push(item)) tracker.observe(event);
      const isNew = this.#isNewItem(item, isFork);
      pruning.add(item, !isNew);
      if (item.kind === "reply") {
        // Replay has only now closed the turn that drew the note.
        for (const note of unread.splice(0)) tracker.watch(note);
        const usage = item.usage?.();
        if (usage && isNew) {
          this.#promptTokens += usage.promptTokens;
          this.#cacheReadTokens += usage.cacheReadTokens;
        }
      }
      if (item.kind !== "entry") continue;
      const before = total;
      const [usage] = dataOf([item], USAGE_ENTRY, usageSchema);
      if (usage) total = totalAfter(before, usage);
      // A nudge to compress is a note too, but no advisor gave it.
      const notes = editsIn([item]).flatMap((edit) =>
        edit.kind === "note" && edit.advisor !== COMPRESS_TOOL ? edit : [],
      );
      if (!isNew) continue;
      for (const { reasons } of dataOf([item], CARD_ENTRY, cardSchema)) this.#addCard(reasons);
      for (const { tokens } of dataOf([item], BREAK_ENTRY, breakSchema)) this.#context.cacheTokensLost += tokens;
      if (usage) this.#judge = addSpend(this.#judge, spentBetween(before, total));
      for (const [advisor, share] of Object.entries(usage?.decisions ?? {})) {
        Object.assign(this.#row(advisor), addCost(this.#row(advisor), share));
      }
      this.#feedback.push(...dataOf([item], FEEDBACK_ENTRY, feedbackSchema));
      const [act] = dataOf([item], DECISION_ENTRY, actSchema);
      if (act) this.#acts = addAct(this.#acts, act);
      const followUps = act?.kind === "follow-up" ? [FOLLOW_UP] : [];
      for (const note of [...notes, ...followUps]) {
        this.#row(note.advisor).notes += 1;
        unread.push(note);
      }
    }
    for (const event of replay.end()) tracker.observe(event);
    this.#context.prunes += pruning.changes;
    this.#context.unsentTokens += pruning.unsent;
    this.#context.cacheTokensLost += pruning.rewritten;
  }

  #addCard(reasons: readonly CardReason[]): void {
    this.#cards.shown += 1;
    for (const reason of reasons) this.#cards.reasons[reason] = (this.#cards.reasons[reason] ?? 0) + 1;
  }

  /** A fork's copy of a reply may have a new time, and is then known by its id and its words. */
  #isNewItem(item: HistoryItem, isFork: boolean | undefined): boolean {
    if (item.kind === "entry") return this.#isNew(item, item.data);
    if (item.kind !== "reply") return true;
    const usage = item.usage?.();
    const isNewButForTime = this.#isNew({ id: item.id }, [item.text, usage]);
    return this.#isNew(item, usage) && (isNewButForTime || !isFork);
  }

  #isNew({ id, time }: Pick<HistoryItem, "id" | "time">, content: unknown): boolean {
    const key = digest(JSON.stringify([id, time, content]));
    if (!this.#firstSeenIn.has(key)) this.#firstSeenIn.set(key, this.#sessions);
    return this.#firstSeenIn.get(key) === this.#sessions;
  }

  #row(advisor: string): AdvisorRow {
    const row = this.#rows.get(advisor) ?? { notes: 0, assessed: 0, followed: 0, ...NO_COST };
    this.#rows.set(advisor, row);
    return row;
  }
}
