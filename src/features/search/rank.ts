import type { TimeSlicer } from "../../lib/time-slicer.ts";
import { scoreChunks } from "./chunk-scores.ts";
import { corpusOf } from "./corpus.ts";
import { favourDefinitions } from "./definition-first.ts";
import { scoreFiles, TEXT_WEIGHT } from "./file-scores.ts";
import { fileWeightsFor } from "./file-weights.ts";
import type { Query } from "./query.ts";
import type { ChunkReader, SourceFile } from "./source-file.ts";

/** Files whose chunks are scored, chosen by their whole text and path: as many as a search may ask for. */
const SHORTLIST = 100;
/** The best files are read, to put their definitions first. They fill a page of results. */
const FILES_READ = 10;
/** Each further chunk of a file keeps this share, so that other files come first unless they are far weaker. */
const REPEAT_SHARE = 0.4;

export interface Ranked {
  readonly file: SourceFile;
  readonly chunk: number;
  readonly score: number;
}

export interface Ranking {
  /** Best first. */
  readonly ranked: readonly Ranked[];
  /** The positions of the concepts that occur in the files or their paths. */
  readonly found: ReadonlySet<number>;
}

interface Candidate {
  readonly file: SourceFile;
  readonly score: number;
}

/** A file's score is its whole text's plus its best chunk's, since a subject is usually spread over a file. */
export async function rank(
  query: Query,
  files: readonly SourceFile[],
  textOf: ChunkReader,
  slicer: TimeSlicer,
): Promise<Ranking> {
  const { concepts } = query;
  const corpus = await corpusOf(files, slicer);
  const { scores: ofFiles, rarities, found } = await scoreFiles(concepts, files, corpus, slicer);
  const weightOf = fileWeightsFor(query.text, corpus.newestVersions);
  const candidates = shortlist(files, ofFiles, weightOf);

  const scored: { file: SourceFile; score: number; scores: Map<number, number> }[] = [];
  await slicer.each(candidates, ({ file, score }) => {
    const scores = scoreChunks(file.postings, concepts, rarities, corpus.terms / corpus.chunks || 1);
    scored.push({ file, scores, score: score + TEXT_WEIGHT * Math.max(0, ...scores.values()) * weightOf(file) });
  });
  const ranked: Ranked[] = [];
  await slicer.each(scored.sort(byScore).entries(), ([filePlace, { file, score, scores }]) => {
    const read = { symbols: file.symbols, scores, textOf: (chunk: number) => textOf(file, chunk) ?? "" };
    const own = filePlace < FILES_READ ? favourDefinitions(read, concepts, rarities) : scores;
    [...own]
      .sort((a, b) => b[1] - a[1] || a[0] - b[0])
      .forEach(([chunk], place) => {
        ranked.push({ file, chunk, score: score * REPEAT_SHARE ** place });
      });
  });
  return { ranked: ranked.sort(byScore), found };
}

function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || (a.file.path < b.file.path ? -1 : Number(a.file.path > b.file.path));
}

/** A file's weight only lowers its score, so most files are ruled out before it is looked up. */
function shortlist(
  files: readonly SourceFile[],
  scores: Float64Array,
  weightOf: (file: SourceFile) => number,
): Candidate[] {
  let best: Candidate[] = [];
  let bar = 0;
  files.forEach((file, at) => {
    const score = scores[at] ?? 0;
    if (score === 0 || score < bar) return;
    if (best.push({ file, score: score * weightOf(file) }) < 2 * SHORTLIST) return;
    best = best.sort(byScore).slice(0, SHORTLIST);
    bar = best.at(-1)?.score ?? 0;
  });
  return best.sort(byScore).slice(0, SHORTLIST);
}
