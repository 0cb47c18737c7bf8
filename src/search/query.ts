import { termsOf } from "../lexical/terms.ts";
import { definitionKey, flatten, keyOf, wordTerms } from "./code-terms.ts";

const K = (name: string, value: number): number => Number(process.env[name] ?? value);
/** A question is a sentence. Of a pasted page, the start is read. */
const MAX_QUERY_CHARS = 1000;
const MAX_WORDS = 32;
/** Code shortens words: `config`, `auth`, `util`. Shorter beginnings start too many unrelated words. */
const MIN_ABBREVIATION = K("MINAB", 3);
const ABBREVIATION_WEIGHT = K("AB", 0.4);
/** Two neighbouring words written as one identifier, such as `requestContext`. */
const PAIR_WEIGHT = K("PAIR", 0.5);

const WORD = /[\p{L}\p{M}\p{N}_$]+(?:-[\p{L}\p{N}]+)*/gu;
const IDENTIFIER_SHAPE = /[_$]|[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}/u;
const CAPITALISED = /^\p{Lu}\p{Ll}/u;

/** One idea of the query. A file scores for its best spelling. */
export interface Concept {
  readonly term: string;
  /** `word`: the user wrote it. `pair`: two words joined. `name`: a definition of exactly this. */
  readonly kind: "word" | "pair" | "name";
  readonly spellings: readonly { readonly key: number; readonly weight: number }[];
}

export interface Query {
  readonly text: string;
  readonly concepts: readonly Concept[];
  /** The terms of each word that the user wrote. */
  readonly words: readonly (readonly string[])[];
}

export function readQuery(query: string): Query {
  const text = query.slice(0, MAX_QUERY_CHARS).normalize("NFKC").trim();
  const written = (text.match(WORD) ?? []).slice(0, MAX_WORDS);
  const words = written.map(wordTerms).filter((terms) => terms.length > 0);
  const concepts = new Map<string, Concept>();
  for (const term of words.flat()) concepts.set(term, { term, kind: "word", spellings: spellingsOf(term) });
  written.forEach((word, at) => {
    const next = written[at + 1];
    const [term] = next && /^\w+$/.test(word + next) ? termsOf(flatten(word + next)) : [];
    if (term && !concepts.has(term))
      concepts.set(term, { term, kind: "pair", spellings: [{ key: keyOf(term), weight: PAIR_WEIGHT }] });
  });

  const isSymbol = !/\s/.test(text);
  written.forEach((word, at) => {
    const isName = isSymbol || IDENTIFIER_SHAPE.test(word) || (at > 0 && CAPITALISED.test(word));
    // In `Class.method` the last name is the one sought.
    const weight = isSymbol && at === written.length - 1 ? K("SYM", 3) : isName ? K("NAME", 1) : K("PLAIN", 0.2);
    if (!isName && wordTerms(word).length === 0) return;
    const spellings = [
      { key: definitionKey(word, "exact"), weight },
      { key: definitionKey(word, "any"), weight: weight * K("ANY", 0.6) },
    ];
    concepts.set(`=${word}`, { term: word, kind: "name", spellings });
  });
  return { text, words, concepts: [...concepts.values()] };
}

function spellingsOf(term: string): Concept["spellings"] {
  const spellings = [{ key: keyOf(term), weight: 1 }];
  if (!/^[a-z]+$/.test(term)) return spellings;
  for (let length = MIN_ABBREVIATION; length < Math.min(term.length, 9); length++)
    spellings.push({ key: keyOf(term.slice(0, length)), weight: ABBREVIATION_WEIGHT });
  return spellings;
}
