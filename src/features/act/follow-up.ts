import type { HostContext } from "../../adapters/pi/api.ts";
import { dataOf, type Entry } from "../../adapters/pi/entries.ts";
import { followUp } from "../../advisors/completion/follow-up.ts";
import { DECISION_ENTRY, followUpSchema } from "../../engine/decisions.ts";
import type { RunEvent } from "../../evidence/events.ts";
import type { Session } from "../../runtime/session.ts";
import { replayBranch } from "../../transcript/replay.ts";
import { record } from "./save-decision.ts";

const FOLLOW_UP_MESSAGE = "jev:follow-up";

/** Read from the branch each time, so a resume or a move in the tree needs no state of ours. */
function sinceLastFollowUp(branch: readonly Entry[]): RunEvent[] | undefined {
  const last = branch.findLastIndex((entry) => dataOf([entry], DECISION_ENTRY, followUpSchema).length > 0);
  return last < 0 ? undefined : replayBranch(branch.slice(last));
}

export function followUpOnEdits(session: Session): void {
  let latest: RunEvent | undefined;
  session.on("jev:observed", (event) => {
    if (event.type === "reply" || event.type === "turn" || event.type === "prompt") latest = event;
  });

  /** The follow-up that the latest reply calls for, given once. */
  function take(context: HostContext): string | undefined {
    const event = latest;
    latest = undefined;
    const { config, run } = session;
    if (event?.type !== "reply" || config.mode !== "act" || !config.decisions.completionFollowUp) return undefined;
    // What the user has typed meanwhile comes first, and may be "stop".
    if (context.signal?.aborted || context.hasPendingMessages?.()) return undefined;
    const situation = run?.engine.situation();
    const content = situation && followUp(situation, event, () => sinceLastFollowUp(session.branch()));
    if (content !== undefined) record(session, { kind: "follow-up", mode: config.mode });
    return content;
  }

  // By `agent_end`, omp has gone on to its next prompt or its exit.
  session.on("session_stop", (_event, context) => {
    const additionalContext = take(context);
    return additionalContext && { continue: true, additionalContext };
  });
  // Not from `turn_end`: senpi 2026.8 hangs when a follow-up that was queued there calls a tool.
  session.on("agent_end", (_event, context) => {
    const content = take(context);
    if (content === undefined) return;
    // A custom message is no request of the user's, live or replayed.
    session.host.sendMessage(
      { customType: FOLLOW_UP_MESSAGE, content, display: true },
      { deliverAs: "followUp", triggerTurn: true },
    );
  });
}
