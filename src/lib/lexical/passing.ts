import { isAboutAnyProgram, isEveryday } from "./everyday-words.ts";
import { soundsLike } from "./korean/sound.ts";
import { type TranslatedWord, translatedWords } from "./korean/translated-words.ts";
import { isAlsoOrdinary } from "./ordinary-names.ts";
import { termsOf } from "./terms.ts";

/** Only a name has a capital inside a sentence. */
const PROPER_NAME = /(?<=[a-z,] )[A-Z][a-z]+\b/g;
const ACTIVITY = /[a-z]+ing\b/g;
const WORD_IN_CONTEXT = /(?<=(\b(?:a|an|the|some|no) )?)\b[A-Za-z]+\b(?=(?: ([a-z]+))?)/g;
/** What follows a name that is the subject of a complaint, or ends its phrase. */
const NO_NOUN = /(?:ed|ing|ly)$|^(?:crashes|hangs|dies|exits|throws|says|seems|refuses|broke|won|today|tomorrow)$/;

interface Mentions {
  readonly sentences: string;
  readonly translated: readonly TranslatedWord[];
}

/**
 * Whether the request has a product's name only as an ordinary word: "two linear models", "the notion of a user",
 * `선형 모델`. It is then in lower case, and describes a noun that the entry does not know or has an article.
 *
 * @param known The terms of the entry.
 */
export function isPassing(term: string, request: Mentions, description: string, known: ReadonlySet<string>): boolean {
  const name = description
    .match(PROPER_NAME)
    ?.find((word) => termsOf(word)[0] === term)
    ?.toLowerCase();
  if (name === undefined) return false;
  const isForeign = (terms: readonly string[]): boolean =>
    terms.length > 0 && !terms.some((next) => isEveryday(next) || (known.has(next) && !isAboutAnyProgram(next)));

  const english = [...request.sentences.matchAll(WORD_IN_CONTEXT)]
    .filter(([word]) => termsOf(word).includes(term))
    .map(([word, article, next = ""]) => {
      if (word !== word.toLowerCase() || !isAlsoOrdinary(term)) return false;
      if (termsOf(next).length === 0) return article !== undefined;
      return !NO_NOUN.test(next) && isForeign(termsOf(next));
    });
  // Korean writes a name by its sound, and translates the ordinary word.
  const korean = request.translated
    .filter(({ senses }) => senses.flat().includes(term))
    .map(({ word }) => {
      return soundsLike(word, [name]).length === 0 && isForeign(termsAfter(word, request.sentences));
    });
  const mentions = [...english, ...korean];
  return mentions.length > 0 && mentions.every(Boolean);
}

/** Whether the request has the activity that an entry is named for only to describe a thing: "the debug prints", `디버그 로그`. */
export function isModifier(term: string, { sentences, translated }: Mentions, name: string): boolean {
  if (!name.match(ACTIVITY)?.some((word) => termsOf(word)[0] === term)) return false;
  const english = [...sentences.matchAll(WORD_IN_CONTEXT)]
    .filter(([word]) => termsOf(word).includes(term))
    .map(([word, article, next = ""]) => !word.endsWith("ing") && article !== undefined && termsOf(next).length > 0);
  const korean = translated
    .filter(({ senses }) => senses.flat().includes(term))
    .map(({ word }) => soundsLike(word, [term]).length > 0 && termsAfter(word, sentences).length > 0);
  const mentions = [...english, ...korean];
  return mentions.length > 0 && mentions.every(Boolean);
}

/** What the Korean word that follows `word`, with no particle between them, can mean. */
function termsAfter(word: string, sentences: string): string[] {
  const next = new RegExp(`${word} ?([가-힣]{2,})`).exec(sentences)?.[1] ?? "";
  return translatedWords(next, [])[0]?.senses.flat() ?? [];
}
