import type { Answer } from "./judge.ts";

export type Picked = { readonly name: string } | { readonly name?: undefined; readonly reason: string };

/** The option that an answer commits to, or why it commits to none. */
export function acceptedPick(answer: Answer | undefined, least: { fit: number; confidence: number }): Picked {
  if (answer?.type === "ranking") {
    return answer.pick === undefined ? { reason: "no option's words stand out" } : { name: answer.pick };
  }
  if (answer?.type !== "choice") return { reason: answer?.type === "unknown" ? answer.reason : "no answer" };
  if (answer.pick === undefined) return { reason: "the judge chose none" };
  if (answer.fit < least.fit) return { reason: `fit ${answer.fit.toFixed(2)} is under ${least.fit}` };
  if (answer.confidence < least.confidence) {
    return { reason: `confidence ${answer.confidence.toFixed(2)} is under ${least.confidence}` };
  }
  return { name: answer.pick };
}
