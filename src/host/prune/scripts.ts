import { Evidence } from "../../evidence/record.ts";
import { NESTED_ENTRY } from "../../session/entries.ts";
import type { Session } from "../session.ts";
import { Turns } from "../turns.ts";

/**
 * Pruning spares a script's result for what its calls did: ran a check, or read a protected file. The run that is being
 * judged saves those facts. While judging is off there is no such run, and this saves them.
 */
export function recordScripts(session: Session): void {
  const { place, config, redact, host } = session;
  let turns: Turns | undefined;
  session.on("tool_execution_start", (event) => {
    if (session.run) return;
    turns ??= new Turns(
      new Evidence({ place, checkPatterns: config.checks, countsBehavior: false }),
      redact,
      (nested) => host.appendEntry(NESTED_ENTRY, nested),
    );
    turns.started(event);
  });
  session.on("tool_result", (event) => (session.run ? undefined : turns?.returned(event)));
  session.on("agent_end", () => {
    turns = undefined;
  });
}
