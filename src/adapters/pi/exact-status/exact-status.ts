import { recognise } from "../../../evidence/checks/recognise.ts";
import { isRecord } from "../../../lib/files/parse.ts";
import type { Session } from "../../../runtime/session.ts";
import type { SimpleCommand } from "../../../shell/command.ts";
import { EXIT_CODES_KEY } from "../messages.ts";
import type { ToolResult } from "../result.ts";
import { exitCodesIn, type Line, lineToWatch } from "./line.ts";
import { ShellWatcher } from "./shell.ts";

/** Adds the real exit codes of piped checks to their results, where the model does not see them. */
export class ExactStatus {
  readonly #watcher = new ShellWatcher();
  readonly #lines = new Map<string, Line>();

  constructor(session: Session) {
    const isCheck = (command: SimpleCommand): boolean => recognise(command, session.config.checks) !== undefined;
    session.guards.push({
      name: "status watch",
      onError: "allow",
      objection: async ({ call: { id, tool, input }, action }) => {
        if (session.config.mode !== "act" || tool !== "bash" || typeof input.command !== "string") return undefined;
        const line = lineToWatch(input.command, action.commands, session.place, isCheck);
        if (line === undefined) return undefined;
        this.#lines.set(id, line);
        this.#watcher.watch(id, input.command, line.reportsAtExit);
        return undefined;
      },
    });
    session.on("closing", () => this.#watcher.close());
  }

  async addTo(result: ToolResult): Promise<void> {
    const { call, details, parentId } = result;
    const line = this.#lines.get(call.id);
    if (line === undefined) return;
    const reports = await this.#watcher.reports(call.id);
    this.forget(call.id);
    const exitCodes = exitCodesIn(line, reports, result.outcome);
    if (exitCodes === undefined) return;
    const found = { [EXIT_CODES_KEY]: exitCodes };
    // A script can print its call's details. Beside them, a field reaches the record and no host keeps it.
    result.change(parentId === undefined ? { details: { ...(isRecord(details) && details), ...found } } : found);
  }

  /** A refused call has no result. */
  forget(callId: string): void {
    this.#lines.delete(callId);
    this.#watcher.forget(callId);
  }
}
