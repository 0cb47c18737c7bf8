import manifest from "../../../package.json" with { type: "json" };
import { FEATURES } from "../../features/registry.ts";
import { logError, logStart } from "../../lib/debug/log.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { slashCommands } from "../../runtime/commands.ts";
import { readSettings, withoutJudging } from "../../runtime/settings.ts";
import { NOT_RUNNING, startSession, unenforcedRules } from "../../runtime/start.ts";
import { withStandIns } from "./abilities.ts";
import type { Handler, Host, HostContext } from "./api.ts";
import { Bridge, type Handlers } from "./bridge.ts";
import { PiHarness } from "./harness.ts";
import { registerBesideRival, rivalNotice } from "./rival.ts";
import { clearGreeting, registerLook, tell } from "./screen.ts";
import { onTurnEnd } from "./turn-ends.ts";

const COMMANDS = slashCommands(FEATURES);

const EVENTS = [
  "input",
  "before_agent_start",
  "agent_start",
  "message_start",
  "message_end",
  "tool_execution_start",
  "tool_call",
  "tool_result",
  "tool_execution_end",
  "context",
  "context_with_system",
  "session_stop",
  "agent_settled",
  "session_before_compact",
  "session_compact",
  "session_before_tree",
  "session_tree",
  "model_select",
  "thinking_level_select",
] as const;

/** The extension's factory. All state lives inside it, since one process may run many sessions. */
export default function jev(given: Host): void {
  const host = withStandIns(given);
  let bridge: Bridge | undefined;
  let startedId: string | undefined;
  /** Why no tool may run, when there are rules and no session to enforce them. */
  let refusal: string | undefined;
  let loadError: unknown;
  try {
    registerCommandsAndLooks(host, () => bridge);
  } catch (error) {
    // A host drops an extension that throws here, guards and all.
    loadError = error;
  }

  /** No handler of ours throws: a host would block the tool call, or show a stack trace. */
  function handlerOf<Name extends keyof Handlers>(name: Name): Handler<Name> {
    return async (event, context) => {
      const current = bridge;
      if (current === undefined) return undefined;
      current.harness.context = context;
      const handlers: Handlers = current;
      try {
        return await handlers[name](event, context);
      } catch (error) {
        current.session.reportError(error);
        return undefined;
      }
    };
  }

  async function stop(): Promise<void> {
    const ending = bridge;
    bridge = undefined;
    await ending?.session.close().catch((error: unknown) => logError("the session's end", error));
  }

  async function start(_event: unknown, context: HostContext): Promise<void> {
    logStart("the extension", manifest.version);
    await stop();
    refusal = undefined;
    const harness = new PiHarness(host, context);
    try {
      const rival = loadError === undefined ? rivalNotice(host, COMMANDS) : undefined;
      // The earlier plugin reads the same file, which must then stay as it is.
      const loaded = await readSettings(harness, { maintain: rival === undefined });
      const session = await startSession(harness, rival ? withoutJudging(loaded, rival) : loaded, FEATURES);
      bridge = new Bridge(session, harness);
      if (loadError !== undefined) session.reportError(loadError);
    } catch (error) {
      logError("the session's start", error);
      refusal = await unenforcedRules(FEATURES, harness, error);
      tell(context, "warning", [refusal ?? `Jev could not start, and is off for this session: ${errorMessage(error)}`]);
    }
  }

  host.on("session_start", async (event, context) => {
    // In RPC mode senpi starts a new session twice.
    const id = context.sessionManager.getSessionId();
    if (id === startedId) return;
    startedId = id;
    await start(event, context);
  });
  host.on("session_switch", start);
  host.on("session_branch", start);
  host.on("session_shutdown", () => {
    startedId = undefined;
    return stop();
  });
  host.on("tool_call", () => (refusal === undefined ? undefined : { block: true, reason: `[jev] ${refusal}` }));
  // One `before_agent_start` handler without this flag turns off senpi's cache prewarm.
  for (const name of EVENTS)
    host.on(name, handlerOf(name), name === "before_agent_start" ? { previewSafe: true } : undefined);
  onTurnEnd(host, handlerOf("turn_end"));
  // Last, since on pi an earlier handler of this event may end the last turn.
  host.on("agent_end", handlerOf("agent_end"));
}

function registerCommandsAndLooks(host: Host, current: () => Bridge | undefined): void {
  for (const { name, about } of COMMANDS) {
    registerBesideRival(host, name, {
      description: about,
      getArgumentCompletions(typed) {
        const completions = current()?.session.features.completions(name, typed) ?? [];
        return completions.length > 0 ? completions : null;
      },
      async handler(typed, context) {
        const bridge = current();
        if (bridge === undefined) return tell(context, "warning", [NOT_RUNNING]);
        bridge.harness.context = context;
        bridge.harness.commandContext = context;
        // A command may change what the notice says.
        clearGreeting(context);
        return bridge.session.command(name, typed);
      },
    });
  }
  for (const feature of FEATURES) {
    for (const [type, lookOf] of Object.entries(feature.looks ?? {})) {
      registerLook(host, type, (data) => {
        const features = current()?.session.features;
        return features ? features.lookOf(type, data) : lookOf(data, undefined);
      });
    }
  }
}
