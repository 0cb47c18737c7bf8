import type { Judge } from "../../judge/judge.ts";
import { explainError } from "../../lib/debug/log.ts";
import { cutMiddle } from "../../lib/text/cut.ts";
import { CostlyPatternError } from "../../lib/text/pattern.ts";
import type { Finding } from "./findings.ts";
import { explainInstructions, QUESTIONS, REVIEW_INSTRUCTIONS, readAnswers, readModelFindings } from "./questions.ts";

/** Shared by the prompts of one question to a model, and within what a side question may hold. */
const MODEL_CHARS = 15_000;
/** As many as leave room for their findings in one short answer. */
const PROMPTS_PER_BATCH = 10;

export const CANCELLED = "it was cancelled";

export interface Reviewers {
  readonly judge: Judge | undefined;
  readonly redact: (text: string) => string;
  readonly signal: AbortSignal;
  /** Never rejects. */
  askModel(
    instructions: string,
    text: string,
  ): Promise<{ readonly ok: true; readonly text: string } | { readonly ok: false; readonly reason: string }>;
}

type Review =
  | { readonly kind: "reviewed"; readonly findings: readonly Finding[] }
  | { readonly kind: "failed"; readonly reason: string };

/** The judge decides and the model explains. Without the judge's answer, the model does both. Never rejects. */
export async function reviewPrompt(prompt: string, reviewers: Reviewers): Promise<Review> {
  const judged = await askJudge(prompt, reviewers);
  if (judged === undefined) return (await askModel(REVIEW_INSTRUCTIONS, [prompt], reviewers))(0);
  if (judged.kind === "failed" || judged.findings.length === 0) return judged;
  const explained = (await askModel(explainInstructions(judged.findings), [prompt], reviewers))(0);
  const words = explained.kind === "reviewed" ? explained.findings : [];
  const findings = judged.findings.map((found) => ({
    ...words.find(({ pattern }) => pattern === found.pattern),
    ...found,
  }));
  return { kind: "reviewed", findings };
}

/** For a report: in batches, with no explanations, and no further than the first batch that wholly fails. */
export async function reviewPrompts(prompts: readonly string[], reviewers: Reviewers): Promise<Review[]> {
  const reviews: Review[] = [];
  while (reviews.length < prompts.length) {
    const batch = prompts.slice(reviews.length, reviews.length + PROMPTS_PER_BATCH);
    const judged = await Promise.all(batch.map((prompt) => askJudge(prompt, reviewers)));
    const open = batch.filter((_, index) => judged[index] === undefined);
    const byModel = await askModel(REVIEW_INSTRUCTIONS, open, reviewers);
    const done = batch.map((prompt, index) => judged[index] ?? byModel(open.indexOf(prompt)));
    reviews.push(...done);
    const [first] = done;
    if (first && done.every(({ kind }) => kind === "failed")) return prompts.map((_, index) => reviews[index] ?? first);
  }
  return reviews;
}

async function askJudge(prompt: string, { judge, signal }: Reviewers): Promise<Review | undefined> {
  const judgment = await judge?.ask({ request: prompt }, QUESTIONS, signal);
  if (judgment?.kind === "unavailable" && judgment.fault.kind === "cancelled") {
    return { kind: "failed", reason: CANCELLED };
  }
  const findings = judgment?.kind === "answered" ? readAnswers(judgment.answers) : undefined;
  return findings && { kind: "reviewed", findings };
}

/** Resolves to each prompt's review, by its index. */
async function askModel(
  instructions: string,
  prompts: readonly string[],
  reviewers: Reviewers,
): Promise<(index: number) => Review> {
  const failed = (reason: string) => (): Review => ({ kind: "failed", reason });
  if (prompts.length === 0) return failed("there was nothing to review");
  const { redact } = reviewers;
  try {
    const share = Math.floor(MODEL_CHARS / prompts.length);
    const numbered = prompts.map((prompt, index) => `Request ${index + 1}:\n${cutMiddle(redact(prompt), share)}`);
    const answer = await reviewers.askModel(instructions, numbered.join("\n\n"));
    if (!answer.ok) return failed(answer.reason);
    const found = readModelFindings(answer.text, prompts.length, redact);
    if (found === undefined) return failed("the model did not answer with the JSON asked for");
    return (index) => ({ kind: "reviewed", findings: found[index] ?? [] });
  } catch (error) {
    if (error instanceof CostlyPatternError) return failed("its text could not be redacted");
    return failed(`it met an internal error: ${explainError("a review", error, redact)}`);
  }
}
