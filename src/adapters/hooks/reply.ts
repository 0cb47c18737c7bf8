import type { StartingCall } from "../../runtime/events.ts";
import type { Program } from "./dialect.ts";
import type { EventName } from "./payload.ts";

/** What a hook answers. Claude Code and Codex read the same shape. */
export interface Reply {
  /** For the user alone. */
  readonly systemMessage?: string;
  /** At a prompt it stops the request, and at a reply it has the agent go on. */
  readonly decision?: "block";
  readonly reason?: string;
  readonly hookSpecificOutput?: {
    readonly hookEventName: EventName;
    readonly additionalContext?: string;
    /** Never "allow", which would skip the harness's own permissions. */
    readonly permissionDecision?: "deny" | "ask";
    readonly permissionDecisionReason?: string;
  };
}

export function noting(hookEventName: EventName, additionalContext: string | undefined): Reply {
  return additionalContext === undefined ? {} : { hookSpecificOutput: { hookEventName, additionalContext } };
}

export function blocking(reason: string | undefined): Reply {
  return reason === undefined ? {} : { decision: "block", reason };
}

export function deciding(permissionDecision: "deny" | "ask", permissionDecisionReason: string): Reply {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } };
}

/** Puts a call through the guards. Where the harness cannot ask the user, they refuse in place of asking. */
export async function gate(
  session: { beforeCall(starting: StartingCall): Promise<string | undefined> },
  starting: StartingCall,
  { canAsk }: Program,
): Promise<Reply> {
  let reply: Reply = {};
  const ask = (question: string): void => {
    reply = deciding("ask", question);
  };
  const objection = await session.beforeCall(canAsk ? { ...starting, ask } : starting);
  return objection === undefined ? reply : deciding("deny", objection);
}
