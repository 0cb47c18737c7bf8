import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { cacheFolder as cacheFolderOf } from "../../lib/files/cache-folder.ts";
import { statRegular } from "../../lib/files/stamp.ts";
import { TimeSlicer } from "../../lib/time-slicer.ts";
import { IndexCache } from "./cache.ts";
import { fileWeightsFor } from "./file-weights.ts";
import { chunkAt, chunkCount } from "./postings.ts";
import { readQuery } from "./query.ts";
import { type Ranked, rank } from "./rank.ts";
import { type IndexedScope, type Scope, ScopeIndexer } from "./scope-indexer.ts";
import { readSource, type SourceFile } from "./source-file.ts";

export interface Hit {
  /** Relative to the root, with forward slashes. */
  readonly path: string;
  readonly startLine: number;
  readonly endLine: number;
  /** The exact text of those lines, without the last line ending. */
  readonly excerpt: string;
  readonly score: number;
}

export interface LocalResults {
  readonly hits: Hit[];
  /** The share of the query's words that occur in the code, from 0 to 1. */
  readonly wordsFound: number;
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

  async find(query: string, scope: Scope, limit: number): Promise<LocalResults> {
    const { files, oversized } = await this.#refresh(scope);
    const slicer = new TimeSlicer(scope.signal);
    const { ranked, wordsFound } = await rank(readQuery(query, this.#cache.keys), files, slicer);
    return { hits: await this.#read(ranked.slice(0, limit), slicer), wordsFound, files: files.length, oversized };
  }

  /** Every covered file with the names that it defines: the project's own code first, then tests, docs and the like. */
  async outlines(scope: Scope): Promise<{ path: string; symbols: string[] }[]> {
    const weightOf = fileWeightsFor("");
    const outlines: { path: string; symbols: string[]; share: number }[] = [];
    await new TimeSlicer(scope.signal).each((await this.#refresh(scope)).files, (file) => {
      outlines.push({ path: file.path, symbols: file.symbols ? file.symbols.split(" ") : [], share: weightOf(file) });
    });
    return outlines.sort((a, b) => b.share - a.share).map(({ path, symbols }) => ({ path, symbols }));
  }

  /** The best chunk of one covered file. When no word matches, its longest, which is seldom the imports. */
  async excerptOf(path: string, query: string, scope: Scope): Promise<Hit | undefined> {
    const file = (await this.#refresh(scope)).files.find((covered) => covered.path === path);
    if (!file || chunkCount(file.postings) === 0) return undefined;
    const slicer = new TimeSlicer(scope.signal);
    const [best] = (await rank(readQuery(query, this.#cache.keys), [file], slicer)).ranked;
    return (await this.#read([best ?? { file, chunk: longestChunk(file), score: 0 }], slicer))[0];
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

  /** Searches take turns, so that two at once do not index everything twice. */
  #refresh(scope: Scope): Promise<IndexedScope> {
    const signal = AbortSignal.any([scope.signal, this.#closing.signal]);
    const refresh = this.#turn.then(() => this.#indexer.refresh({ ...scope, signal }));
    this.#turn = refresh.catch(() => undefined).then(() => void this.#cache.save());
    return refresh;
  }

  async #read(ranked: readonly Ranked[], slicer: TimeSlicer): Promise<Hit[]> {
    const realRoot = await realpath(this.#root);
    const hits: Hit[] = [];
    await slicer.each(ranked, ({ file, chunk, score }) => {
      const absolute = join(realRoot, file.path);
      const { startLine, endLine } = chunkAt(file.postings, chunk);
      const lines = statRegular(absolute)?.size === file.size ? readSource(absolute)?.split("\n") : undefined;
      if (!lines || lines.length < endLine) return;
      const excerpt = lines
        .slice(startLine - 1, endLine)
        .join("\n")
        .replace(/\r$/, "");
      hits.push({ path: file.path, startLine, endLine, excerpt, score });
    });
    return hits;
  }
}

function longestChunk({ postings }: SourceFile): number {
  let longest = 0;
  for (let chunk = 1; chunk < chunkCount(postings); chunk++)
    if (chunkAt(postings, chunk).terms > chunkAt(postings, longest).terms) longest = chunk;
  return longest;
}
