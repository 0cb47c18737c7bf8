import { realpath } from "node:fs/promises";
import { cacheFolder as cacheFolderOf } from "../../lib/files/cache-folder.ts";
import { TimeSlicer } from "../../lib/time-slicer.ts";
import { IndexCache } from "./cache.ts";
import { fileWeightsFor } from "./file-weights.ts";
import { type MatchStrength, matchStrength } from "./match-strength.ts";
import { chunkAt, chunkCount } from "./postings.ts";
import { type Query, readQuery } from "./query.ts";
import { type Ranked, rank } from "./rank.ts";
import { type IndexedScope, type Scope, ScopeIndexer } from "./scope-indexer.ts";
import { type ChunkReader, chunkReader, type SourceFile } from "./source-file.ts";

/** Enough to show what a file is about. */
const MAX_SYMBOLS = 40;
/** Gathering this many holds up the harness for some milliseconds. */
const MAX_NAME_WORDS = 50_000;

export interface Hit {
  /** Relative to the root, with forward slashes. */
  readonly path: string;
  readonly startLine: number;
  readonly endLine: number;
  /** The exact text of those lines, without the last line ending. */
  readonly excerpt: string;
  readonly score: number;
}

export interface LocalResults extends MatchStrength {
  readonly query: Query;
  readonly hits: Hit[];
  readonly files: number;
  readonly oversized: readonly string[];
}

interface Options {
  readonly root: string;
  readonly cacheFolder?: string;
  readonly maxFileBytes: number;
}

/** Local search of one Git project. Calls reject with a `SearchError` for the user, or with the signal's reason. */
export class CodeIndex {
  readonly #root: string;
  readonly #cache: IndexCache;
  readonly #indexer: ScopeIndexer;
  readonly #closing = new AbortController();
  #turn: Promise<unknown> = Promise.resolve();

  constructor({ root, cacheFolder = cacheFolderOf("search"), maxFileBytes }: Options) {
    this.#root = root;
    this.#cache = new IndexCache(cacheFolder, root);
    this.#indexer = new ScopeIndexer(root, this.#cache, maxFileBytes);
  }

  async find(text: string, scope: Scope, limit: number): Promise<LocalResults> {
    // Files seldom change between searches, so the last ones are ranked while Git looks.
    const early = new Map<IndexedScope, Promise<LocalResults | undefined>>();
    const indexed = await this.#refresh(scope, (last) => {
      early.set(
        last,
        this.#findIn(last, text, scope, limit).catch(() => undefined),
      );
    });
    return (await early.get(indexed)) ?? this.#findIn(indexed, text, scope, limit);
  }

  /** Every covered file with the names that it defines: the project's own code first, then tests, docs and the like. */
  async outlines(scope: Scope): Promise<{ path: string; symbols: string[] }[]> {
    const weightOf = fileWeightsFor("");
    const outlines: { path: string; symbols: string[]; share: number }[] = [];
    await new TimeSlicer(scope.signal).each((await this.#refresh(scope)).files, (file) => {
      outlines.push({
        path: file.path,
        symbols: [...new Set(file.symbols.match(/\S+/g))].slice(0, MAX_SYMBOLS),
        share: weightOf(file),
      });
    });
    return outlines.sort((a, b) => b.share - a.share).map(({ path, symbols }) => ({ path, symbols }));
  }

  /** The best chunk of one covered file. When no word matches, its longest, which is seldom the imports. */
  async excerptOf(path: string, query: string, scope: Scope): Promise<Hit | undefined> {
    const file = (await this.#refresh(scope)).files.find((covered) => covered.path === path);
    if (!file || chunkCount(file.postings) === 0) return undefined;
    const textOf = chunkReader(await realpath(this.#root));
    const [best] = (await rank(readQuery(query, this.#cache.keys), [file], textOf, new TimeSlicer(scope.signal)))
      .ranked;
    return hitOf(best ?? { file, chunk: longestChunk(file), score: 0 }, textOf)[0];
  }

  /** Saving goes on behind each search. This waits for it, and never rejects. */
  async saved(): Promise<void> {
    await this.#turn;
    await this.#cache.save();
  }

  /** Stops any indexing and saves what was done. */
  close(): Promise<void> {
    this.#closing.abort();
    return this.saved();
  }

  async #findIn({ files, oversized }: IndexedScope, text: string, scope: Scope, limit: number): Promise<LocalResults> {
    const slicer = new TimeSlicer(scope.signal);
    const textOf = chunkReader(await realpath(this.#root));
    const query = readQuery(text, this.#cache.keys, wordsOfNames(files));
    const ranking = await rank(query, files, textOf, slicer);
    const hits: Hit[] = [];
    await slicer.each(ranking.ranked.slice(0, limit), (ranked) => hits.push(...hitOf(ranked, textOf)));
    return { query, hits, ...matchStrength(query, ranking), files: files.length, oversized };
  }

  /** Searches take turns, so that two at once do not index everything twice. */
  #refresh(scope: Scope, meanwhile?: (last: IndexedScope) => void): Promise<IndexedScope> {
    const signal = AbortSignal.any([scope.signal, this.#closing.signal]);
    const refresh = this.#turn.then(() => this.#indexer.refresh({ ...scope, signal }, meanwhile));
    this.#turn = refresh.catch(() => undefined).then(() => void this.#cache.save());
    return refresh;
  }
}

/** None if the file has changed since it was indexed. */
function hitOf({ file, chunk, score }: Ranked, textOf: ChunkReader): Hit[] {
  const { startLine, endLine } = chunkAt(file.postings, chunk);
  const excerpt = textOf(file, chunk);
  return excerpt === undefined ? [] : [{ path: file.path, startLine, endLine, excerpt, score }];
}

/** The words of paths and defined names. They are gathered only for a Korean word that the vocabulary lacks. */
function* wordsOfNames(files: readonly SourceFile[]): Iterable<string> {
  let left = MAX_NAME_WORDS;
  for (const { path, symbols } of files) {
    for (const word of `${path} ${symbols}`.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []) {
      if (left-- === 0) return;
      yield word.toLowerCase();
    }
  }
}

function longestChunk({ postings }: SourceFile): number {
  let longest = 0;
  for (let chunk = 1; chunk < chunkCount(postings); chunk++)
    if (chunkAt(postings, chunk).terms > chunkAt(postings, longest).terms) longest = chunk;
  return longest;
}
