import { isJudging } from "../config/schema.ts";
import type { RunEvent, TurnEnd } from "../evidence/events.ts";
import type { Observation } from "../evidence/observations.ts";
import { isProjectCode } from "../evidence/project-code.ts";
import { Evidence } from "../evidence/record.ts";
import { redactObservation } from "../evidence/redaction.ts";
import { TreeWatcher } from "../evidence/work/tree-watcher.ts";
import type { WorkTree } from "../lib/git/work-tree.ts";
import type { Place } from "../lib/paths/place.ts";
import { isInside } from "../lib/paths/resolve.ts";
import { AFTER_REPLY, OBSERVATION_ENTRY, STOPPED_ENTRY } from "../transcript/entries.ts";
import { eventsIn, STOPPED } from "../transcript/replay.ts";
import type { AdvisorRunner } from "./advisor-runner.ts";
import type { CallResult, Prompt, StartingCall, SubagentLog } from "./events.ts";
import { NestedCalls } from "./nested-calls.ts";
import type { SessionServices } from "./services.ts";

interface Setup extends SessionServices {
  readonly advisors: AdvisorRunner | undefined;
}

async function openWorkTree({ cwd }: Place): Promise<WorkTree | undefined> {
  const { WorkTree } = await import("../lib/git/work-tree.ts");
  const isWatched = (path: string): boolean => isProjectCode(isInside(cwd, path) ? cwd : (tree?.root ?? cwd), path);
  const tree: WorkTree | undefined = await WorkTree.open(cwd, { isWatched });
  return tree;
}

/** Keeps the evidence of one branch in every mode, and saves what a replay will need to rebuild it. */
export class Recorder {
  readonly evidence: Evidence;
  readonly #session: Setup;
  readonly #nested: NestedCalls;
  /** The subagents whose logs have not told us anything yet, by call. */
  readonly #subagents = new Map<string, SubagentLog>();
  #watcher: TreeWatcher | undefined;
  /** Places an observation in a replay. */
  #after: string | undefined;
  #verdictDue: Promise<void> | undefined;
  /** The branch's last prompt had no reply when it was read. */
  #isUnanswered: boolean;
  #closed = false;

  constructor(session: Setup, history = session.history()) {
    const { config, place, redact } = session;
    const events = eventsIn(history);
    this.#session = session;
    this.evidence = Evidence.for(config, place);
    this.evidence.restore(events);
    this.#after = events.length > 0 ? AFTER_REPLY : undefined;
    this.#isUnanswered = events.findLast(({ type }) => type === "prompt" || type === "reply")?.type === "prompt";
    this.#nested = new NestedCalls({
      evidence: this.evidence,
      redact,
      save: (type, data) => session.save(type, data),
      record: (observation) => this.record(observation),
    });
  }

  /** Present while a reply's verdict is being reached. A harness may go on without waiting for that. */
  get verdictDue(): Promise<void> | undefined {
    return this.#verdictDue;
  }

  async prompted({ text, request, opensRun }: Prompt): Promise<void> {
    if (this.#verdictDue) await this.#verdictDue;
    if (opensRun) {
      // No run is open, whatever a killed session's last entry suggests.
      if (this.evidence.isRunning || this.#isUnanswered) this.#session.save(STOPPED_ENTRY, {});
      this.#isUnanswered = false;
      this.evidence.apply(STOPPED);
    }
    if (request === undefined) return;
    if (opensRun) {
      this.#subagents.clear();
      this.#after = undefined;
      this.#session.advisors?.opening(text, request);
    }
    this.observe({ type: "prompt", request });
    if (opensRun) this.#watch()?.requestBegan();
  }

  /** Call it once no guard has objected. */
  async callStarting(starting: StartingCall): Promise<void> {
    const { call, parentId } = starting;
    await this.#watch()?.beforeCall(call.id, this.evidence.actionOf(call), parentId !== undefined);
    this.#nested.starting(starting);
  }

  callEnded(result: CallResult): void {
    const { call } = result;
    this.#watcher?.callEnded(call.id);
    this.#nested.ended(result);
    if (this.evidence.actionOf(call).kind === "delegate") this.#subagents.set(call.id, result);
  }

  turnEnded(end: TurnEnd): Promise<void> | undefined {
    if (end.type === "reply") {
      this.#verdictDue = this.#replied(end).finally(() => (this.#verdictDue = undefined));
      return this.#verdictDue;
    }
    // A call that was refused after our guards has had no end of its own.
    for (const { call } of end.calls) this.#watcher?.callEnded(call.id);
    const calls = end.calls.map((each) => ({ ...each, inner: each.inner ?? this.#nested.take(each.call.id) }));
    this.#after = calls.at(-1)?.call.id;
    this.observe({ type: "turn", calls });
    this.#watcher?.turnEnded(this.evidence.latest);
    return undefined;
  }

  /** A run that the user stops may have no reply. Its last edits are looked at now, or they would pass for the user's. */
  async runEnded(): Promise<void> {
    await this.#verdictDue;
    if (this.evidence.isRunning) await this.#watcher?.catchUp();
  }

  async beforeRequest(): Promise<void> {
    if (this.#subagents.size > 0) await this.#readSubagentLogs();
    await this.#watcher?.beforeRequest();
    // A session that we did not watch holds no comparison of its own.
    if (this.#session.harness.isReplay) for (const each of await this.evidence.compare()) this.observe(each);
  }

  /** Looks at the work tree now, for a command that the user has typed. */
  async refresh(): Promise<void> {
    await this.#watch()?.catchUp(true);
  }

  /** Saves what the harness's own messages do not show, and adds it to the record. */
  record(observation: Observation): void {
    if (this.#closed) return;
    // The record takes what was saved, so that a replay knows exactly as much.
    const saved = redactObservation(observation, this.#session.redact);
    this.observe(saved);
    this.#session.save(OBSERVATION_ENTRY, { after: this.#after, observation: saved });
  }

  /** While judging, an event reaches the record through the engine. */
  observe(event: RunEvent): void {
    if (event.type === "job-ended") this.#nested.jobReported(event.outcome);
    if (this.#session.advisors) this.#session.advisors.observe(event);
    else this.evidence.apply(event);
  }

  close(): void {
    this.#closed = true;
    this.#watcher?.close();
  }

  /** The work tree is observed only for a verdict. */
  #watch(): TreeWatcher | undefined {
    const { config, place, harness } = this.#session;
    if (this.#closed || harness.isReplay || !isJudging(config) || !config.decisions.completion) return undefined;
    this.#watcher ??= new TreeWatcher(
      openWorkTree(place).catch((error: unknown) => void this.#session.reportError(error)),
      this.evidence,
      (observation) => this.record(observation),
    );
    return this.#watcher;
  }

  async #replied(reply: TurnEnd): Promise<void> {
    // A run of one reply follows another reply, and a replay would take this one for that.
    if (this.#after === AFTER_REPLY) this.#after = undefined;
    try {
      await this.#watcher?.catchUp();
      await this.#readSubagentLogs();
    } catch (error) {
      this.#session.reportError(error);
    }
    this.#after = AFTER_REPLY;
    if (!this.#closed) this.observe(reply);
  }

  async #readSubagentLogs(): Promise<void> {
    for (const [callId, log] of this.#subagents) {
      const tools = await log.subagentTools?.();
      if (tools !== undefined && this.#subagents.delete(callId)) this.record({ type: "subagent", callId, tools });
    }
  }
}
