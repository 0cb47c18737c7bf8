// For any harness whose events come from another process. It knows no harness's format.
import type { Outcome, ToolCall } from "../../evidence/call.ts";
import type { FinishedCall } from "../../evidence/events.ts";
import { FEATURES } from "../../features/registry.ts";
import type { CallResult, Prompt, StartingCall } from "../../runtime/events.ts";
import { Journal, journalPath } from "../../runtime/journal.ts";
import type { Session } from "../../runtime/session.ts";
import { readSettings } from "../../runtime/settings.ts";
import { startSession } from "../../runtime/start.ts";
import { REFUSED_ENTRY } from "../../transcript/entries.ts";
import type { HistoryItem } from "../../transcript/history.ts";
import { HookHarness, type SessionFacts } from "./harness.ts";

export interface LiveSetup extends SessionFacts {
  /** Names the harness's folder of journals. */
  readonly journal: string;
  /** What the harness has saved so far, without the event at hand. */
  readonly messages: AsyncIterable<HistoryItem> | Iterable<HistoryItem>;
}

/** A call of the turn that is under way. It has no outcome until it ends. */
export interface TurnCall {
  readonly call: ToolCall;
  readonly startedAt: number;
  outcome?: Outcome;
}

/** A `Session` with its journal. It gathers calls into turns, and keeps the history that the harness cannot show us. */
export class LiveSession {
  readonly session: Session;
  readonly harness: HookHarness;
  readonly #journal: Journal;
  readonly #turn = new Map<string, TurnCall>();

  static async open(setup: LiveSetup): Promise<LiveSession> {
    const journal = await Journal.open(journalPath(setup.place.home, setup.journal, setup.sessionId), setup.messages);
    const harness = new HookHarness(setup, journal);
    const session = await startSession(harness, await readSettings(harness, { maintain: true }), FEATURES);
    return new LiveSession(session, harness, journal);
  }

  private constructor(session: Session, harness: HookHarness, journal: Journal) {
    this.session = session;
    this.harness = harness;
    this.#journal = journal;
  }

  /** The calls of the turn that is under way, by id, in the order in which they started. */
  get turn(): ReadonlyMap<string, TurnCall> {
    return this.#turn;
  }

  /** Gives the note for the request that will carry the prompt. */
  async prompt(prompt: Prompt): Promise<string | undefined> {
    if (prompt.opensRun) {
      // A run that the user interrupts has no event for its end.
      await this.endTurn();
      await this.#endRun();
    }
    await this.session.prompt(prompt);
    this.#journal.add({ kind: "prompt", text: prompt.text, request: prompt.request, time: Date.now() });
    await this.#startRun();
    return this.note();
  }

  /** Why the call must not run. One with a `parentId`, as a subagent's has, is no part of the turn. */
  async beforeCall(starting: StartingCall): Promise<string | undefined> {
    const { call, parentId } = starting;
    const entry: TurnCall = { call, startedAt: Date.now() };
    if (parentId === undefined) {
      this.#turn.set(call.id, entry);
      await this.#startRun();
    }
    const objection = await this.session.beforeCall(starting);
    if (objection !== undefined && parentId === undefined) {
      entry.outcome = { status: "refused", text: objection };
      this.session.save(REFUSED_ENTRY, { toolCallId: call.id });
    }
    return objection;
  }

  /** Pass the call that `turn` holds, if it holds one. */
  async afterCall(result: CallResult): Promise<void> {
    const { call, outcome, parentId } = result;
    if (parentId === undefined)
      this.#turn.set(call.id, { startedAt: Date.now(), ...this.#turn.get(call.id), call, outcome });
    if (outcome.status !== "refused") await this.session.afterCall(result);
  }

  /** The calls that have ended are one turn. Any other is forgotten. */
  async endTurn(): Promise<void> {
    const calls = [...this.#turn.values()].flatMap(({ call, outcome }): FinishedCall[] =>
      outcome ? [{ call, outcome }] : [],
    );
    this.#turn.clear();
    if (calls.length === 0) return;
    const time = Date.now();
    this.#journal.add({ kind: "reply", text: "", calls: calls.map(({ call }) => call), interrupted: false, time });
    for (const each of calls)
      this.#journal.add({ kind: "result", ...each, text: each.outcome.text, isAllText: true, time });
    await this.#startRun();
    await this.session.turnEnded({ type: "turn", calls });
  }

  /** The note for the request that follows a turn. The harness keeps it in its own history, so it needs no anchor. */
  async note(): Promise<string | undefined> {
    return (await this.session.beforeRequest({ anchor: "", isNew: true }))?.text;
  }

  async jobEnded(outcome: Outcome): Promise<void> {
    const event = { type: "job-ended", outcome } as const;
    this.#journal.add({ kind: "notice", event, time: Date.now() });
    await this.session.observe(event);
  }

  /** The agent has replied. Resolves after the verdict, with the message that it should go on with, if any. */
  async stop(text: string, canGoOn = true): Promise<string | undefined> {
    await this.endTurn();
    await this.#startRun();
    this.#journal.add({ kind: "reply", text, calls: [], interrupted: false, time: Date.now() });
    await this.session.turnEnded({ type: "reply", text, interrupted: false });
    await this.#endRun();
    const followUp = canGoOn ? await this.session.stopped() : undefined;
    if (followUp === undefined) await this.session.notice("idle", undefined);
    return followUp;
  }

  /** Call it before each answer, as the harness may then end us. Gives the lines to show to the user. */
  async flush(): Promise<string[]> {
    await this.#journal.flush().catch((error: unknown) => this.session.reportError(error));
    return this.harness.takeLines();
  }

  async close(): Promise<void> {
    await this.session.close();
    await this.flush();
  }

  async #startRun(): Promise<void> {
    if (this.harness.isRunning) return;
    this.harness.isRunning = true;
    await this.session.notice("runStarted", undefined);
  }

  async #endRun(): Promise<void> {
    if (!this.harness.isRunning) return;
    this.harness.isRunning = false;
    await this.session.notice("runEnded", undefined);
  }
}
