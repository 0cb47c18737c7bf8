import { rarityOf, saturate } from "../../lib/lexical/bm25.ts";
import type { TimeSlicer } from "../../lib/time-slicer.ts";
import { fileWeightsFor, newestVersions, pathFacts } from "./file-weights.ts";
import { FOLDER_WEIGHT, matchPath } from "./path-match.ts";
import { chunkAt, chunkCount, eachPosting, termCount } from "./postings.ts";
import type { Concept, Query } from "./query.ts";
import type { SourceFile } from "./source-file.ts";

/** Where a word is part of a defined name, the code is about it. One plain mention scores 1. */
const DEFINED_BONUS = 0.5;
/** Words scattered over a file say less than the same words in one chunk. */
const FILE_WEIGHT = 0.7;
/** Files whose chunks are scored, chosen by their whole text and path. */
const SHORTLIST = 200;
/** Each further chunk of a file keeps this share, so that other files come first unless they are far weaker. */
const REPEAT_SHARE = 0.4;

export interface Ranked {
  readonly file: SourceFile;
  readonly chunk: number;
  readonly score: number;
}

interface Candidate {
  readonly file: SourceFile;
  /** For each concept that the file or its path holds: its position in the query, then its strength. */
  readonly matches: readonly number[];
  score: number;
}

/**
 * Best first, and the share of the query's words that occur in the files or their paths. A chunk's score is its own
 * plus its whole file's, since a subject is usually spread over a file.
 */
export async function rank(
  query: Query,
  files: readonly SourceFile[],
  slicer: TimeSlicer,
): Promise<{ ranked: Ranked[]; wordsFound: number }> {
  const { concepts } = query;
  let terms = 0;
  let chunks = 0;
  await slicer.each(files, ({ postings }) => {
    terms += termCount(postings);
    chunks += chunkCount(postings);
  });
  const tally = { chunks: concepts.map(() => 0), found: new Set<string>() };
  const candidates: Candidate[] = [];
  await slicer.each(files, (file) => {
    const matches = matchFile(file, concepts, terms / files.length || 1, tally);
    if (matches.length > 0) candidates.push({ file, matches, score: 0 });
  });

  const rarities = tally.chunks.map((holders) => rarityOf(Math.min(holders, chunks), chunks));
  const weightOf = fileWeightsFor(query.text, await newestVersions(files, slicer));
  await slicer.each(candidates, (candidate) => {
    const { matches, file } = candidate;
    let score = 0;
    for (let at = 0; at < matches.length; at += 2) score += (rarities[matches[at] ?? 0] ?? 0) * (matches[at + 1] ?? 0);
    candidate.score = score * weightOf(file);
  });

  const ranked: Ranked[] = [];
  await slicer.each(shortlist(candidates), ({ file, score }) => {
    const own = scoreChunks(file, concepts, rarities, terms / chunks || 1);
    own.forEach(([chunk, chunkScore], place) => {
      ranked.push({ file, chunk, score: (score + chunkScore * weightOf(file)) * REPEAT_SHARE ** place });
    });
  });
  const found = query.words.filter((word) => word.filter((term) => tally.found.has(term)).length * 2 >= word.length);
  const wordsFound = query.words.length > 0 ? found.length / query.words.length : Number(ranked.length > 0);
  return { ranked: ranked.sort(byScore), wordsFound };
}

function byScore(a: { score: number; file: SourceFile }, b: { score: number; file: SourceFile }): number {
  return b.score - a.score || (a.file.path < b.file.path ? -1 : Number(a.file.path > b.file.path));
}

function shortlist(candidates: readonly Candidate[]): Candidate[] {
  const bar =
    Float64Array.from(candidates, ({ score }) => score)
      .sort()
      .at(-SHORTLIST) ?? 0;
  return candidates
    .filter(({ score }) => score >= bar)
    .sort(byScore)
    .slice(0, SHORTLIST);
}

function matchFile(
  file: SourceFile,
  concepts: readonly Concept[],
  meanTerms: number,
  tally: { chunks: number[]; found: Set<string> },
): number[] {
  const length = termCount(file.postings) / meanTerms;
  const facts = pathFacts(file);
  const matches: number[] = [];
  let count = 0;
  let holders = 0;
  let defines = false;
  const note = (_chunk: number, times: number, defined: boolean): void => {
    count += times;
    holders++;
    defines ||= defined;
  };
  concepts.forEach((concept, position) => {
    let best = 0;
    let held = 0;
    let exact = false;
    for (const { key, weight } of concept.held) {
      count = holders = 0;
      defines = false;
      eachPosting(file.postings, key, note);
      if (count === 0) continue;
      const strength = concept.kind === "name" ? 1 : saturate(count, length) + (defines ? DEFINED_BONUS : 0);
      best = Math.max(best, weight * strength);
      held = Math.max(held, concept.kind === "word" ? holders * weight : holders);
      exact ||= weight === 1;
    }
    const inPath = concept.kind === "name" ? 0 : matchPath(facts, concept);
    if (best + inPath === 0) return;
    if (exact || inPath >= FOLDER_WEIGHT) tally.found.add(concept.term);
    tally.chunks[position] = (tally.chunks[position] ?? 0) + Math.max(held, 1);
    matches.push(position, FILE_WEIGHT * best + inPath);
  });
  return matches;
}

/** Best first. A file that matches only by its path offers its first chunk. */
function scoreChunks(
  { postings }: SourceFile,
  concepts: readonly Concept[],
  rarities: readonly number[],
  meanTerms: number,
): [chunk: number, score: number][] {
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
  if (scores.size === 0 && chunkCount(postings) > 0) return [[0, 0]];
  return [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]);
}
