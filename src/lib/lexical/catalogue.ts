import { type Bm25Index, indexDocuments, scoreDocuments } from "./bm25.ts";
import { isEveryday } from "./everyday-words.ts";
import { groupByPrefix, type TermsByPrefix, withPrefixMatches } from "./prefix-matches.ts";
import { type Request, readRequest } from "./request.ts";
import { termsOf } from "./terms.ts";

/** A short catalogue is scored as if it were this long, so that one bar serves one skill and thirty. */
const MIN_CATALOGUE_SIZE = 30;
/** Twice what the Agent Skills format allows. Tool descriptions that run longer go on about parameters. */
const MAX_DESCRIPTION_CHARS = 2048;
/** The best score, less this share of the second, rewards both a strong match and a clear one. */
const RIVAL_SHARE = 0.75;
/** Set on half of the selection benchmark's cases, where a little over four picks in five are then right. */
const MIN_LEAD = 1.9;
/** A request that says an entry's name needs less other support, such as "use playwright to check the cart". */
const NAMED_BAR_SHARE = 0.75;
/** With no word of the name to go on, one in this many of the request's terms must match. A guess. */
const MAX_TERMS_PER_MATCH = 8;

const DISCLAIMER = /\b(?:(?:do not|don['’]t|never) (?:use|trigger|activate)|not for)\b.*?(?:\.\s|$)/gim;

interface Entry {
  readonly name: string;
  readonly description: string;
}

interface Ranking<Item> {
  /** Best first. Equal scores keep the catalogue's order. */
  readonly ranked: readonly { readonly entry: Item; readonly score: number }[];
  /** The first, when the request is plainly about it and no other comes close. */
  readonly winner: Item | undefined;
}

interface Index extends Bm25Index {
  readonly byPrefix: TermsByPrefix;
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
  const request = readRequest(text);
  const index = indexOf(entries);
  const scores = scoreDocuments(index, withPrefixMatches(request.weights, index.byPrefix), MIN_CATALOGUE_SIZE);
  const ranked = entries
    .map((entry, position) => ({ entry, score: scores[position] ?? 0 }))
    .sort((a, b) => b.score - a.score);
  const best = ranked[0];
  const rival = ranked[1]?.score ?? 0;
  const wins = best && best.score > rival && best.score - RIVAL_SHARE * rival >= barFor(best.entry, request);
  return { ranked, winner: wins ? best.entry : undefined };
}

function indexOf(entries: readonly Entry[]): Index {
  const known = indexes.get(entries);
  if (known) return known;
  const bm25 = indexDocuments(entries.map(documentOf));
  const index = { ...bm25, byPrefix: groupByPrefix(bm25.postings.keys()) };
  indexes.set(entries, index);
  return index;
}

/** The name counts twice: it is the author's shortest account of the entry. */
function documentOf({ name, description }: Entry): string[] {
  const nameTerms = termsOf(name);
  return [...nameTerms, ...nameTerms, ...termsOf(description.slice(0, MAX_DESCRIPTION_CHARS))];
}

/** The lead that an entry needs. A long request matches more words by chance, so the bar rises with its length. */
function barFor(entry: Entry, { prose }: Request): number {
  const bar = MIN_LEAD * Math.sqrt(prose.size);
  if (isNamed(entry, prose)) return bar * NAMED_BAR_SHARE;
  return isDescribed(entry, prose) ? bar : Number.POSITIVE_INFINITY;
}

/** The request holds the whole name, and that is more than one everyday word such as `fix`. */
function isNamed({ name }: Entry, prose: ReadonlySet<string>): boolean {
  const terms = termsOf(name);
  return terms.every((term) => prose.has(term)) && (terms.length > 1 || !terms.every(isEveryday));
}

/**
 * One shared word is chance. It takes a telling word of the name and any other, or several telling words.
 * What an entry says it is not for does not count.
 */
function isDescribed({ name, description }: Entry, prose: ReadonlySet<string>): boolean {
  const nameTerms = termsOf(name);
  const purpose = termsOf(description.slice(0, MAX_DESCRIPTION_CHARS).replace(DISCLAIMER, " "));
  const shared = [...new Set([...nameTerms, ...purpose])].filter((term) => prose.has(term));
  const telling = shared.filter((term) => !isEveryday(term));
  if (telling.some((term) => nameTerms.includes(term))) return shared.length > 1;
  return telling.length > 1 && prose.size <= MAX_TERMS_PER_MATCH * telling.length;
}
