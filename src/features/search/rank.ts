import type { TimeSlicer } from "../../lib/time-slicer.ts";
import { scoreChunks } from "./chunk-scores.ts";
import { corpusOf } from "./corpus.ts";
import { favourDefinitions } from "./definition-first.ts";
import { scoreFiles, TEXT_WEIGHT } from "./file-scores.ts";
import { fileWeightsFor } from "./file-weights.ts";
import type { Query } from "./query.ts";
import type { ChunkReader, SourceFile } from "./source-file.ts";

/** Files whose chunks are scored, chosen by their whole text and path. */
const SHORTLIST = 200;
/** The best files are read, to put their definitions first. A page of results and a judge see no more. */
const FILES_READ = 20;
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
  const candidates: Candidate[] = [];
  await slicer.each(files.keys(), (at) => {
    const [file, score] = [files[at], ofFiles[at]];
    if (file && score) candidates.push({ file, score: score * weightOf(file) });
  });

  const scored: { file: SourceFile; score: number; scores: Map<number, number> }[] = [];
  await slicer.each(shortlist(candidates), ({ file, score }) => {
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
