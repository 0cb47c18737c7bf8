import type { ToolCall } from "../../evidence/call.ts";
import { SESSION_BANS_ENTRY, savedBans } from "../../features/permissions/ban-lists.ts";
import { FEATURES } from "../../features/registry.ts";
import { logError } from "../../lib/debug/log.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { slashCommands } from "../../runtime/commands.ts";
import type { HarnessTool } from "../../runtime/harness.ts";
import { readSettings } from "../../runtime/settings.ts";
import { NOT_RUNNING, startSession, unenforcedRules } from "../../runtime/start.ts";
import { Bridge } from "./bridge.ts";
import type { LiveResult } from "./calls.ts";
import { originsOf } from "./forks.ts";
import { OpenCodeHarness } from "./harness.ts";
import type { Fields } from "./messages.ts";
import { REFUSAL_PREFIX } from "./outcome.ts";
import type { Program } from "./program.ts";
import type { RequestShape, Shown } from "./view.ts";

export const COMMANDS = slashCommands(FEATURES);

const WITHHELD = "[jev] Left out, since Jev could not load your presets and bans.";

type Started =
  | { readonly bridge: Bridge; readonly harness: OpenCodeHarness; readonly refusal?: undefined }
  /** With `refusal`, there are rules and no session to enforce them. */
  | { readonly bridge?: undefined; readonly harness: OpenCodeHarness; readonly refusal: string | undefined };

/** The sessions of one folder that OpenCode has open. Only a refused call and a tool of ours ever reject. */
export class Plugin {
  readonly #program: Program;
  readonly #shape: RequestShape;
  readonly #sessions = new Map<string, Promise<Started>>();

  constructor(program: Program, shape: RequestShape) {
    this.#program = program;
    this.#shape = shape;
  }

  /** Before the prompt is saved, so that a session which starts now does not take it for an old one. */
  async prompting(sessionId: string): Promise<void> {
    const known = await this.#sessions.get(sessionId);
    // Whatever kept it from starting may have been mended.
    if (known && !known.bridge) this.#sessions.delete(sessionId);
    await this.#with(sessionId, (bridge) => known?.bridge && bridge.catchUp());
  }

  /** Changes `messages` in place. */
  async request(
    sessionId: string,
    messages: Fields[],
    turn: { model?: string; saved?: readonly unknown[] },
  ): Promise<void> {
    await this.#with(sessionId, (bridge) => {
      bridge.harness.modelName = turn.model;
      return bridge.beforeRequest(turn.saved);
    });
    await this.#rewrite(sessionId, messages);
  }

  async summaryRequest(sessionId: string, messages: Fields[]): Promise<void> {
    await this.#with(sessionId, (bridge) => bridge.beforeSummary());
    await this.#rewrite(sessionId, messages);
  }

  /** Rejects, in words for the model, if the call must not run. */
  async beforeCall(sessionId: string, call: ToolCall): Promise<void> {
    const { bridge, harness, refusal } = await this.#started(sessionId);
    const { askUser } = this.#program;
    const reason = bridge
      ? await bridge.calls
          .starting(call, askUser && ((question) => askUser(sessionId, question)))
          .catch((error: unknown) => {
            bridge.session.reportError(error);
            return unenforcedRules(FEATURES, harness, error);
          })
      : refusal;
    if (reason !== undefined) throw new Error(reason.startsWith(REFUSAL_PREFIX) ? reason : REFUSAL_PREFIX + reason);
  }

  afterCall(sessionId: string, call: ToolCall, result: LiveResult): Promise<void> {
    return this.#with(sessionId, (bridge) => bridge.calls.ended(call, result));
  }

  async runTool(sessionId: string, name: string, input: unknown, signal: AbortSignal): Promise<string> {
    const tool = (await this.toolsOf(sessionId)).get(name);
    if (tool === undefined) throw new Error(`${name} is off in this session.`);
    return tool.run(input, { signal, progress() {} });
  }

  async toolsOf(sessionId: string): Promise<ReadonlyMap<string, HarnessTool>> {
    return (await this.#started(sessionId)).harness.tools;
  }

  async runEnded(sessionId: string): Promise<void> {
    if (this.#sessions.has(sessionId)) await this.#with(sessionId, (bridge) => bridge.runEnded());
  }

  /** OpenCode has gone idle in this session. A subagent is started again, under its parent's rules, if it is resumed. */
  async wentIdle(sessionId: string): Promise<void> {
    await this.runEnded(sessionId);
    if ((await this.#sessions.get(sessionId))?.harness.subagent) await this.closeSession(sessionId);
  }

  async command(sessionId: string, name: string, typed: string): Promise<void> {
    const { bridge, harness } = await this.#started(sessionId);
    if (!bridge) harness.ui.tell("warning", [NOT_RUNNING]);
    await this.#with(sessionId, (started) => started.command(name, typed));
  }

  async closeSession(sessionId: string): Promise<void> {
    const started = this.#sessions.get(sessionId);
    this.#sessions.delete(sessionId);
    await (await started)?.bridge?.close().catch((error: unknown) => logError("the session's end", error));
  }

  async close(): Promise<void> {
    for (const sessionId of [...this.#sessions.keys()]) {
      // `opencode run` quits without waiting for the verdict.
      await this.runEnded(sessionId);
      await this.closeSession(sessionId);
    }
  }

  async #rewrite(sessionId: string, messages: Fields[]): Promise<void> {
    const { bridge, refusal } = await this.#started(sessionId);
    const split = (): Shown[] => this.#shape.split(messages);
    try {
      // With no session, nothing says which of the results are banned.
      const withheld = refusal && split().map((one) => (one.role === "result" ? { ...one, text: WITHHELD } : one));
      const view = withheld || bridge?.render(split);
      if (!view) return;
      const joined = this.#shape.join(view);
      messages.length = 0;
      for (const message of joined) messages.push(message);
    } catch (error) {
      bridge?.session.reportError(error);
    }
  }

  async #with(sessionId: string, step: (bridge: Bridge) => unknown): Promise<void> {
    const { bridge } = await this.#started(sessionId);
    try {
      if (bridge) await step(bridge);
    } catch (error) {
      bridge?.session.reportError(error);
    }
  }

  #started(sessionId: string): Promise<Started> {
    const started = this.#sessions.get(sessionId) ?? this.#start(sessionId);
    this.#sessions.set(sessionId, started);
    return started;
  }

  /** Never rejects. */
  async #start(sessionId: string): Promise<Started> {
    const program = this.#program;
    let harness = new OpenCodeHarness(program, sessionId);
    try {
      const [{ parentId, forkedFrom }, saved] = await Promise.all([
        program.originOf(sessionId),
        program.messages(sessionId),
      ]);
      const parent = parentId === undefined ? undefined : await this.#started(parentId);
      if (parent?.refusal) return { harness, refusal: parent.refusal };
      if (parent) harness = new OpenCodeHarness(program, sessionId, parent.harness);
      await Promise.all([harness.store.open(saved), harness.readMcpServers()]);
      if (forkedFrom !== undefined) await harness.store.inherit([forkedFrom]);
      else if (program.hidesForks && !parent)
        await harness.store.inherit(await originsOf(harness.place.home, sessionId, harness.store.history()));
      const bans = parent && savedBans(parent.harness.store.history())?.bans;
      if (bans) harness.store.append(SESSION_BANS_ENTRY, { sessionId, bans });
      const session = await startSession(harness, await readSettings(harness, { maintain: true }), FEATURES);
      return { harness, bridge: new Bridge(program, session, harness) };
    } catch (error) {
      logError("the session's start", error);
      // The session's own bans are in its journal.
      await harness.store.open([]).catch((cause: unknown) => logError("the journal", cause));
      const refusal = await unenforcedRules(FEATURES, harness, error);
      harness.ui.tell("warning", [refusal ?? `Jev could not start, and is off for now: ${errorMessage(error)}`]);
      return { harness, refusal };
    }
  }
}
