import * as z from "zod";
import type { Answer, UnknownAnswer } from "./judge.ts";

/** Jev rounds each probability to two decimals, so a sum may be off by half a hundredth for each. */
const ROUNDING = 0.005;
const SUM_SLACK = 0.02;

export const INVALID: UnknownAnswer = { type: "unknown", reason: "the judge's answer was missing or invalid" };
export const NOT_OFFERED: UnknownAnswer = { type: "unknown", reason: "the judge chose an option that was not offered" };

export interface Usage {
  readonly inputTokens: number;
  readonly outputTokens: number;
  /** In US dollars, where the provider states it. */
  readonly cost?: number | undefined;
}

export interface Reply {
  /** Unchecked, so that one bad answer does not spoil the rest. */
  readonly answers: Readonly<Record<string, unknown>>;
  readonly model: string | undefined;
  readonly usage: Usage | undefined;
  /** The questions that the model answered from the start of the state alone. Laya cuts it to fit, and lists them. */
  readonly truncated: readonly string[];
}

const probability = z.number().min(0).max(1);
const amount = z.number().min(0);
const probabilities = z.record(z.string(), probability);
const lenient = <Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> =>
  schema.optional().catch(undefined);

const replySchema = z.object({
  answers: z.record(z.string(), z.unknown()),
  // The name is stored and shown, so it must look like one.
  model: lenient(z.string().regex(/^[\w./:@+-]{1,100}$/)),
  usage: lenient(
    z.object({
      input_tokens: amount,
      output_tokens: amount.default(0),
      cost: lenient(amount),
      truncated_questions: lenient(z.array(z.string())),
    }),
  ),
});
const noulSchema = z.object({ type: z.literal("noul").optional(), noul: probability });
const choiceSchema = z.object({ type: z.literal("choice").optional(), choice: z.string().optional(), probabilities });
const scoreSchema = z.object({
  type: z.literal("score").optional(),
  score: amount.optional(),
  probabilities: probabilities.optional(),
});

export function parseReply(body: unknown): Reply | undefined {
  const { data } = replySchema.safeParse(body);
  if (!data) return undefined;
  const { answers, model, usage } = data;
  return {
    answers,
    model,
    usage: usage && { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens, cost: usage.cost },
    truncated: usage?.truncated_questions ?? [],
  };
}

export function readNoul(answer: unknown): number | undefined {
  return noulSchema.safeParse(answer).data?.noul;
}

/** Each label's probability, in the order given. Servers define confidence in five ways, so it is recomputed. */
export function readChoice(
  answer: unknown,
  labels: readonly string[],
): { weights: number[]; confidence: number } | undefined {
  const { data } = choiceSchema.safeParse(answer);
  const weights = data && distribution(data.probabilities, labels);
  if (!weights) return undefined;
  const top = Math.max(...weights);
  const contradictsItself = data.choice !== undefined && weights[labels.indexOf(data.choice)] !== top;
  const chance = 1 / labels.length;
  return contradictsItself ? undefined : { weights, confidence: Math.max(0, (top - chance) / (1 - chance)) };
}

/** Why `readChoice` refused an answer. */
export function faultOfChoice(answer: unknown, labels: readonly string[]): UnknownAnswer {
  const choice = choiceSchema.pick({ choice: true }).safeParse(answer).data?.choice;
  return choice === undefined || labels.includes(choice) ? INVALID : NOT_OFFERED;
}

export function readScore(answer: unknown, levelCount: number): Answer {
  const { data } = scoreSchema.safeParse(answer);
  if (data?.probabilities) {
    const levels = Array.from({ length: levelCount }, (_, level) => String(level));
    const weights = distribution(data.probabilities, levels);
    return weights ? scoreOf(weights) : INVALID;
  }
  // A bare score gives nothing to compute a confidence from.
  return data?.score !== undefined && data.score <= levelCount - 1
    ? { type: "score", score: data.score, confidence: 0 }
    : INVALID;
}

/** The mean level, and TypeSafe's confidence: the spread round the likeliest level, against an even spread. */
export function scoreOf(weights: readonly number[]): Answer {
  const total = sum(weights);
  if (total === 0) return { type: "unknown", reason: "the judge found no level likely" };
  const likeliest = weights.indexOf(Math.max(...weights));
  const spread = sum(weights.map((weight, level) => weight * Math.abs(level - likeliest))) / total;
  const evenSpread = sum(weights.map((_, level) => Math.abs(level - (weights.length - 1) / 2))) / weights.length;
  const score = sum(weights.map((weight, level) => weight * level)) / total;
  return { type: "score", score, confidence: Math.max(0, 1 - spread / evenSpread) };
}

function distribution(byLabel: Record<string, number>, labels: readonly string[]): number[] | undefined {
  const given = new Map(Object.entries(byLabel));
  const offered = new Set(labels);
  if ([...given.keys()].some((label) => !offered.has(label))) return undefined;
  const weights = labels.map((label) => given.get(label) ?? 0);
  const total = sum(weights);
  const roundedUp = weights.filter((weight) => weight > 0).length;
  const addsUp = total >= 1 - SUM_SLACK - ROUNDING * labels.length && total <= 1 + SUM_SLACK + ROUNDING * roundedUp;
  return total > 0 && addsUp ? weights : undefined;
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
