import { isDeepStrictEqual } from "node:util";
import manifest from "../../../package.json" with { type: "json" };
import type { ToolCall } from "../../evidence/call.ts";
import { unenforcedRules } from "../../features/permissions/unenforced.ts";
import { FEATURES } from "../../features/registry.ts";
import { logError, logStart } from "../../lib/debug/log.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { registerCommands } from "../../runtime/commands.ts";
import { Session } from "../../runtime/session.ts";
import { withStandIns } from "./abilities.ts";
import type { Handler, Host, HostContext, HostEvents } from "./api.ts";
import { rivalNotice } from "./rival.ts";
import { registerLook, tell } from "./screen.ts";
import { callIn } from "./tool-events.ts";
import { onTurnEnd } from "./turn-ends.ts";

/** The events that go to the features as they come. */
const PASSED_ON = [
  "input",
  "session_stop",
  "agent_settled",
  "session_before_compact",
  "session_before_tree",
  "session_compact",
  "message_start",
  "message_end",
  "tool_execution_start",
  "tool_result",
  "tool_execution_end",
  "model_select",
  "thinking_level_select",
] as const;

type SessionHandler<Name extends keyof HostEvents> = (
  session: Session,
  event: HostEvents[Name],
  context: HostContext,
) => unknown;

/** The extension's factory. All state lives inside it, since one process may run many sessions. */
export default function jev(given: Host): void {
  const host = withStandIns(given);
  let session: Session | undefined;
  let startedId: string | undefined;
  let isRunning = false;
  /** The calls through `xd://` that the guards have passed in this run. */
  const dispatched = new Map<string, ToolCall>();
  /** Why no tool may run, when there are rules and no session to enforce them. */
  let refusal: string | undefined;
  let descriptions: string[] | undefined;
  let loadError: unknown;
  try {
    descriptions = registerCommands(host, FEATURES, () => session);
    for (const feature of FEATURES) {
      for (const [type, lookOf] of Object.entries(feature.looks ?? {})) {
        registerLook(host, type, (data) => lookOf(data, session?.stateOf(feature)));
      }
    }
  } catch (error) {
    // A host drops an extension that throws here, guards and all.
    loadError = error;
  }

  /** No handler of ours throws: a host would block the tool call, or show a stack trace. */
  function safely<Name extends keyof HostEvents>(handle: SessionHandler<Name>): Handler<Name> {
    return async (event, context) => {
      try {
        return session && (await handle(session, event, context));
      } catch (error) {
        session?.reportError(error);
        return undefined;
      }
    };
  }

  function on<Name extends keyof HostEvents>(name: Name, handle: SessionHandler<Name>): void {
    // One `before_agent_start` handler without this flag turns off senpi's cache prewarm.
    host.on(name, safely(handle), name === "before_agent_start" ? { previewSafe: true } : undefined);
  }

  async function stop(): Promise<void> {
    const ending = session;
    session = undefined;
    isRunning = false;
    await ending?.close();
  }

  /** A host that cannot list its commands shows no rival. */
  function rival(): string | undefined {
    try {
      return descriptions && rivalNotice(host.getCommands(), descriptions);
    } catch {
      return undefined;
    }
  }

  async function start(_event: unknown, context: HostContext): Promise<void> {
    logStart("the extension", manifest.version);
    // The last session's faults are not this one's.
    await stop().catch((error: unknown) => logError("the session's end", error));
    refusal = undefined;
    try {
      session = await Session.start(host, context, FEATURES, rival());
      if (loadError !== undefined) session.reportError(loadError);
    } catch (error) {
      logError("the session's start", error);
      refusal = await unenforcedRules(context, error);
      tell(context, "warning", refusal ?? `Jev could not start, and is off for this session: ${errorMessage(error)}`);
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
  on("session_tree", (current) => current.reset());
  on("session_shutdown", () => {
    startedId = undefined;
    return stop();
  });

  for (const name of PASSED_ON) on(name, (current, event, context) => current.emit(name, event, context));
  // Before `agent_end` is subscribed to, since on pi that may end the last turn.
  onTurnEnd(
    host,
    safely<"turn_end">((current, event, context) => current.emit("turn_end", event, context)),
  );

  on("agent_start", (current, event, context) => {
    isRunning = true;
    return current.emit("agent_start", event, context);
  });
  on("agent_end", (current, event, context) => {
    isRunning = false;
    dispatched.clear();
    return current.emit("agent_end", event, context);
  });
  on("before_agent_start", (current, event, context) => {
    if (!isRunning || event.preview || context.isIdle()) return current.emit("before_agent_start", event, context);
    // omp announces a prompt typed in mid-run like a new run, and outside its terminal that stands in for `input`.
    if (context.mode === "tui" || event.prompt === undefined) return undefined;
    return current.emit("input", { text: event.prompt, source: "rpc" }, context);
  });

  host.on("tool_call", () => (refusal === undefined ? undefined : { block: true, reason: `[jev] ${refusal}` }));
  on("tool_call", async (current, event, context) => {
    const call = callIn(event);
    // omp announces a call through `xd://` twice, and the user must not be asked again.
    if (isDeepStrictEqual(call, dispatched.get(call.id)) && dispatched.delete(call.id)) return undefined;
    const reason = await current.objectionTo(call, event.parentToolCallId, context);
    if (reason === undefined && call.tool !== event.toolName) dispatched.set(call.id, call);
    return reason === undefined ? undefined : { block: true, reason };
  });
  on("context", async (current, event, context) => {
    // Features decide first. Whatever goes wrong in that, the earlier edits are still rendered.
    await current.emit("context", event, context);
    return current.delivery.onContext(event.messages);
  });
  on("context_with_system", ({ delivery }, { messages }) => delivery.onContextWithSystem(messages));
}
