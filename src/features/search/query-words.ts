import { englishSenses, hasKorean } from "../../lib/lexical/korean/bridge.ts";

/** Enough for a sentence. Of a longer query, only the start is read. */
const MAX_WORDS = 32;
const WORD = /[\p{L}\p{M}\p{N}_$]+(?:-[\p{L}\p{N}]+)*/gu;
/** Other text, then a Korean phrase. The first tells whether the phrase starts with a particle, as in `PDF를`. */
const UP_TO_KOREAN = /([^가-힣]*)[가-힣 ]*/g;

export interface WrittenWord {
  readonly word: string;
  /** The English that a Korean word may stand for, likeliest first. */
  readonly senses: readonly string[];
}

/** In order. `corpus` holds the English words that a Korean loanword may spell. */
export function wordsIn(text: string, corpus?: Iterable<string>): WrittenWord[] {
  const plain = (part: string): WrittenWord[] => (part.match(WORD) ?? []).map((word) => ({ word, senses: [] }));
  const words = hasKorean(text)
    ? [...text.matchAll(UP_TO_KOREAN)].flatMap(([part, other = ""]) => [
        ...plain(other),
        ...englishSenses(part, corpus),
      ])
    : plain(text);
  return words.slice(0, MAX_WORDS);
}
