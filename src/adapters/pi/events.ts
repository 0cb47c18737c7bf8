import type { Feature } from "../../runtime/feature.ts";

/** Feeds the host's events to the evidence record. It starts before every feature that reads the record. */
export const record: Feature<void> = {
  start(session) {
    session.on("input", (event, context) => session.recorder.prompts.typed(event, context.isIdle()));
    for (const name of ["before_agent_start", "session_stop"] as const) session.on(name, () => session.recorder.ending);
    session.on("agent_end", () => session.recorder.runEnded());
    session.on("before_agent_start", (event) => (event.preview ? undefined : session.recorder.beforeStart(event)));
    session.on("message_end", ({ message }) => session.recorder.notice(message));
    session.on("tool_execution_start", (event) => session.recorder.turns.started(event));
    session.on("tool_result", (event) => session.recorder.callReturned(event));
    session.on("tool_execution_end", (event) => session.recorder.callEnded(event));
    session.on("turn_end", ({ message, toolResults }) => session.recorder.turnEnded(message, toolResults));
    session.on("context", ({ messages }) => session.recorder.beforeRequest(messages));
  },
};
