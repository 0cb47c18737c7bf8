import { saturate } from "../../lib/lexical/bm25.ts";
import { chunkAt, chunkCount, eachPosting, type Postings } from "./postings.ts";
import type { Concept } from "./query.ts";

/** Where a word is part of a defined name, the code is about it. One plain mention scores 1. */
export const DEFINED_BONUS = 0.5;

/** The score of each chunk that matches. A file that matches only by its path offers its first chunk. */
export function scoreChunks(
  postings: Postings,
  concepts: readonly Concept[],
  rarities: readonly number[],
  meanTerms: number,
): Map<number, number> {
  const scores = new Map<number, number>();
  concepts.forEach(({ kind, held }, position) => {
    const best = new Map<number, number>();
    for (const { key, weight } of held) {
      eachPosting(postings, key, (chunk, count, defined) => {
        const mentions = kind === "name" ? 0 : saturate(count, chunkAt(postings, chunk).terms / meanTerms);
        best.set(chunk, Math.max(best.get(chunk) ?? 0, weight * (mentions + (defined ? DEFINED_BONUS : 0))));
      });
    }
    for (const [chunk, value] of best) scores.set(chunk, (scores.get(chunk) ?? 0) + value * (rarities[position] ?? 0));
  });
  if (scores.size === 0 && chunkCount(postings) > 0) scores.set(0, 0);
  return scores;
}
