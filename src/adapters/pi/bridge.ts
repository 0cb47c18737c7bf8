import { isDeepStrictEqual } from "node:util";
import type { ToolCall } from "../../evidence/call.ts";
import type { Session } from "../../runtime/session.ts";
import { surviveAbort } from "./abort-guard.ts";
import type { HostContext, HostEvents } from "./api.ts";
import { editBranchSummary, editCompaction } from "./compaction.ts";
import { isEarlyCompaction } from "./context-size.ts";
import { ExactStatus } from "./exact-status/exact-status.ts";
import type { PiHarness } from "./harness.ts";
import { noticeEvent } from "./history-reader.ts";
import { anchorOf, type Message, parseMessage, sinceLastReply, userText } from "./messages.ts";
import { Prompts } from "./prompts.ts";
import { Requests } from "./requests.ts";
import { clearGreeting } from "./screen.ts";
import { callIn, Turns } from "./turns.ts";

const FOLLOW_UP_MESSAGE = "jev:follow-up";

type Bridged = Exclude<
  keyof HostEvents,
  "session_start" | "session_switch" | "session_branch" | "session_shutdown" | "turn_start"
>;
export type Handlers = { readonly [Name in Bridged]: (event: HostEvents[Name], context: HostContext) => unknown };

/** Translates the host's events for one session, and the session's answers back. It decides nothing. */
export class Bridge implements Handlers {
  readonly session: Session;
  readonly harness: PiHarness;
  readonly #requests: Requests;
  readonly #prompts: Prompts;
  readonly #turns: Turns;
  readonly #exactStatus: ExactStatus | undefined;
  /** The calls through `xd://` that the guards have passed in this run. */
  readonly #dispatched = new Map<string, ToolCall>();
  /** The prompt that opened the run. Its message is made after the session has been told. */
  #opening: { readonly text: string; anchor?: string } | undefined;
  /** Picks out the message that the coming request ends with. It serves one request, so no note lands in the past. */
  #isNewest: ((message: Message) => boolean) | undefined;
  #isRunning = false;

  constructor(session: Session, harness: PiHarness) {
    const { store, place } = harness;
    this.session = session;
    this.harness = harness;
    this.#requests = new Requests(session, harness);
    this.#prompts = new Prompts(store);
    this.#turns = new Turns(store, place.cwd);
    this.#exactStatus = session.config.decisions.exactStatus ? new ExactStatus(session) : undefined;
    session.on("closing", () => harness.thinking.release());
  }

  input(event: HostEvents["input"], context: HostContext): unknown {
    const isIdle = context.isIdle();
    if (event.source === "extension") this.harness.lateOutputs.injected.add(event.text);
    else if (isIdle && this.session.takesAnswer?.(event.text)) return { action: "handled" };
    return this.#prompts.typed(event, isIdle);
  }

  before_agent_start(event: HostEvents["before_agent_start"], context: HostContext): unknown {
    const { prompt: text, preview, systemPromptOptions } = event;
    if (preview || text === undefined) return undefined;
    // omp announces a prompt typed in mid-run like a new run, and outside its terminal that stands in for `input`.
    if (this.#isRunning && !context.isIdle())
      return context.mode === "tui" ? undefined : this.input({ text, source: "rpc" }, context);
    const prompt = { text, request: this.#prompts.opened(event), opensRun: true, signal: context.signal };
    this.#opening = prompt;
    this.#isNewest = (message) => this.#isOpening(message);
    if (this.session.advisors) this.harness.skillsAndTools.refreshSkills(systemPromptOptions?.skills);
    return this.session.prompt(prompt);
  }

  agent_start(_event: unknown, context: HostContext): unknown {
    this.#isRunning = true;
    clearGreeting(context);
    return this.session.notice("runStarted", undefined);
  }

  message_start({ message }: HostEvents["message_start"]): void {
    if (message.role !== "assistant") return;
    this.harness.store.saveNotes();
    this.harness.thinking.replying(message);
  }

  message_end({ message }: HostEvents["message_end"]): unknown {
    if (message.role === "user" && this.#opening) this.#opening.anchor ??= anchorOf(message);
    const parsed = message.role === "custom" ? parseMessage(message) : undefined;
    const event = parsed?.role === "custom" ? noticeEvent(parsed.customType, parsed.content) : undefined;
    return event && this.session.observe(event);
  }

  tool_execution_start(event: HostEvents["tool_execution_start"]): void {
    this.#turns.started(event);
  }

  async tool_call(event: HostEvents["tool_call"], { signal }: HostContext): Promise<unknown> {
    const id = event.toolCallId;
    // omp announces a call through `xd://` twice, and the user must not be asked again.
    if (isDeepStrictEqual(callIn(event), this.#dispatched.get(id)) && this.#dispatched.delete(id)) return undefined;
    const { call, parentId } = this.#turns.starting(event);
    const reason = await this.session.beforeCall({ call, parentId, signal });
    if (reason === undefined && call.tool !== event.toolName) this.#dispatched.set(id, call);
    return reason === undefined ? undefined : { block: true, reason };
  }

  async tool_result(event: HostEvents["tool_result"]): Promise<unknown> {
    const result = this.#turns.returned(event);
    await this.#exactStatus?.addTo(result).catch((error: unknown) => this.session.reportError(error));
    await this.session.afterCall(result);
    return result.changes;
  }

  tool_execution_end(event: HostEvents["tool_execution_end"]): void {
    this.#exactStatus?.forget(event.toolCallId);
    this.#turns.ended(event);
  }

  turn_end({ message, toolResults }: HostEvents["turn_end"]): Promise<void> | undefined {
    const end = this.#turns.close(message, toolResults);
    const lastId = toolResults.at(-1)?.toolCallId;
    if (end?.type === "turn") this.#isNewest = ({ toolCallId }) => toolCallId === lastId;
    return end && this.session.turnEnded(end);
  }

  async context({ messages }: HostEvents["context"], { signal }: HostContext): Promise<unknown> {
    // Whatever goes wrong in deciding, the earlier edits are still rendered.
    await this.#beforeRequest(messages, signal).catch((error: unknown) => this.session.reportError(error));
    return this.#requests.onContext(messages);
  }

  context_with_system({ messages }: HostEvents["context_with_system"]): unknown {
    return this.#requests.onContextWithSystem(messages);
  }

  /** omp's: by `agent_end`, it has gone on to its next prompt or its exit. */
  async session_stop(_event: unknown, context: HostContext): Promise<unknown> {
    const additionalContext = await this.#followUp(context);
    return additionalContext && { continue: true, additionalContext };
  }

  async agent_end(_event: unknown, context: HostContext): Promise<void> {
    this.#isRunning = false;
    this.#isNewest = undefined;
    this.#dispatched.clear();
    await this.session.notice("runEnded", undefined);
    this.harness.store.saveNotes();
    // Not from `turn_end`: senpi 2026.8 hangs when a follow-up that was queued there calls a tool.
    const followUp = await this.#followUp(context);
    if (followUp !== undefined) this.harness.sendToAgent(FOLLOW_UP_MESSAGE, followUp);
  }

  agent_settled(): unknown {
    return this.session.notice("idle", undefined);
  }

  async session_before_compact(event: HostEvents["session_before_compact"], { model }: HostContext): Promise<unknown> {
    if (isEarlyCompaction(event, this.harness.store.branch(), model?.contextWindow)) return { cancel: true };
    await this.session.notice("summarising", undefined);
    return editCompaction(event, this.session.edits.active);
  }

  session_compact({ accepted }: HostEvents["session_compact"]): unknown {
    if (accepted === false) return undefined;
    this.harness.thinking.compacted();
    return this.session.notice("compacted", undefined);
  }

  async session_before_tree(event: HostEvents["session_before_tree"]): Promise<void> {
    await this.session.notice("summarising", undefined);
    editBranchSummary(event, this.session.edits.active);
  }

  session_tree(): void {
    this.harness.branchChanged();
    this.session.branchChanged();
  }

  model_select({ source }: HostEvents["model_select"]): unknown {
    return source === "restore" ? undefined : this.session.notice("modelChosen", undefined);
  }

  thinking_level_select({ level }: HostEvents["thinking_level_select"]): unknown {
    return this.session.notice("levelChosen", level);
  }

  /** What the user has typed meanwhile comes first, and may be "stop". */
  async #followUp(context: HostContext): Promise<string | undefined> {
    await this.session.recorder.verdictDue;
    const isWaiting = this.session.closed || context.signal?.aborted || context.hasPendingMessages?.();
    return isWaiting ? undefined : this.session.stopped();
  }

  async #beforeRequest(messages: readonly Message[], signal: AbortSignal | undefined): Promise<void> {
    const tail = sinceLastReply(messages);
    const message = messages[messages.length - tail.length - 1];
    const toolResults = tail.filter(({ role }) => role === "toolResult");
    if (message && this.#turns.areLive(toolResults)) await this.turn_end({ message, toolResults });
    for (const each of tail) {
      const request = this.#prompts.delivered(each);
      if (request === undefined) continue;
      this.#isNewest = (other) => other === each;
      await this.session.prompt({ text: userText(each) ?? "", request, opensRun: false, anchor: anchorOf(each) });
    }
    const newest = this.#isNewest && tail.findLast(this.#isNewest);
    if (newest) this.#isNewest = undefined;
    // senpi adds messages of its own that the next request lacks.
    const last =
      newest ?? messages.findLast((one) => /^(?:assistant|toolResult)$/.test(one.role) || this.#isOpening(one));
    const request = { anchor: last ? anchorOf(last) : "", isNew: newest !== undefined, signal };
    await this.harness.store.during(messages, () => this.session.beforeRequest(request));
    if (newest && signal?.aborted) surviveAbort(signal);
  }

  #isOpening(message: Message): boolean {
    return this.#opening !== undefined && (userText(message)?.includes(this.#opening.text) ?? false);
  }
}
