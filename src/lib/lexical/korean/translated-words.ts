import { termsOf } from "../terms.ts";
import { englishSenses } from "./bridge.ts";

/** One Korean word of a request. However many senses it has, it stands for one of them at a time. */
export interface TranslatedWord {
  readonly word: string;
  /** The terms of each sense, likeliest first. None for a word that is not known. */
  readonly senses: readonly (readonly string[])[];
}

/** The distinct Korean words of a text. No term is given twice, nor one of `taken`, so synonyms do not add up. */
export function translatedWords(
  text: string,
  corpus: Iterable<string>,
  taken: Iterable<string> = [],
): TranslatedWord[] {
  const given = new Set(taken);
  const claim = (terms: readonly string[]): boolean => {
    const isNew = terms.some((term) => !given.has(term));
    for (const term of terms) given.add(term);
    return isNew;
  };
  const distinct = new Map(englishSenses(text, corpus).map(({ word, senses }) => [word, senses.map(termsOf)]));
  // A word's likeliest sense is its own, even where an earlier word can mean that too.
  const words = [...distinct].filter(([, [likeliest]]) => !likeliest || claim(likeliest));
  return words.map(([word, senses]) => ({ word, senses: senses.filter((terms, at) => at === 0 || claim(terms)) }));
}

/** The terms of the words, each in the sense that the first of `vocabularies` to hold one holds, or else its likeliest. */
export function termsAsMeant(words: readonly TranslatedWord[], ...vocabularies: ReadonlySet<string>[]): string[] {
  return words.flatMap(({ word, senses }) => {
    const held = vocabularies.flatMap((known) => senses.filter((terms) => terms.every((term) => known.has(term))));
    return held[0] ?? senses[0] ?? [word];
  });
}

/** The words of English text as `englishSenses` wants them, found only if a word has to be matched by its sound. */
export function corpusOf(texts: () => readonly string[]): Iterable<string> {
  return {
    *[Symbol.iterator]() {
      for (const text of texts()) yield* text.toLowerCase().match(/[a-z]+/g) ?? [];
    },
  };
}

export function withoutKorean(text: string): string {
  return text.replace(/[가-힣]+/g, " ");
}
