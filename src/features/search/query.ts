import { termsOf } from "../../lib/lexical/terms.ts";
import { definitionKey, flatten, keyOf, wordTerms } from "./code-terms.ts";
import type { KeyFilter } from "./key-filter.ts";
import { type WrittenWord, wordsIn } from "./query-words.ts";
import { otherFormsOf } from "./word-forms.ts";

/** Code shortens words: `config`, `auth`, `util`. Shorter beginnings start too many unrelated words. */
const MIN_ABBREVIATION = 3;
const MAX_ABBREVIATION = 6;
/** Nobody shortens a word by one letter. */
const MIN_SAVED = 2;
/** A beginning is often another word (`car`, `cart`), while a usual short form (`ctx`) seldom is. */
const ABBREVIATION_WEIGHT = 0.4;
const OTHER_FORM_WEIGHT = 0.8;
/** A spelling worth less may well be another word, and does not show that the code has this one. */
export const SURE_WEIGHT = 0.6;
/** Two neighbouring words written as one identifier, such as `requestContext`. */
const PAIR_WEIGHT = 0.3;
/** What a definition of a query's word is worth: the surer it is that the word is a name, the more. */
const DEFINITION_WEIGHT = { wholeQuery: 3, nameInSentence: 1, plainWord: 0.2 } as const;
/** `Session` and `session` are often a class and a variable. The one that the user wrote comes first. */
const OTHER_CASE_SHARE = 0.6;
/** Each sense of a Korean word after the likeliest. */
const LATER_SENSE_SHARE = 0.8;
/** As many as the longest English query has. */
const MAX_KOREAN_TERMS = 64;

const IDENTIFIER_SHAPE = /[_$]|[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u;
const CAPITALISED = /^\p{Lu}\p{Ll}/u;
/** No English word, so a name when it stands between spaces. */
const LETTER = /^[b-hj-z]$/;

interface Spelling {
  readonly term: string;
  readonly key: number;
  readonly weight: number;
}

/** One idea of the query. A file scores for its best spelling. */
export interface Concept {
  readonly term: string;
  /** `word`: the user wrote it. `pair`: two words joined. `name`: a definition of exactly this. */
  readonly kind: "word" | "pair" | "name";
  /** The term itself, or the English senses of a Korean word. */
  readonly meanings: readonly Spelling[];
  /** Those, and their short or long forms. */
  readonly spellings: readonly Spelling[];
  /** The spellings that some file's text may hold. The others can still be in a path. */
  readonly held: readonly Spelling[];
}

export interface Word {
  readonly text: string;
  /** Each is the positions of the concepts that make up the word. A Korean word has its own, and an English one. */
  readonly readings: readonly (readonly number[])[];
}

export interface Query {
  /** Followed by the likeliest sense of each Korean word. */
  readonly text: string;
  readonly concepts: readonly Concept[];
  readonly words: readonly Word[];
}

/** `corpus` holds the English words that a Korean loanword may spell. */
export function readQuery(query: string, keys: Pick<KeyFilter, "mayHold">, corpus?: Iterable<string>): Query {
  const text = query.normalize("NFKC").trim();
  const written = wordsIn(text, corpus);
  const concepts: Concept[] = [];
  const add = (kind: Concept["kind"], meanings: readonly Spelling[]): number[] => {
    const term = meanings.map((meaning) => meaning.term).join();
    const known = concepts.findIndex((other) => other.term === term && (other.kind === "name") === (kind === "name"));
    if (known >= 0) return [known];
    if (meanings.length === 0) return [];
    const spellings = kind === "word" ? meanings.flatMap(withOtherForms) : meanings;
    const held = spellings.filter(({ key }) => keys.mayHold(key));
    return [concepts.push({ term, kind, meanings, spellings, held }) - 1];
  };
  const addTerm = (term: string): number[] => add("word", [spelling(term, 1)]);

  const words = written.flatMap(({ word, senses }): Word[] => {
    const both = [wordTerms(word).flatMap(addTerm), add("word", senses.flatMap(meaningsOf))];
    const readings = both.filter((reading) => reading.length > 0);
    return readings.length > 0 ? [{ text: word, readings }] : [];
  });
  // The index has a Korean comment's words as they were written, and not as the vocabulary divides them.
  for (const term of termsOf(text.replace(/[^가-힣]+/g, " ")).slice(0, MAX_KOREAN_TERMS)) addTerm(term);
  written.forEach((word, at) => {
    add("pair", joined(word, written[at + 1]));
    add("name", definitionsOf(word, definitionWeight(text, written, at)));
  });
  return { text: [text, ...written.flatMap(({ senses }) => senses.slice(0, 1))].join(" "), words, concepts };
}

function spelling(term: string, weight: number): Spelling {
  return { term, key: keyOf(term), weight };
}

/** A phrase is worth most as one identifier, and a share of that for each of its words. */
function meaningsOf(sense: string, place: number): Spelling[] {
  const weight = place === 0 ? 1 : LATER_SENSE_SHARE;
  const parts = termsOf(sense);
  const whole = parts.length > 1 ? termsOf(flatten(sense)) : [];
  return [
    ...whole.map((term) => spelling(term, weight)),
    ...parts.map((term) => spelling(term, weight / Math.sqrt(parts.length))),
  ];
}

function withOtherForms(full: Spelling): Spelling[] {
  const { term, weight } = full;
  const spellings = [full, ...otherFormsOf(term).map((form) => spelling(form, weight * OTHER_FORM_WEIGHT))];
  if (!/^[a-z]+$/.test(term)) return spellings;
  for (let length = MIN_ABBREVIATION; length <= Math.min(term.length - MIN_SAVED, MAX_ABBREVIATION); length++)
    spellings.push(spelling(term.slice(0, length), weight * ABBREVIATION_WEIGHT));
  return spellings;
}

function joined(first: WrittenWord, next: WrittenWord | undefined): Spelling[] {
  const inEnglish = ({ word, senses }: WrittenWord): readonly string[] => (senses.length > 0 ? senses : [word]);
  return (next ? inEnglish(first).flatMap((start) => inEnglish(next).map((end) => start + end)) : [])
    .filter((pair) => /^\w+$/.test(pair))
    .flatMap((pair) => termsOf(flatten(pair)))
    .map((term) => spelling(term, PAIR_WEIGHT));
}

/** Nothing for a word that is only grammar. */
function definitionWeight(text: string, written: readonly WrittenWord[], at: number): number {
  const word = written[at]?.word ?? "";
  // In `Class.method` the last name is the one sought.
  if (!/\s/.test(text)) return DEFINITION_WEIGHT[at === written.length - 1 ? "wholeQuery" : "nameInSentence"];
  const isLetter = LETTER.test(word) && ` ${text} `.includes(` ${word} `);
  if (isLetter || IDENTIFIER_SHAPE.test(word) || (at > 0 && CAPITALISED.test(word)))
    return DEFINITION_WEIGHT.nameInSentence;
  return wordTerms(word).length > 0 ? DEFINITION_WEIGHT.plainWord : 0;
}

function definitionsOf({ word, senses }: WrittenWord, weight: number): Spelling[] {
  if (weight === 0) return [];
  return [
    // People leave out a sigil when they ask for a name.
    ...[word, `$${word}`].map((term) => ({ term, key: definitionKey(term, "exact"), weight })),
    ...[word, ...senses].map((term) => ({ term, key: definitionKey(term, "any"), weight: weight * OTHER_CASE_SHARE })),
  ];
}
