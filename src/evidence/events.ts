import type { Outcome, ToolCall } from "./call.ts";
import type { Observation } from "./observations.ts";
import type { Request } from "./request.ts";
import type { StepFacts } from "./step.ts";

/** A call as the session holds it. */
export interface FinishedCall {
  readonly call: ToolCall;
  readonly outcome: Outcome;
  /** The calls that it made itself, where those are known. */
  readonly inner?: readonly StepFacts[];
}

/** An agent's message with its calls' results, or the reply that ends a run. */
export type TurnEnd =
  | { readonly type: "turn"; readonly calls: readonly FinishedCall[] }
  | { readonly type: "reply"; readonly text: string; readonly interrupted: boolean };

/** What happens in a run, in no harness's terms. A live session and a saved one yield the same events. */
export type RunEvent =
  | { readonly type: "prompt"; readonly request: Request }
  | TurnEnd
  | { readonly type: "job-ended"; readonly outcome: Outcome }
  | { readonly type: "host-loop-warning" }
  | Observation;
