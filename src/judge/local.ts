import { rankCatalogue } from "../lib/lexical/catalogue.ts";
import type { Answer, Judge, Judgment, Option, Question } from "./judge.ts";

/** Ranks a choice's options by their words, on this machine. It answers nothing else, and gives no probabilities. */
export const localJudge: Judge = {
  async ask(_state, questions): Promise<Judgment> {
    const answers = Object.entries(questions).map(([id, question]) => [id, answer(question)] as const);
    return { kind: "answered", answers: Object.fromEntries(answers) };
  },
};

/** At most `limit` options and at least one: the best matches first, then the rest in their own order. */
export function shortlist(query: string, options: readonly Option[], limit: number): Option[] {
  const { ranked } = rankCatalogue(query, options);
  return ranked.slice(0, Math.max(1, limit)).map(({ entry }) => entry);
}

function answer(question: Question): Answer {
  if (question.type !== "choice") return { type: "unknown", reason: "The embedded judge only ranks options." };
  const { ranked, winner } = rankCatalogue(question.query, question.options);
  return {
    type: "ranking",
    pick: winner?.name,
    ranked: ranked.map(({ entry, score }) => ({ name: entry.name, score })),
  };
}
