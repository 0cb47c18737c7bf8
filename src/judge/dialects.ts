import { type ClearedChoice, type ClearedOption, type ClearedQuestion, NONE } from "./gate.ts";
import type { Answer, NoulQuestion, State } from "./judge.ts";
import { faultOfChoice, INVALID, type Reply, readChoice, readNoul, readScore, scoreOf } from "./reply.ts";
import type { RemoteTarget } from "./target.ts";

export type WireQuestion =
  | NoulQuestion
  | { readonly type: "choice"; readonly instructions: string; readonly criteria: Record<string, string> }
  | { readonly type: "score"; readonly instructions: string; readonly criteria: readonly string[] };

export interface WireBody {
  readonly model: string;
  readonly state: State | string;
  readonly questions: Readonly<Record<string, WireQuestion>>;
}

/** One of our questions as the provider takes it, and how to read the provider's answers to it. */
export interface EncodedQuestion {
  readonly wire: readonly (readonly [id: string, question: WireQuestion])[];
  read(answers: Reply["answers"]): Answer;
}

interface Dialect {
  state(state: State): WireBody["state"];
  question(id: string, question: ClearedQuestion): EncodedQuestion;
}

export const DIALECTS: Readonly<Record<RemoteTarget["dialect"], Dialect>> = {
  jev: { state: (state) => state, question: asJevQuestion },
  "span-01": { state: (state) => JSON.stringify(state), question: asNouls },
  // It is known to take choices. Nothing says that it takes scores, or a state that is no string.
  "span-02": {
    state: (state) => JSON.stringify(state),
    question: (id, question) => (question.type === "score" ? asNouls : asJevQuestion)(id, question),
  },
};

function asJevQuestion(id: string, question: ClearedQuestion): EncodedQuestion {
  const { instructions } = question;
  switch (question.type) {
    case "noul":
      return {
        wire: [[id, question]],
        read(answers) {
          const probability = readNoul(answers[id]);
          return probability === undefined ? INVALID : { type: "noul", probability };
        },
      };
    case "score":
      return {
        wire: [[id, { type: "score", instructions, criteria: question.levels }]],
        read: (answers) => readScore(answers[id], question.levels.length),
      };
    case "choice": {
      const entries = question.options.map(({ label, text }): [string, string] => [label, text || label]);
      entries.push([NONE, "None of the other options fits."]);
      const labels = entries.map(([label]) => label);
      return {
        wire: [
          [id, { type: "choice", instructions, criteria: Object.fromEntries(entries) }],
          fitQuestion(id, question),
        ],
        read(answers) {
          const choice = readChoice(answers[id], labels);
          const fit = readNoul(answers[fitId(id)]);
          if (!choice) return faultOfChoice(answers[id], labels);
          if (fit === undefined) return INVALID;
          return choiceOf(question.options, choice.weights, choice.confidence, fit);
        },
      };
    }
  }
}

/** Span-01 takes only yes/no questions, so each option or level becomes one. They need not sum to 1. */
function asNouls(id: string, question: ClearedQuestion): EncodedQuestion {
  if (question.type === "noul") return asJevQuestion(id, question);
  const candidates =
    question.type === "score" ? question.levels : question.options.map(({ label, text }) => `${label}: ${text}`);
  const nouls = candidates.map((candidate, index): [string, NoulQuestion] => [
    `${id}__${index}`,
    {
      type: "noul",
      instructions: `${question.instructions}\nIs this the right answer? ${candidate}`,
      criteria: { true: "This answer is right.", false: "This answer is wrong." },
    },
  ]);
  return {
    wire: question.type === "score" ? nouls : [...nouls, fitQuestion(id, question)],
    read(answers) {
      const weights = nouls.map(([noulId]) => readNoul(answers[noulId]));
      if (!weights.every((weight) => weight !== undefined)) return INVALID;
      if (question.type === "score") return scoreOf(weights);
      const fit = readNoul(answers[fitId(id)]);
      return fit === undefined ? INVALID : choiceOf(question.options, weights, Math.max(...weights), fit);
    },
  };
}

function fitId(id: string): string {
  return `${id}_fits`;
}

function fitQuestion(id: string, { fitInstructions }: ClearedChoice): [string, NoulQuestion] {
  const criteria = { true: "Yes, at least one fits.", false: "No, none fits." };
  return [fitId(id), { type: "noul", instructions: fitInstructions, criteria }];
}

/** `weights` follows the options, and may end with that of `NONE`. A tie for first place is no pick. */
function choiceOf(options: readonly ClearedOption[], weights: number[], confidence: number, fit: number): Answer {
  const top = Math.max(...weights);
  const winner =
    top > 0 && weights.indexOf(top) === weights.lastIndexOf(top) ? options[weights.indexOf(top)] : undefined;
  const ranked = options
    .flatMap(({ name, pickable }, index) => (pickable ? [{ name, probability: weights[index] ?? 0 }] : []))
    .sort((a, b) => b.probability - a.probability);
  return { type: "choice", pick: winner?.pickable ? winner.name : undefined, confidence, fit, ranked };
}
