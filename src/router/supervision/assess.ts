import * as z from "zod";
import type { NoulQuestion, State } from "../../judge/judge.ts";
import { NO_SPEND, type Spend } from "../../judge/spend.ts";
import { type Fallback, fallbackFor } from "../choose.ts";
import type { ProviderJudge } from "../providers.ts";
import { type Assessment, DIMENSIONS, type Dimension } from "./policy.ts";

/** What version 1 reports for a judgment that `demo` was not given. */
const UNDECIDED = 0.5;
const probability = z.number().min(0).max(1).or(z.boolean().transform(Number)).catch(UNDECIDED);
const givenJudgments = z.record(z.string(), z.unknown()).catch({});

const ask = (instructions: string, yes: string, no: string): NoulQuestion => ({
  type: "noul",
  instructions,
  criteria: { true: yes, false: no },
});

const QUESTIONS: Readonly<Record<Dimension, NoulQuestion>> = {
  requirements_addressed: ask(
    "Does the observed work address every requirement of the job?",
    "Each requirement has matching work.",
    "At least one requirement has none.",
  ),
  verification_needed: ask(
    "Does the work make a change or a claim that the evidence has not checked?",
    "Something is still unchecked.",
    "The evidence covers the work, or there is nothing to check yet.",
  ),
  meaningful_progress: ask(
    "Did the latest work bring the job closer to done?",
    "It changed or found something that the job needs.",
    "It added nothing.",
  ),
  worker_stuck: ask(
    "Is the worker repeating an approach that keeps giving the same result?",
    "The same attempt or failure recurs, with nothing new.",
    "The attempts or their results differ, or it is waiting for a running task.",
  ),
  work_off_track: ask(
    "Is the worker doing something other than the job?",
    "The work is unrelated to the job, or goes against it.",
    "The work serves the job.",
  ),
  completion: ask("Is the job complete?", "No work remains.", "Some work remains."),
};

export interface Assessed {
  readonly assessment: Assessment | null;
  readonly spend: Spend;
  readonly fallback?: Fallback;
}

/** Asks all the judgments in one call. `demo` can judge none of them, so it repeats those that the harness gave. */
export async function assess(
  judge: ProviderJudge,
  state: State,
  given: unknown,
  signal: AbortSignal,
): Promise<Assessed> {
  if (judge.provider === "local") {
    const judgments = givenJudgments.parse(given);
    const assessment = Object.fromEntries(DIMENSIONS.map((name) => [name, probability.parse(judgments[name])]));
    return { assessment, spend: NO_SPEND };
  }
  const { judgment, spend } = await judge.ask(state, QUESTIONS, signal);
  if (judgment.kind === "unavailable") return { assessment: null, spend, fallback: fallbackFor(judgment.fault) };
  const assessment: Partial<Record<Dimension, number>> = {};
  for (const name of DIMENSIONS) {
    const answer = judgment.answers[name];
    // Without, say, `work_off_track`, the other answers could add up to a wrong `finish`.
    if (answer?.type !== "noul") {
      const reason = `The judge gave no usable answer for ${name}.`;
      return { assessment: null, spend, fallback: { type: "malformed_response", reason } };
    }
    assessment[name] = answer.probability;
  }
  return { assessment, spend };
}
