import { join, relative, resolve, sep } from "node:path";
import type { RemoteJudge } from "../../judge/remote.ts";
import { firstFew } from "../../lib/text/words.ts";
import { chooseFiles, FILES_PER_CALL } from "./by-outline.ts";
import type { CodeIndex, Hit, LocalResults } from "./code-index.ts";
import { SearchError } from "./errors.ts";
import { isOwnCode } from "./file-weights.ts";
import { keyLines } from "./key-lines.ts";
import { rerank, SHORTLIST } from "./rerank.ts";
import { type Ask, askerFor, UNSURE } from "./rerank-controls.ts";
import { type Answer, bounded, type Excerpt, MAX_QUERY_CHARS, MAX_RESULTS, type SearchResult } from "./result.ts";
import type { Scope } from "./scope-indexer.ts";

/** With fewer of its words in the code, a query is in another language or in other words. A guess. */
const LEAST_WORDS_FOUND = 0.5;
const ASK_FOR_WORDS = "Search again with words from it: identifiers, messages or file names.";
/** A note stays about one line. */
const MAX_NAMED = 3;

interface Search extends Omit<Scope, "folder"> {
  readonly index: CodeIndex;
  /** The index's root. */
  readonly root: string;
  /** `path` and the results' paths are relative to it. */
  readonly cwd: string;
  readonly query: string;
  /** The folder or file to search; `cwd` by default. */
  readonly path?: string | undefined;
  readonly limit: number;
  /** Without one, nothing leaves the machine. */
  readonly judge?: RemoteJudge | undefined;
}

interface Ranking {
  readonly ranking: SearchResult["ranking"];
  readonly hits: readonly Hit[];
  readonly note?: string;
}

/** Asks the judge at most twice. Rejects with a `SearchError` or the signal's reason, never for the judge's fault. */
export async function search(request: Search): Promise<Answer> {
  const { index, root, cwd, limit, judge, signal } = request;
  const query = request.query.trim();
  if (query === "") throw new SearchError("The query is empty. Say what the code does, or name an identifier.");
  if ([...query].length > MAX_QUERY_CHARS)
    throw new SearchError(`The query is over ${MAX_QUERY_CHARS} characters. Keep to the words that matter.`);
  if (!Number.isInteger(limit) || limit < 1 || limit > MAX_RESULTS)
    throw new SearchError(`The limit must be a whole number from 1 to ${MAX_RESULTS}.`);

  // The index refuses a folder outside the project, after following links.
  const scope = { ...request, folder: resolve(cwd, request.path ?? ".") };
  const found = await index.find(query, scope, Math.max(limit, SHORTLIST));
  const { ranking, hits, note }: Ranking =
    judge && found.files > 0
      ? await judged({ ...scope, query }, found, askerFor(judge, query, signal))
      : { ranking: "local", hits: found.hits };

  const fromCwd = (path: string): string => relative(cwd, join(root, path)).replaceAll(sep, "/");
  const results = hits
    .slice(0, limit)
    .map((hit): Excerpt => ({ ...bounded(hit, () => keyLines(hit, found.query)[0]?.number), path: fromCwd(hit.path) }));
  const notes = [
    note ?? [],
    ranking === "local" && found.files > 0 ? weakMatch(found) : [],
    tooLarge(found.oversized.filter(isOwnCode).map(fromCwd)),
  ].flat();
  return { query: found.query, results, ranking, files: found.files, skippedForSize: found.oversized.length, notes };
}

function weakMatch({ hits, isWeak, missing }: LocalResults): string[] {
  if (hits.length === 0) return [`No searchable word of the query occurs in the code. ${ASK_FOR_WORDS}`];
  if (!isWeak) return [];
  const why =
    missing.length > 0
      ? `the code lacks ${firstFew(missing, MAX_NAMED, (word) => `"${word}"`)}`
      : "the query's words are far apart in the code";
  return [`Weak match: ${why}. ${ASK_FOR_WORDS}`];
}

/** A project's largest source files are often its most important, so the reader is told where else to look. */
function tooLarge(paths: readonly string[]): string[] {
  if (paths.length === 0) return [];
  return [`Source not searched, for its size: ${firstFew(paths, MAX_NAMED)}.`];
}

function barelyOccurs({ hits, wordsFound }: LocalResults): boolean {
  return hits.length === 0 || wordsFound < LEAST_WORDS_FOUND;
}

async function judged(request: Search & Scope, found: LocalResults, ask: Ask): Promise<Ranking> {
  const local = (note: string): Ranking => ({ ranking: "local", hits: found.hits, note });
  const outlineTakesOneCall = found.files <= FILES_PER_CALL;

  if (barelyOccurs(found)) {
    const picked = await byOutline(request, found, ask);
    if (typeof picked === "string") return local(picked);
    const checked = outlineTakesOneCall ? await rerank(picked.slice(0, SHORTLIST), ask) : UNSURE;
    // A file can be right although the one fragment shown of it is not.
    return { ranking: "outline", hits: checked.kind === "ranked" && checked.hits.length > 0 ? checked.hits : picked };
  }

  const reranked = await rerank(found.hits.slice(0, SHORTLIST), ask);
  if (reranked.kind === "ranked" && reranked.hits.length > 0)
    return { ranking: "judge", hits: [...reranked.hits, ...found.hits.slice(SHORTLIST)] };
  // A paraphrase's words may all occur, in the wrong places.
  const rejected = reranked.kind === "ranked";
  if (outlineTakesOneCall && (rejected || reranked === UNSURE)) {
    const picked = await byOutline(request, rejected ? { ...found, hits: [] } : found, ask);
    if (typeof picked !== "string") return { ranking: "outline", hits: picked };
  }
  return rejected
    ? { ranking: "judge", hits: [], note: "The judge rejected each of the best matches. Try other words." }
    : local(reranked.why);
}

/** A fragment of each file that the judge chose, then the local hits in other files; or why it chose none. */
async function byOutline(request: Search & Scope, found: LocalResults, ask: Ask): Promise<Hit[] | string> {
  const { index, root, query, signal } = request;
  const chosen = await chooseFiles(query, await index.outlines(request), ask, signal);
  if (chosen.kind === "unused") return chosen.why;
  const hits: Hit[] = [];
  for (const path of chosen.names) {
    // A scope of one file spares a check of the whole tree. That file may have gone while the judge thought.
    const hit = await index.excerptOf(path, query, { ...request, folder: join(root, path) }).catch((error: unknown) => {
      if (!(error instanceof SearchError)) throw error;
    });
    if (hit) hits.push(hit);
  }
  return [...hits, ...found.hits.filter(({ path }) => !chosen.names.includes(path))];
}
