import { recognise } from "../../../evidence/checks/recognise.ts";
import { isRecord } from "../../../lib/files/parse.ts";
import type { Session } from "../../../runtime/session.ts";
import type { SimpleCommand } from "../../../shell/command.ts";
import { EXIT_CODES_KEY } from "../messages.ts";
import { outcomeIn } from "../tool-events.ts";
import { exitCodesIn, type Line, lineToWatch } from "./line.ts";
import { ShellWatcher } from "./shell.ts";

/** Adds the real exit codes of piped checks to their results, where the model does not see them. */
export function reportExactStatus(session: Session): void {
  if (!session.config.decisions.exactStatus) return;
  const watcher = new ShellWatcher();
  const lines = new Map<string, Line>();
  const topLevel = new Set<string>();
  const isCheck = (command: SimpleCommand): boolean => recognise(command, session.config.checks) !== undefined;
  const forget = (id: string): void => {
    lines.delete(id);
    watcher.forget(id);
  };

  session.guards.push({
    name: "status watch",
    onError: "allow",
    objection: async ({ call: { id, tool, input }, action }) => {
      if (session.config.mode !== "act" || tool !== "bash" || typeof input.command !== "string") return undefined;
      const line = lineToWatch(input.command, action.commands, session.place, isCheck);
      if (line === undefined) return undefined;
      lines.set(id, line);
      watcher.watch(id, input.command, line.reportsAtExit);
      return undefined;
    },
  });

  session.on("tool_result", (event) => {
    const { toolCallId: id, details } = event;
    const line = lines.get(id);
    if (line === undefined) return undefined;
    return watcher.reports(id).then((reports) => {
      forget(id);
      const exitCodes = exitCodesIn(line, reports, outcomeIn(event));
      if (exitCodes === undefined) return undefined;
      const found = { [EXIT_CODES_KEY]: exitCodes };
      // A script can print its call's details. Beside them, a field reaches our later listeners and no host keeps it.
      return topLevel.has(id) ? { details: { ...(isRecord(details) && details), ...found } } : found;
    });
  });
  session.on("tool_execution_start", ({ toolCallId, parentToolCallId }) => {
    if (parentToolCallId === undefined) topLevel.add(toolCallId);
  });
  // A refused call has no result.
  session.on("tool_execution_end", ({ toolCallId }) => {
    topLevel.delete(toolCallId);
    forget(toolCallId);
  });
  session.on("session_shutdown", () => watcher.close());
}
