import type { Host, HostEvents } from "../adapters/pi/api.ts";
import { AFTER_REPLY, type Entry, INJECTED_ENTRY, OBSERVATION_ENTRY, STOPPED_ENTRY } from "../adapters/pi/entries.ts";
import { parseMessage, parseResult } from "../adapters/pi/messages.ts";
import { toolsUsedByTask } from "../adapters/pi/omo-tasks.ts";
import { Prompts } from "../adapters/pi/prompts.ts";
import { Turns } from "../adapters/pi/turns.ts";
import { type Config, isJudging } from "../config/schema.ts";
import type { Action } from "../evidence/action.ts";
import type { ToolCall } from "../evidence/call.ts";
import type { RunEvent } from "../evidence/events.ts";
import type { Observation } from "../evidence/observations.ts";
import { isProjectCode } from "../evidence/project-code.ts";
import { Evidence } from "../evidence/record.ts";
import { redactObservation } from "../evidence/redaction.ts";
import type { Request } from "../evidence/request.ts";
import { type AgentPlace, toolKind } from "../evidence/vocabulary.ts";
import { TreeWatcher } from "../evidence/work/tree-watcher.ts";
import type { WorkTree } from "../lib/git/work-tree.ts";
import { isInside } from "../lib/paths/resolve.ts";
import { digest } from "../lib/text/digest.ts";
import { noticeEvent, replayBranch, STOPPED } from "../transcript/replay.ts";
import type { Message } from "../transcript/view.ts";

/** What a recorder needs of its session. */
interface RecorderSetup {
  readonly host: Host;
  readonly config: Config;
  readonly place: AgentPlace;
  readonly redact: (text: string) => string;
  /** Present while Jev is judging. It takes each event to the record itself, through the engine. */
  readonly run: Follower | undefined;
  branch(): readonly Entry[];
  reportError(error: unknown): void;
}

export interface Follower {
  opening(request: Request, event: HostEvents["before_agent_start"]): void;
  /** `isAnchor` picks out the message that the coming request ends with. */
  observe(event: RunEvent, isAnchor?: (message: Message) => boolean): void;
}

async function openWorkTree({ cwd }: AgentPlace): Promise<WorkTree | undefined> {
  const { WorkTree } = await import("../lib/git/work-tree.ts");
  const isWatched = (path: string): boolean => isProjectCode(isInside(cwd, path) ? cwd : (tree?.root ?? cwd), path);
  const tree: WorkTree | undefined = await WorkTree.open(cwd, { isWatched });
  return tree;
}

/** Keeps the evidence of one branch in every mode: host events in, and what a replay will need saved. */
export class Recorder {
  readonly evidence: Evidence;
  readonly prompts: Prompts;
  readonly turns: Turns;
  readonly #setup: RecorderSetup;
  /** The results of subagents whose logs have not told us anything yet, by call. */
  readonly #subagents = new Map<string, Parameters<typeof toolsUsedByTask>[1]>();
  #watcher: TreeWatcher | undefined;
  /** Places an observation in a replay. */
  #after: string | undefined;
  #ending: Promise<void> | undefined;
  #closed = false;

  constructor(setup: RecorderSetup, branch = setup.branch()) {
    const { host, config, place, redact } = setup;
    this.#setup = setup;
    this.evidence = Evidence.for(config, place);
    const events = replayBranch(branch);
    this.evidence.restore(events);
    this.#after = events.length > 0 ? AFTER_REPLY : undefined;
    this.prompts = new Prompts((text) => host.appendEntry(INJECTED_ENTRY, { digest: digest(text) }));
    this.turns = new Turns(this.evidence, { host, redact, record: (observation) => this.record(observation) });
  }

  /** Present while a reply's verdict is being reached. omp goes on without waiting for that. */
  get ending(): Promise<void> | undefined {
    return this.#ending;
  }

  beforeStart(event: HostEvents["before_agent_start"]): void {
    const request = this.prompts.opened(event);
    if (request === undefined) return;
    // No run is open, whatever a killed session's last entry suggests.
    if (this.evidence.isRunning) this.#setup.host.appendEntry(STOPPED_ENTRY, {});
    this.evidence.apply(STOPPED);
    this.#subagents.clear();
    this.#after = undefined;
    if (this.#setup.run) this.#setup.run.opening(request, event);
    else this.evidence.apply({ type: "prompt", request });
    this.#watch()?.requestBegan();
  }

  notice(message: Message): void {
    const parsed = message.role === "custom" ? parseMessage(message) : undefined;
    const event = parsed?.role === "custom" ? noticeEvent(parsed.customType, parsed.content) : undefined;
    if (event !== undefined) this.#observe(event);
  }

  /** Call it once no guard has objected. */
  async callStarting(call: ToolCall, action: Action, parentId: string | undefined): Promise<void> {
    await this.#watch()?.beforeCall(call.id, action, parentId !== undefined || this.turns.isNested(call.id));
    this.turns.starting(call, parentId);
  }

  callReturned(event: HostEvents["tool_result"]): void {
    this.#watcher?.callEnded(event.toolCallId);
    this.turns.returned(event);
    if (toolKind(this.evidence.place.vocabulary, event.toolName) !== "delegate") return;
    this.#subagents.set(event.toolCallId, { content: parseResult(event).content, details: event.details });
  }

  callEnded(event: HostEvents["tool_execution_end"]): void {
    this.#watcher?.callEnded(event.toolCallId);
    this.turns.ended(event);
  }

  turnEnded(assistant: Message, results: readonly Message[]): Promise<void> | undefined {
    const event = this.turns.close(assistant, results);
    if (event?.type === "turn") {
      const lastId = results.at(-1)?.toolCallId;
      this.#after = lastId;
      this.#observe(event, (message) => message.toolCallId === lastId);
      this.#watcher?.turnEnded(this.evidence.latest);
    } else if (event !== undefined) {
      this.#ending = this.#replied(event).finally(() => (this.#ending = undefined));
    }
    return this.#ending;
  }

  /** After Esc, senpi gives no reply. The run's last edits are looked at now, or they would pass for the user's. */
  async runEnded(): Promise<void> {
    await this.#ending;
    if (this.evidence.isRunning) await this.#watcher?.catchUp();
  }

  /** Takes in what these messages, which are about to become a request, show to have happened. */
  async beforeRequest(messages: readonly Message[]): Promise<void> {
    const lastAssistant = messages.findLastIndex(({ role }) => role === "assistant");
    const assistant = messages[lastAssistant];
    const tail = messages.slice(lastAssistant + 1);
    const results = tail.filter(({ role }) => role === "toolResult");
    if (assistant && this.turns.areLive(results)) await this.turnEnded(assistant, results);
    for (const message of tail) {
      const request = this.prompts.delivered(message);
      if (request !== undefined) this.#observe({ type: "prompt", request }, (other) => other === message);
    }
    if (this.#subagents.size > 0) await this.#readSubagentLogs();
    await this.#watcher?.beforeRequest();
  }

  /** Looks at the work tree now, for a command that the user has typed. */
  async refresh(): Promise<void> {
    await this.#watch()?.catchUp(true);
  }

  /** Saves what the host's own messages do not show, and adds it to the record. */
  record(observation: Observation): void {
    if (this.#closed) return;
    const { host, redact } = this.#setup;
    // The record takes what was saved, so that a replay knows exactly as much.
    const saved = redactObservation(observation, redact);
    this.#observe(saved);
    host.appendEntry(OBSERVATION_ENTRY, { after: this.#after, observation: saved });
  }

  close(): void {
    this.#closed = true;
    this.#watcher?.close();
  }

  /** The work tree is observed only for a verdict. */
  #watch(): TreeWatcher | undefined {
    const { config, place } = this.#setup;
    if (this.#closed || !isJudging(config) || !config.decisions.completion) return undefined;
    this.#watcher ??= new TreeWatcher(
      openWorkTree(place).catch((error: unknown) => void this.#setup.reportError(error)),
      this.evidence,
      (observation) => this.record(observation),
    );
    return this.#watcher;
  }

  async #replied(reply: RunEvent): Promise<void> {
    // A run of one reply follows another reply, and a replay would take this one for that.
    if (this.#after === AFTER_REPLY) this.#after = undefined;
    try {
      await this.#watcher?.catchUp();
      await this.#readSubagentLogs();
    } catch (error) {
      this.#setup.reportError(error);
    }
    this.#after = AFTER_REPLY;
    if (!this.#closed) this.#observe(reply);
  }

  async #readSubagentLogs(): Promise<void> {
    for (const [callId, result] of this.#subagents) {
      const tools = await toolsUsedByTask(this.#setup.place.cwd, result);
      if (tools !== undefined && this.#subagents.delete(callId)) this.record({ type: "subagent", callId, tools });
    }
  }

  #observe(event: RunEvent, isAnchor?: (message: Message) => boolean): void {
    if (this.#setup.run) this.#setup.run.observe(event, isAnchor);
    else this.evidence.apply(event);
  }
}
