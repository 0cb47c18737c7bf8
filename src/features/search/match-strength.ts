import { pathFacts } from "./file-weights.ts";
import { FOLDER_WEIGHT, matchPath } from "./path-match.ts";
import { eachPosting } from "./postings.ts";
import { type Concept, type Query, SURE_WEIGHT, type Word } from "./query.ts";
import type { Ranked, Ranking } from "./rank.ts";

/** A reader looks at about this many results before giving up. */
const RESULTS_WEIGHED = 5;
/** Any project has some of a question's words. One that has its subject has most of them in one place. */
const WEAK_SHARE = 0.5;
/** Half of an identifier's parts are enough to count it as found. */
const FOUND_SHARE = 0.5;

export interface MatchStrength {
  /** The share of the query's words that occur in the code, from 0 to 1. */
  readonly wordsFound: number;
  /** The others, as they were written. */
  readonly missing: readonly string[];
  /** The best results may be about something else. */
  readonly isWeak: boolean;
}

export function matchStrength({ words, concepts }: Query, { ranked, found }: Ranking): MatchStrength {
  if (words.length === 0) return { wordsFound: Number(ranked.length > 0), missing: [], isWeak: false };
  const missing = words.filter((word) => shareOf(word, (concept) => found.has(concept)) < FOUND_SHARE);
  // Words that are spread over a file will do, unless one of them is foreign to the whole project.
  const within = missing.length > 0 ? "chunk" : "file";
  const isWeak = ranked.slice(0, RESULTS_WEIGHED).every((result) => {
    const held = concepts.map((concept) => holds(result, concept, within));
    const sum = words.reduce((total, word) => total + shareOf(word, (concept) => held[concept] === true), 0);
    return sum <= words.length * WEAK_SHARE;
  });
  return { wordsFound: 1 - missing.length / words.length, missing: missing.map(({ text }) => text), isWeak };
}

function shareOf({ readings }: Word, has: (concept: number) => boolean): number {
  return Math.max(...readings.map((reading) => reading.filter(has).length / reading.length));
}

function holds({ file, chunk }: Ranked, concept: Concept, within: "chunk" | "file"): boolean {
  let isHeld = matchPath(pathFacts(file), concept) >= FOLDER_WEIGHT;
  for (const { key, weight } of concept.held) {
    if (weight < SURE_WEIGHT) continue;
    eachPosting(file.postings, key, (holder) => {
      isHeld ||= within === "file" || holder === chunk;
    });
  }
  return isHeld;
}
