import type { Action } from "../evidence/action.ts";
import type { ToolCall } from "../evidence/call.ts";

export interface PendingCall {
  readonly call: ToolCall;
  readonly action: Action;
  readonly signal: AbortSignal | undefined;
}

export interface Guard {
  readonly name: string;
  /** What a throw from `objection` means for the call. */
  readonly onError: "allow" | "block";
  /** Why the call must not run, in words for the model. A guard can object; it can never approve. */
  objection(pending: PendingCall): Promise<string | undefined>;
}

/** Runs the guards in order, up to the first objection. Never rejects, since hosts block a call on any throw. */
export async function firstObjection(guards: readonly Guard[], pending: PendingCall): Promise<string | undefined> {
  for (const guard of guards) {
    try {
      const objection = await guard.objection(pending);
      if (objection !== undefined) return objection;
    } catch {
      if (guard.onError === "block") return `Jev's ${guard.name} could not check this call, so it did not run.`;
    }
  }
  return undefined;
}
