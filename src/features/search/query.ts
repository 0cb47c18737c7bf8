import { termsOf } from "../../lib/lexical/terms.ts";
import { otherFormsOf } from "./abbreviations.ts";
import { definitionKey, flatten, keyOf, wordTerms } from "./code-terms.ts";
import type { KeyFilter } from "./key-filter.ts";

/** Enough for a sentence. Of a longer query, only the start is read. */
const MAX_WORDS = 32;
/** Code shortens words: `config`, `auth`, `util`. Shorter beginnings start too many unrelated words. */
const MIN_ABBREVIATION = 3;
const MAX_ABBREVIATION = 6;
/** Nobody shortens a word by one letter. */
const MIN_SAVED = 2;
/** A beginning is often another word (`car`, `cart`), while a usual short form (`ctx`) seldom is. */
const ABBREVIATION_WEIGHT = 0.4;
const OTHER_FORM_WEIGHT = 0.8;
/** Two neighbouring words written as one identifier, such as `requestContext`. */
const PAIR_WEIGHT = 0.5;
/** What a definition of a query's word is worth: the surer it is that the word is a name, the more. */
const DEFINITION_WEIGHT = { wholeQuery: 3, nameInSentence: 1, plainWord: 0.2 } as const;
/** `Session` and `session` are often a class and a variable. The one that the user wrote comes first. */
const OTHER_CASE_SHARE = 0.6;

const WORD = /[\p{L}\p{M}\p{N}_$]+(?:-[\p{L}\p{N}]+)*/gu;
const IDENTIFIER_SHAPE = /[_$]|[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u;
const CAPITALISED = /^\p{Lu}\p{Ll}/u;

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
  readonly spellings: readonly Spelling[];
  /** The spellings that some file's text may hold. The others can still be in a path. */
  readonly held: readonly Spelling[];
}

export interface Query {
  readonly text: string;
  readonly concepts: readonly Concept[];
  /** The terms of each word that the user wrote. */
  readonly words: readonly (readonly string[])[];
}

export function readQuery(query: string, keys: KeyFilter): Query {
  const text = query.normalize("NFKC").trim();
  const written = (text.match(WORD) ?? []).slice(0, MAX_WORDS);
  const words = written.map(wordTerms).filter((terms) => terms.length > 0);
  const concepts = new Map<string, Omit<Concept, "held">>();
  for (const term of words.flat()) concepts.set(term, { term, kind: "word", spellings: spellingsOf(term) });
  written.forEach((word, at) => {
    const next = written[at + 1];
    const [term] = next && /^\w+$/.test(word + next) ? termsOf(flatten(word + next)) : [];
    if (term && !concepts.has(term))
      concepts.set(term, { term, kind: "pair", spellings: [spelling(term, PAIR_WEIGHT)] });
  });

  const isSymbol = !/\s/.test(text);
  written.forEach((word, at) => {
    const isName = isSymbol || IDENTIFIER_SHAPE.test(word) || (at > 0 && CAPITALISED.test(word));
    // In `Class.method` the last name is the one sought.
    const isSought = isSymbol && at === written.length - 1;
    const weight = DEFINITION_WEIGHT[isSought ? "wholeQuery" : isName ? "nameInSentence" : "plainWord"];
    if (!isName && wordTerms(word).length === 0) return;
    const spellings = [
      { term: word, key: definitionKey(word, "exact"), weight },
      { term: word, key: definitionKey(word, "any"), weight: weight * OTHER_CASE_SHARE },
    ];
    concepts.set(`=${word}`, { term: word, kind: "name", spellings });
  });
  const withHeld = [...concepts.values()].map((concept) => {
    return { ...concept, held: concept.spellings.filter(({ key }) => keys.mayHold(key)) };
  });
  return { text, words, concepts: withHeld };
}

function spelling(term: string, weight: number): Spelling {
  return { term, key: keyOf(term), weight };
}

function spellingsOf(term: string): Spelling[] {
  const spellings = [spelling(term, 1), ...otherFormsOf(term).map((form) => spelling(form, OTHER_FORM_WEIGHT))];
  if (!/^[a-z]+$/.test(term)) return spellings;
  for (let length = MIN_ABBREVIATION; length <= Math.min(term.length - MIN_SAVED, MAX_ABBREVIATION); length++)
    spellings.push(spelling(term.slice(0, length), ABBREVIATION_WEIGHT));
  return spellings;
}
