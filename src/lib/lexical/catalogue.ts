import { barFor, isRefused } from "./bar.ts";
import { type Bm25Index, indexDocuments, scoreDocuments } from "./bm25.ts";
import { descriptionOf, type Entry } from "./entry.ts";
import { corpusOf } from "./korean/translated-words.ts";
import { groupByPrefix, type TermsByPrefix, withPrefixMatches } from "./prefix-matches.ts";
import { type Reading, readRequest, weightOf } from "./request.ts";
import { termsOf } from "./terms.ts";
import { isTriggered } from "./triggers.ts";

/** A short catalogue is scored as if it were this long, so that one bar serves one skill and thirty. */
const MIN_CATALOGUE_SIZE = 30;
/** The best score, less this share of the second, rewards both a strong match and a clear one. */
const RIVAL_SHARE = 0.75;
/** A Korean word's less likely senses must not rival its likeliest: `배포` is `deploy` before it is `release`. */
const OTHER_SENSE_SHARE = 0.7;

interface Ranking<Item> {
  /** Best first. Equal scores keep the catalogue's order. */
  readonly ranked: readonly { readonly entry: Item; readonly score: number }[];
  /** The first, when the request is plainly about it and no other comes close. */
  readonly winner: Item | undefined;
}

interface Index extends Bm25Index {
  readonly byPrefix: TermsByPrefix;
  readonly corpus: Iterable<string>;
}

const indexes = new WeakMap<readonly Entry[], Index>();
/** Every turn of a run puts the same request to the same tools. */
const latest = new WeakMap<readonly Entry[], { readonly text: string; readonly ranking: Ranking<Entry> }>();

/** The index lives as long as the array: pass the same one again, and never change it. */
export function rankCatalogue<Item extends Entry>(text: string, entries: readonly Item[]): Ranking<Item> {
  const known = latest.get(entries);
  if (known?.text === text) return known.ranking as Ranking<Item>;
  const ranking = rank(text, entries);
  latest.set(entries, { text, ranking });
  return ranking;
}

function rank<Item extends Entry>(text: string, entries: readonly Item[]): Ranking<Item> {
  const index = indexOf(entries);
  const request = readRequest(text, index.corpus);
  const scored = request.readings.map((reading) => ({ reading, scores: scoreReading(reading, index) }));
  const scoreAt = (position: number): number => Math.max(...scored.map(({ scores }) => scores[position] ?? 0));
  const ranked = entries
    .map((entry, position) => ({ entry, score: isRefused(entry, request) ? 0 : scoreAt(position) }))
    .sort((a, b) => b.score - a.score);
  const best = ranked[0];
  const rival = ranked[1]?.score ?? 0;
  if (!best || best.score === rival) return { ranked, winner: undefined };
  const [isCalled, isRivalCalled] = ranked.slice(0, 2).map(({ entry }) => isTriggered(entry, request));
  if (isCalled && !isRivalCalled) return { ranked, winner: best.entry };
  const position = entries.indexOf(best.entry);
  const wins = scored.some(
    ({ reading, scores }) => (scores[position] ?? 0) - RIVAL_SHARE * rival >= barFor(best.entry, request, reading),
  );
  return { ranked, winner: wins ? best.entry : undefined };
}

/** A translated word adds to each entry what its best sense there is worth. */
function scoreReading({ weights, translated }: Reading, index: Index): number[] {
  const score = (query: ReadonlyMap<string, number>): number[] =>
    scoreDocuments(index, withPrefixMatches(query, index.byPrefix), MIN_CATALOGUE_SIZE);
  return translated.reduce((totals, { senses }) => {
    const bySense = senses.map((terms, at) =>
      score(new Map(terms.map((term) => [term, weightOf(term) * (at === 0 ? 1 : OTHER_SENSE_SHARE)]))),
    );
    return totals.map((total, position) => total + Math.max(0, ...bySense.map((scores) => scores[position] ?? 0)));
  }, score(weights));
}

function indexOf(entries: readonly Entry[]): Index {
  const known = indexes.get(entries);
  if (known) return known;
  const bm25 = indexDocuments(entries.map(documentOf));
  const corpus = corpusOf(() => entries.map((entry) => `${entry.name} ${descriptionOf(entry)}`));
  const index = { ...bm25, byPrefix: groupByPrefix(bm25.postings.keys()), corpus };
  indexes.set(entries, index);
  return index;
}

/** The name counts twice: it is the author's shortest account of the entry. */
function documentOf(entry: Entry): string[] {
  const nameTerms = termsOf(entry.name);
  return [...nameTerms, ...nameTerms, ...termsOf(descriptionOf(entry))];
}
