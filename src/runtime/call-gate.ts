import type { Action } from "../evidence/action.ts";
import type { ToolCall } from "../evidence/call.ts";

export interface PendingCall {
  readonly call: ToolCall;
  readonly action: Action;
  readonly signal: AbortSignal | undefined;
  /** Where the harness asks the user after the gate: what the guards so far want asked. A guard may add to it. */
  readonly questions?: string[];
}

/** Rules go before the judge is paid for, and a file is copied only once nothing can stop its edit. */
const ORDER = [
  "permission preset",
  "ban list",
  "plugin setup",
  "preflight",
  "rule watch",
  "revert snapshot",
  "status watch",
] as const;

export interface Guard {
  readonly name: (typeof ORDER)[number];
  /** What a throw from `objection` means for the call. */
  readonly onError: "allow" | "block";
  /** Why the call must not run, in words for the model. A guard can object; it can never approve. */
  objection(pending: PendingCall): Promise<string | undefined>;
}

/** Runs the guards in `ORDER`, up to the first objection. Never rejects, since hosts block a call on any throw. */
export async function firstObjection(
  guards: readonly Guard[],
  pending: PendingCall,
  report: (error: unknown, guard: Guard["name"]) => void,
): Promise<string | undefined> {
  for (const guard of guards.toSorted((one, other) => ORDER.indexOf(one.name) - ORDER.indexOf(other.name))) {
    try {
      const objection = await guard.objection(pending);
      if (objection !== undefined) return objection;
    } catch (error) {
      // The cause is for the user alone: it may quote a file that the guard protects.
      report(error, guard.name);
      if (guard.onError === "block") return `Jev's ${guard.name} could not check this call, so it did not run.`;
    }
  }
  return undefined;
}
