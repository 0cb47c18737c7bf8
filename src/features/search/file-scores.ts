import { rarityOf, saturate } from "../../lib/lexical/bm25.ts";
import type { TimeSlicer } from "../../lib/time-slicer.ts";
import { DEFINED_BONUS } from "./chunk-scores.ts";
import type { Corpus } from "./corpus.ts";
import { pathFacts } from "./file-weights.ts";
import { FOLDER_WEIGHT, matchPath } from "./path-match.ts";
import { termCount, totalOf } from "./postings.ts";
import { type Concept, SURE_WEIGHT } from "./query.ts";
import type { SourceFile } from "./source-file.ts";

/** What the words of a whole file and of its best chunk are each worth, beside those of its path. */
export const TEXT_WEIGHT = 0.7;
/** In code, the rare words of a question are often just its English, met in some comment. This evens them out. */
const RARITY_POWER = 0.5;
/** Files between two looks at the clock. */
const BATCH = 256;

export interface FileScores {
  /** For each file, in order. */
  readonly scores: Float64Array;
  /** For each concept. */
  readonly rarities: readonly number[];
  /** The positions of the concepts that occur in the files or their paths. */
  readonly found: ReadonlySet<number>;
}

/** Scores each file by its whole text and its path. Every query does this to every file, so it allocates little. */
export async function scoreFiles(
  concepts: readonly Concept[],
  files: readonly SourceFile[],
  corpus: Corpus,
  slicer: TimeSlicer,
): Promise<FileScores> {
  const tallies = concepts.map((concept) => new Tally(concept, files.length, corpus));
  const meanTerms = corpus.terms / files.length || 1;
  const starts = Array.from({ length: Math.ceil(files.length / BATCH) }, (_, batch) => batch * BATCH);
  await slicer.each(starts, (start) => {
    files.slice(start, start + BATCH).forEach((file, at) => {
      const length = termCount(file.postings) / meanTerms;
      for (const tally of tallies) tally.add(file, start + at, length);
    });
  });
  const { chunks } = corpus;
  const rarities = tallies.map(({ holders }) => rarityOf(Math.min(holders, chunks), chunks) ** RARITY_POWER);
  const scores = new Float64Array(files.length);
  tallies.forEach(({ strengths }, position) => {
    const rarity = rarities[position] ?? 0;
    for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) + rarity * (strengths[at] ?? 0);
  });
  return { scores, rarities, found: new Set(tallies.flatMap(({ isFound }, position) => (isFound ? position : []))) };
}

/** How strongly each file holds one concept, and how many chunks do in all. */
class Tally {
  readonly strengths: Float32Array;
  holders = 0;
  isFound = false;
  readonly #concept: Concept;
  readonly #mayBeInPath: Uint8Array;

  constructor(concept: Concept, files: number, corpus: Corpus) {
    this.#concept = concept;
    this.strengths = new Float32Array(files);
    this.#mayBeInPath = new Uint8Array(files);
    if (concept.kind === "name") return;
    for (const { term } of concept.spellings) for (const at of corpus.pathsLike(term)) this.#mayBeInPath[at] = 1;
  }

  add(file: SourceFile, position: number, length: number): void {
    const { kind, held } = this.#concept;
    let best = 0;
    let holders = 0;
    for (const { key, weight } of held) {
      const total = totalOf(file.postings, key);
      if (!total) continue;
      const strength = kind === "name" ? 1 : saturate(total.count, length) + (total.isDefined ? DEFINED_BONUS : 0);
      best = Math.max(best, weight * strength);
      holders = Math.max(holders, kind === "word" ? total.chunks * weight : total.chunks);
      this.isFound ||= weight >= SURE_WEIGHT;
    }
    const inPath = this.#mayBeInPath[position] ? matchPath(pathFacts(file), this.#concept) : 0;
    if (best + inPath === 0) return;
    this.isFound ||= inPath >= FOLDER_WEIGHT;
    this.holders += Math.max(holders, 1);
    this.strengths[position] = TEXT_WEIGHT * best + inPath;
  }
}
