import { digest } from "../../lib/text/digest.ts";
import { oneAtATime } from "../../lib/wait.ts";
import type { Session } from "../../runtime/session.ts";
import type { HistoryItem } from "../../transcript/history.ts";
import { turnEnd } from "../../transcript/replay.ts";
import { viewOf, withholdingView } from "../../transcript/view.ts";
import { Calls } from "./calls.ts";
import { noteLatestMessage } from "./forks.ts";
import type { OpenCodeHarness } from "./harness.ts";
import type { SavedMessage } from "./messages.ts";
import type { Program } from "./program.ts";
import { withoutOpenReply } from "./store.ts";
import { Thinking } from "./thinking.ts";
import { FORMAT, type Shown } from "./view.ts";

const anchorOf = (item: HistoryItem | undefined): string | undefined =>
  item && "message" in item ? item.message?.anchor : undefined;

/**
 * Tells a session what OpenCode has done. Prompts and turns are read from the saved messages, before each request and
 * at a run's end, so that a live run and a resumed one know the same.
 */
export class Bridge {
  readonly session: Session;
  readonly harness: OpenCodeHarness;
  readonly calls: Calls;
  readonly #program: Program;
  readonly #thinking: Thinking;
  readonly #toolDigests: string[];
  readonly #inTurn = oneAtATime();
  /** A prompt or a turn has come since the last request. */
  #hasNews = false;

  constructor(program: Program, session: Session, harness: OpenCodeHarness) {
    this.#program = program;
    this.session = session;
    this.harness = harness;
    this.calls = new Calls(session);
    this.#thinking = new Thinking(session, harness.lostReasoning);
    this.#toolDigests = [...harness.tools.values()].map(({ name, description, parameters }) =>
      digest(JSON.stringify([name, description, parameters])),
    );
  }

  /** Before a prompt or a command: the user may have reverted, compacted or run a command of their own meanwhile. */
  catchUp(): Promise<void> {
    return this.#inTurn(async () => {
      if (this.harness.isRunning) return;
      const saved = await this.#saved();
      if (this.harness.store.isRevertedIn(saved)) await this.#reopen(saved);
      else await this.#take(withoutOpenReply(this.harness.store.unseenIn(saved)));
    });
  }

  /** `saved` spares a second read, where the request comes as saved messages. */
  beforeRequest(saved?: readonly unknown[]): Promise<void> {
    return this.#inTurn(async () => {
      const { session, harness } = this;
      await this.#take(harness.store.unseenIn(saved ?? (await this.#saved())));
      await this.#runStarted();
      const request = { anchor: anchorOf(session.history().findLast(anchorOf)) ?? "", isNew: this.#hasNews };
      this.#hasNews = false;
      await session.beforeRequest(request);
      this.#thinking.settle(this.#toolDigests);
      // An edit that a resume could not rebuild would break the prefix.
      await Promise.all([harness.store.flush(), this.#noteForForks()]);
    });
  }

  /** Before a request that is no turn of the agent's, such as one for a summary. */
  beforeSummary(): Promise<void> {
    return this.#inTurn(async () => {
      await this.#take(withoutOpenReply(this.harness.store.unseenIn(await this.#saved())));
      await this.session.notice("summarising", undefined);
      this.#thinking.settle(this.#toolDigests);
    });
  }

  /** The request as the model is to see it. Undefined leaves it as it is. */
  render(split: () => Shown[]): Shown[] | undefined {
    const edits = this.session.edits.active;
    const { filtered } = this.calls;
    if (edits.length + filtered.size === 0 && !this.#thinking.changesRequests) return undefined;
    const messages = split().map((one) =>
      filtered.has(one.anchor) ? { ...one, text: filtered.get(one.anchor) } : one,
    );
    try {
      return this.#thinking.applyTo(viewOf(FORMAT, edits)(messages));
    } catch (error) {
      this.session.reportError(error);
      return this.#thinking.applyTo(withholdingView(FORMAT, edits)(messages));
    }
  }

  runEnded(): Promise<void> {
    return this.#inTurn(async () => {
      const { session, harness } = this;
      if (!harness.isRunning) return;
      try {
        await this.#take(withoutOpenReply(harness.store.unseenIn(await this.#saved())));
      } finally {
        harness.isRunning = false;
      }
      await session.notice("runEnded", undefined);
      const followUp = await session.stopped();
      if (followUp === undefined) await session.notice("idle", undefined);
      else harness.sendToAgent("jev:follow-up", followUp);
      await Promise.all([harness.delivered(), harness.store.flush()]);
    });
  }

  async command(name: string, typed: string): Promise<void> {
    const { session, harness } = this;
    await this.catchUp();
    harness.isAnswering = true;
    await session.command(name, typed);
    harness.isAnswering = false;
    await Promise.all([harness.delivered(), harness.store.flush()]);
    if (!this.#program.hidesForks) return;
    // The answer is a message, and may be all that tells this session from the one that it was forked from.
    await this.catchUp();
    await this.#noteForForks();
  }

  close(): Promise<void> {
    return this.#inTurn(async () => {
      await this.session.close();
      await Promise.all([this.harness.delivered(), this.harness.store.flush()]);
    });
  }

  #saved(): Promise<readonly unknown[]> {
    return this.#program.messages(this.harness.sessionId);
  }

  async #take(messages: readonly SavedMessage[]): Promise<void> {
    const { session, harness } = this;
    for (const message of messages) {
      const [item, ...rest] = harness.store.add(
        message.role === "assistant" ? await this.calls.settled(message) : message,
      );
      if (item?.kind === "compaction") await session.notice("compacted", undefined);
      if (item?.kind === "prompt") await this.#prompted(item);
      if (item?.kind !== "reply") continue;
      const end = turnEnd(
        item,
        rest.filter((one) => one.kind === "result"),
      );
      this.#hasNews = end.type === "turn";
      await session.turnEnded(end);
    }
  }

  async #prompted(prompt: Extract<HistoryItem, { kind: "prompt" }>): Promise<void> {
    const { session, harness } = this;
    const opensRun = !harness.isRunning || !session.evidence.isRunning;
    this.#hasNews = true;
    if (opensRun) await harness.readSkillsAndModels().catch((error: unknown) => session.reportError(error));
    await session.prompt({ text: prompt.text, request: prompt.request, opensRun, anchor: anchorOf(prompt) });
  }

  async #runStarted(): Promise<void> {
    if (this.harness.isRunning) return;
    this.harness.isRunning = true;
    await this.session.notice("runStarted", undefined);
  }

  async #reopen(saved: readonly unknown[]): Promise<void> {
    await this.harness.store.open(saved);
    this.session.branchChanged();
  }

  async #noteForForks(): Promise<void> {
    const { place, sessionId, subagent, store } = this.harness;
    if (this.#program.hidesForks && !subagent) await noteLatestMessage(place.home, sessionId, store.history());
  }
}
