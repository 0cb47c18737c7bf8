import { errorMessage } from "../files/read.ts";
import type { Host, HostContext, HostEvents } from "./api.ts";
import { COMMAND_DESCRIPTIONS, registerCommands } from "./commands.ts";
import { createLooks } from "./looks.ts";
import { rivalNotice } from "./rival.ts";
import { clearGreeting, registerLooks, tell } from "./screen.ts";
import { Session } from "./session.ts";

/** The extension's factory. All state lives inside it, since one process may run many sessions. */
export default function jev(host: Host): void {
  let session: Session | undefined;
  let startedId: string | undefined;
  const looks = createLooks(() => session?.config.display);
  registerLooks(host, looks);
  registerCommands(host, () => session);

  /** No handler of ours throws: a host would block the tool call, or show a stack trace. */
  function on<Name extends keyof HostEvents>(
    name: Name,
    handle: (session: Session, event: HostEvents[Name], context: HostContext) => unknown,
  ): void {
    const handler = async (event: HostEvents[Name], context: HostContext): Promise<unknown> => {
      try {
        return session && (await handle(session, event, context));
      } catch (error) {
        session?.reportError(error);
        return undefined;
      }
    };
    // One `before_agent_start` handler without this flag turns off senpi's cache prewarm.
    host.on(name, handler, name === "before_agent_start" ? { previewSafe: true } : undefined);
  }

  async function start(_event: unknown, context: HostContext): Promise<void> {
    session?.close();
    session = undefined;
    try {
      const notice = rivalNotice(host.getCommands(), COMMAND_DESCRIPTIONS);
      if (notice === undefined) session = await Session.start(host, context, looks);
      else tell(context, "warning", notice);
    } catch (error) {
      tell(context, "warning", `Jev could not start, and is off for this session: ${errorMessage(error)}`);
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
  on("session_tree", (current) => current.changeBranch());
  on("session_shutdown", (current) => {
    session = undefined;
    startedId = undefined;
    current.close();
  });

  on("input", ({ run }, event, context) => run?.prompts.typed(event, context.isIdle()));
  on("before_agent_start", ({ run }, event) => (event.preview ? undefined : run?.beforeStart(event)));
  on("agent_start", ({ run }, _event, context) => {
    run?.started();
    clearGreeting(context);
  });
  on("agent_end", ({ run }) => run?.ended());
  on("message_end", ({ run }, { message }) => run?.notice(message));
  on("turn_end", ({ run }, { message, toolResults }) => run?.turnEnded(message, toolResults));

  on("tool_execution_start", ({ run }, event) => run?.turns.started(event));
  on("tool_call", ({ run }, event, { signal }) => run?.gate(event, signal));
  on("tool_result", ({ run }, event) => run?.turns.returned(event));
  on("tool_execution_end", ({ run }, event) => run?.turns.ended(event));

  on("context", async (current, { messages }, { signal }) => {
    // Whatever goes wrong in deciding, the earlier notes are still rendered.
    await current.run?.beforeRequest(messages, signal).catch((error: unknown) => current.reportError(error));
    return current.delivery.onContext(messages);
  });
  on("context_with_system", ({ delivery }, { messages }) => delivery.onContextWithSystem(messages));
}
