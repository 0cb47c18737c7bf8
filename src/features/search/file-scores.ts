import { BoundedMap } from "../../lib/bounded-map.ts";
import { rarityOf, saturate } from "../../lib/lexical/bm25.ts";
import type { TimeSlicer } from "../../lib/time-slicer.ts";
import { DEFINED_BONUS } from "./chunk-scores.ts";
import type { Corpus } from "./corpus.ts";
import { pathFacts } from "./file-weights.ts";
import { FOLDER_WEIGHT, matchPath } from "./path-match.ts";
import { eachHolder } from "./postings.ts";
import { type Concept, SURE_WEIGHT } from "./query.ts";
import type { SourceFile } from "./source-file.ts";

/** What the words of a whole file and of its best chunk are each worth, beside those of its path. */
export const TEXT_WEIGHT = 0.7;
/** In code, the rare words of a question are often just its English, met in some comment. This evens them out. */
const RARITY_POWER = 0.5;
/** Files between two looks at the clock. */
const BATCH = 1024;
/** Those of about ten queries: 40 MB in the largest project allowed. */
const MAX_TALLIES = 100;

export interface FileScores {
  /** For each file, in order. */
  readonly scores: Float64Array;
  /** For each concept. */
  readonly rarities: readonly number[];
  /** The positions of the concepts that occur in the files or their paths. */
  readonly found: ReadonlySet<number>;
}

/** How strongly each file holds one concept, and how many chunks do in all. */
interface Tally {
  readonly strengths: Float32Array;
  readonly holders: number;
  readonly isFound: boolean;
}

/** A word costs a look at every file, and the searches of one task share their words. */
const remembered = new WeakMap<Corpus, BoundedMap<Tally>>();

/** Scores each file by its whole text and its path. */
export async function scoreFiles(
  concepts: readonly Concept[],
  files: readonly SourceFile[],
  corpus: Corpus,
  slicer: TimeSlicer,
): Promise<FileScores> {
  const tallies: Tally[] = [];
  const known = remembered.get(corpus) ?? new BoundedMap<Tally>(MAX_TALLIES);
  remembered.set(corpus, known);
  for (const concept of concepts) {
    const id = JSON.stringify([concept.kind, concept.meanings]);
    const tally = known.get(id) ?? (await tallyOf(concept, files, corpus, slicer));
    known.set(id, tally);
    tallies.push(tally);
  }
  const { chunks } = corpus;
  const rarities = tallies.map(({ holders }) => rarityOf(Math.min(holders, chunks), chunks) ** RARITY_POWER);
  const scores = new Float64Array(files.length);
  tallies.forEach(({ strengths }, position) => {
    const rarity = rarities[position] ?? 0;
    for (let at = 0; at < scores.length; at++) scores[at] = (scores[at] ?? 0) + rarity * (strengths[at] ?? 0);
  });
  return { scores, rarities, found: new Set(tallies.flatMap(({ isFound }, position) => (isFound ? position : []))) };
}

async function tallyOf(
  concept: Concept,
  files: readonly SourceFile[],
  corpus: Corpus,
  slicer: TimeSlicer,
): Promise<Tally> {
  const { kind, held, spellings } = concept;
  const strengths = new Float32Array(files.length);
  const holders = new Float32Array(files.length);
  const starts = Array.from({ length: Math.ceil(files.length / BATCH) }, (_, batch) => batch * BATCH);
  let isFound = false;
  for (const { key, weight } of held) {
    await slicer.each(starts, (start) =>
      eachHolder(corpus.postings.slice(start, start + BATCH), key, (place, count, chunks, isDefined) => {
        const at = start + place;
        const mentions = saturate(count, corpus.lengths[at]) + (isDefined ? DEFINED_BONUS : 0);
        strengths[at] = Math.max(strengths[at] ?? 0, TEXT_WEIGHT * weight * (kind === "name" ? 1 : mentions));
        holders[at] = Math.max(holders[at] ?? 0, kind === "word" ? chunks * weight : chunks, 1);
        isFound ||= weight >= SURE_WEIGHT;
      }),
    );
  }
  const likely = new Set(kind === "name" ? [] : spellings.flatMap(({ term }) => corpus.pathsLike(term)));
  await slicer.each(likely, (at) => {
    const inPath = files[at] ? matchPath(pathFacts(files[at]), concept) : 0;
    if (inPath === 0) return;
    strengths[at] = (strengths[at] ?? 0) + inPath;
    holders[at] ||= 1;
    isFound ||= inPath >= FOLDER_WEIGHT;
  });
  return { strengths, holders: holders.reduce((sum, count) => sum + count, 0), isFound };
}
