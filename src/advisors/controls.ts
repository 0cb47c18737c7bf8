import type { Answer, Option } from "../judge/judge.ts";
import { acceptedPick, type Picked } from "../judge/pick.ts";
import type { Prefix, Prices } from "../transcript/cache-price.ts";

/** From least thinking to most. */
export const THINKING_LEVELS = ["off", "minimal", "low", "medium", "high", "xhigh", "max"] as const;
export type ThinkingLevel = (typeof THINKING_LEVELS)[number];

export interface Model {
  /** `provider/model-id`. */
  readonly name: string;
  readonly contextWindow: number;
  readonly prices: Prices;
  readonly levels: readonly ThinkingLevel[];
  /** A change of level leaves the prompt cache as it is. */
  readonly levelKeepsCache?: boolean;
}

/** How the agent is set up as a user's prompt opens a run, which is the only time that this may change. */
export interface SetupAtRunStart {
  readonly model: Model;
  readonly level: ThinkingLevel | undefined;
  /** Those of `models` that this session can use. */
  readonly models: readonly Model[];
  /** What the user has just chosen. */
  readonly chosen: { readonly model: boolean; readonly level: boolean };
  readonly prefix: Prefix;
  /** The size of the coming request, where the harness knows it. */
  readonly requestTokens: number | undefined;
}

/** What an advisor may ask the harness to change. */
export type SetupChange =
  | { readonly kind: "model"; readonly name: string }
  | { readonly kind: "level"; readonly name: ThinkingLevel }
  | { readonly kind: "tool"; readonly name: string };

export interface Controls {
  /** Tools that the harness has, and that the agent cannot call now. */
  readonly dormantTools?: readonly Option[];
  readonly opening?: SetupAtRunStart;
}

/** A pick that is sure enough to change the agent's setup. The local judge's ranking by shared words never is. */
export function judgedPick(answer: Answer | undefined, least: { fit: number; confidence: number }): Picked {
  return answer?.type === "ranking" ? { reason: "the embedded judge changes nothing" } : acceptedPick(answer, least);
}
