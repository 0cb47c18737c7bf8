import type { TimeSlicer } from "../../lib/time-slicer.ts";
import { pathFacts } from "./file-weights.ts";
import { MIN_RELATIVE_LENGTH } from "./path-match.ts";
import { chunkCount, type Postings, termCount } from "./postings.ts";
import type { SourceFile } from "./source-file.ts";

/** What ranking needs to know of a set of files, whatever the query. */
export interface Corpus {
  readonly terms: number;
  readonly chunks: number;
  /** For each file, in order. */
  readonly postings: readonly Postings[];
  /** Each file's number of terms, against the mean. */
  readonly lengths: Float32Array;
  /** The highest `v1`, `v2`… in each folder that has them. */
  readonly newestVersions: ReadonlyMap<string, number>;
  /** The positions of the files whose path may match the term. */
  pathsLike(term: string): readonly number[];
}

const known = new WeakMap<readonly SourceFile[], Corpus>();

export async function corpusOf(files: readonly SourceFile[], slicer: TimeSlicer): Promise<Corpus> {
  const made = known.get(files);
  if (made) return made;
  const byStart = new Map<string, number[]>();
  const corpus = {
    terms: 0,
    chunks: 0,
    postings: files.map(({ postings }) => postings),
    lengths: new Float32Array(files.length),
    newestVersions: new Map<string, number>(),
    pathsLike: (term: string) => byStart.get(term.slice(0, MIN_RELATIVE_LENGTH)) ?? [],
  };
  await slicer.each(files.entries(), ([position, file]) => {
    corpus.terms += termCount(file.postings);
    corpus.chunks += chunkCount(file.postings);
    const { name, folders, version } = pathFacts(file);
    if (version)
      corpus.newestVersions.set(version.of, Math.max(version.number, corpus.newestVersions.get(version.of) ?? 0));
    for (const term of [...name, ...folders]) {
      const start = term.slice(0, MIN_RELATIVE_LENGTH);
      if (!byStart.get(start)?.push(position)) byStart.set(start, [position]);
    }
  });
  corpus.postings.forEach((postings, at) => {
    corpus.lengths[at] = (termCount(postings) * files.length) / (corpus.terms || 1);
  });
  known.set(files, corpus);
  return corpus;
}
