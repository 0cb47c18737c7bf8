import { descriptionOf, type Entry } from "./entry.ts";
import { isAboutAnyProgram, isEveryday } from "./everyday-words.ts";
import { termsAsMeant } from "./korean/translated-words.ts";
import { isModifier, isPassing } from "./passing.ts";
import { MAX_TYPED_TERMS, type Reading, type Request } from "./request.ts";
import { termsOf } from "./terms.ts";

/** Set on half of the selection benchmark's cases, where a little over four picks in five are then right. */
const MIN_LEAD = 1.9;
/** A request that says an entry's name needs less other support, such as "use playwright to check the cart". */
const NAMED_BAR_SHARE = 0.75;
/** With no word of the name to go on, one in this many of the request's terms must match. A guess. */
const MAX_TERMS_PER_MATCH = 8;
/** A word of the name allows a request twice as long. Set on the false hints. */
const MAX_TERMS_PER_MATCH_WITH_NAME = 16;
/** An entry longer than about a sentence shares two words with many a request by chance. Set on the false hints. */
const MAX_TERMS_FOR_TWO_MATCHES = 15;

const NUMBER = /^\d/;
/** A word of Korean, Chinese or Japanese makes several terms, so their number does not tell a long entry. */
const SYLLABLE_PAIR = /[\p{sc=Hangul}\p{sc=Han}\p{sc=Katakana}]/u;
const DISCLAIMER = /\b(?:(?:do not|don['’]t|never) (?:use|trigger|activate)|not for)\b.*?(?:\.\s|$)/gim;

type Terms = ReadonlySet<string>;

/**
 * The lead that an entry needs, which is infinite unless the request asks for it. A long request matches more words by
 * chance, so the bar rises with its length.
 */
export function barFor(entry: Entry, { sentences }: Request, reading: Reading): number {
  // What an entry says it is not for does not count.
  const purpose = descriptionOf(entry).replace(DISCLAIMER, " ");
  const name = new Set(termsOf(entry.name));
  const known = new Set([...name, ...termsOf(purpose)]);
  const prose = new Set([...reading.prose, ...termsAsMeant(reading.translated, name, known)]);
  const [only, other] = tellingOf(known).filter((term) => prose.has(term) && !isAboutAnyProgram(term));
  const mentions = { sentences, translated: reading.translated };
  if (only && !other && (isPassing(only, mentions, purpose, known) || isModifier(only, mentions, entry.name)))
    return Number.POSITIVE_INFINITY;

  const bar = MIN_LEAD * Math.sqrt(lengthOf(prose, known));
  if (isNamed(name, prose)) return bar * NAMED_BAR_SHARE;
  return isDescribed(name, known, prose) ? bar : Number.POSITIVE_INFINITY;
}

/** The dates and amounts that a user types are arguments, and do not make the request about more things. */
function lengthOf(prose: Terms, known: Terms): number {
  if (prose.size > MAX_TYPED_TERMS) return prose.size;
  return [...prose].filter((term) => known.has(term) || !NUMBER.test(term)).length;
}

/** The request rules out a telling word of the name, and asks for none: "build the image without Docker". */
export function isRefused({ name }: Entry, { readings, refused }: Request): boolean {
  if (refused.size === 0) return false;
  const telling = tellingOf(termsOf(name));
  const isAskedIn = ({ prose, translated }: Reading): boolean =>
    telling.some((term) => prose.has(term) || translated.some(({ senses }) => senses.flat().includes(term)));
  return telling.some((term) => refused.has(term)) && !readings.some(isAskedIn);
}

/** The request holds the whole name, and that is more than one everyday word such as `fix`. */
function isNamed(name: Terms, prose: Terms): boolean {
  return [...name].every((term) => prose.has(term)) && (name.size > 1 || tellingOf(name).length > 0);
}

/** One shared word is chance. It takes a telling word of the name and any other, or several telling words. */
function isDescribed(name: Terms, known: Terms, prose: Terms): boolean {
  const shared = [...known].filter((term) => prose.has(term));
  const telling = tellingOf(shared);
  if (telling.some((term) => name.has(term))) {
    return shared.length > 1 && prose.size <= MAX_TERMS_PER_MATCH_WITH_NAME * telling.length;
  }
  const words = [...known].filter((term) => !SYLLABLE_PAIR.test(term));
  const twoSuffice = words.length <= MAX_TERMS_FOR_TWO_MATCHES && !telling.some(isAboutAnyProgram);
  return telling.length >= (twoSuffice ? 2 : 3) && prose.size <= MAX_TERMS_PER_MATCH * telling.length;
}

function tellingOf(terms: Iterable<string>): string[] {
  return [...terms].filter((term) => !isEveryday(term));
}
