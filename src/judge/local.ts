import { type Bm25Index, countTerms, indexDocuments, scoreDocuments } from "../lexical/bm25.ts";
import { termsOf } from "../lexical/terms.ts";
import type { Answer, Judge, Option, Question } from "./judge.ts";

const indexes = new WeakMap<readonly Option[], Bm25Index>();

export const localJudge: Judge = {
  async ask(_state, questions) {
    const answers = Object.entries(questions).map(([id, question]) => [id, answer(question)] as const);
    return { kind: "answered", answers: Object.fromEntries(answers) };
  },
};

export function shortlist(query: string, options: readonly Option[], limit: number): Option[] {
  return rank(query, options)
    .slice(0, Math.max(1, limit))
    .map(({ option }) => option);
}

function answer(question: Question): Answer {
  if (question.type !== "choice") return { type: "unknown", reason: "The embedded judge only ranks options." };
  const ranked = rank(question.query, question.options).map(({ option, score }) => ({ name: option.name, score }));
  const lead = (ranked[0]?.score ?? 0) - (ranked[1]?.score ?? 0);
  return { type: "ranking", pick: lead > 4 ? ranked[0]?.name : undefined, ranked };
}

function rank(query: string, options: readonly Option[]): { option: Option; score: number }[] {
  const index =
    indexes.get(options) ?? indexDocuments(options.map((o) => termsOf(`${o.name} ${o.name} ${o.description}`)));
  indexes.set(options, index);
  const scores = scoreDocuments(index, countTerms(termsOf(query.slice(0, 4000))));
  return options
    .map((option, position) => ({ option, score: scores[position] ?? 0 }))
    .sort((a, b) => b.score - a.score);
}
