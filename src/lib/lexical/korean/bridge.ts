import { type Entry, lookUp } from "./dictionary.ts";
import { isEnding, stemsOf } from "./endings.ts";
import { soundsLike } from "./sound.ts";

/** Longer than any word of the vocabulary, and than any loanword. */
const MAX_WORD_SYLLABLES = 12;
/** A longer run is a sentence typed without spaces, and is only scanned for the words in it. */
const MAX_RUN_SYLLABLES = 20;
/** A compound is written across at most this many runs, as in `엔드 투 엔드`. */
const MAX_COMPOUND_RUNS = 3;

const HANGUL = /[가-힣ᄀ-ᄒ]/;
const PHRASE = /[가-힣]+(?: [가-힣]+)*/g;
/** What a particle can follow, as in `PDF를` and `"main"에서`. */
const WORD_END = /[\w)\]"'`’”+#%]/;

export interface KoreanWord {
  /** As the text has it, without its particles or verb ending. */
  readonly word: string;
  /** English words or phrases in lower case, unstemmed, likeliest first. None for a word that is not known. */
  readonly senses: readonly string[];
}

export function hasKorean(text: string): boolean {
  return HANGUL.test(text);
}

/**
 * The Korean words of a text, in order and with repeats, less those that are only grammar or politeness.
 * The senses of a word are alternatives: score the best of them, not their sum. Text with no Korean loads nothing.
 *
 * @param corpus The English words that could be meant, in lower case and unstemmed. A word that the vocabulary lacks
 * gets those that sound like it. They are read once for each object: pass the same one again, and never change it.
 */
export function englishSenses(text: string, corpus?: Iterable<string>): KoreanWord[] {
  if (!hasKorean(text)) return [];
  const composed = text.normalize("NFKC");
  return [...composed.matchAll(PHRASE)].flatMap(({ 0: phrase, index }) => {
    const runs = phrase.split(" ");
    const isAttached = WORD_END.test(composed[index - 1] ?? "") && isEnding(runs[0] ?? "", "noun");
    return readRuns(isAttached ? runs.slice(1) : runs, corpus);
  });
}

function readRuns(runs: readonly string[], corpus: Iterable<string> | undefined): KoreanWord[] {
  const words: KoreanWord[] = [];
  for (let at = 0; at < runs.length; ) {
    const compound = compoundOf(runs.slice(at, at + MAX_COMPOUND_RUNS));
    const run = runs[at] ?? "";
    const known = compound?.words ?? split(run);
    words.push(...(known?.filter(({ senses }) => senses.length > 0) ?? readUnknown(run, corpus)));
    at += compound?.runs ?? 1;
  }
  return words;
}

/** One word that begins with the first run and reaches into a later one, such as `풀 리퀘스트를`. */
function compoundOf(runs: readonly string[]): { words: KoreanWord[]; runs: number } | undefined {
  for (let count = runs.length; count > 1; count--) {
    const [before, last] = [runs.slice(0, count - 1), runs[count - 1]];
    const [joined, spaced] = [before.join(""), `${before.join(" ")} `];
    // Two syllables meet by chance, as in `이 상태`, unless the vocabulary spaces them too, as in `할 일`.
    const words = split(joined + last, Math.max(joined.length + 1, 3)) ?? split(spaced + last, spaced.length + 1);
    if (words) return { words, runs: count };
  }
  return undefined;
}

/** The run as known words and one ending, longest words first. Nothing if any of it is left over. */
function split(run: string, minFirst = 1, followsWord = false): KoreanWord[] | undefined {
  if (run.length > MAX_RUN_SYLLABLES) return undefined;
  for (let length = Math.min(run.length, MAX_WORD_SYLLABLES); length >= minFirst; length--) {
    const [word, rest] = [run.slice(0, length), run.slice(length)];
    const entries = lookUp(word).filter((entry) => !followsWord || canEndCompound(word, entry));
    const whole = entries.find(({ kind }) => isEnding(rest, kind));
    if (whole) return [{ word, senses: whole.senses }];
    const first = entries.find(({ kind, senses }) => kind === "noun" && senses.length > 0);
    // Nearly any Sino-Korean word could be read as two words of one syllable.
    const others = first && split(rest, length === 1 ? 2 : 1, true);
    if (others) return [{ word, senses: first.senses }, ...others];
  }
  return undefined;
}

function canEndCompound(word: string, { kind, senses }: Entry): boolean {
  return word.length > 1 || (kind === "noun" && senses.length > 0);
}

/** A loanword by its sound, or else the known words inside the run and whatever lies between them. */
function readUnknown(run: string, corpus: Iterable<string> | undefined): KoreanWord[] {
  if (isEnding(run, "noun")) return [];
  const whole = unknownWord(run, corpus);
  if (whole.senses.length > 0) return [whole];
  const words: KoreanWord[] = [];
  let gap = "";
  const closeGap = (): void => {
    if (gap.length > 1 && !isEnding(gap, "noun")) words.push(unknownWord(gap, corpus));
    gap = "";
  };
  for (let at = 0; at < run.length; ) {
    const found = longestWordOf(run.slice(at, at + MAX_WORD_SYLLABLES));
    if (found) closeGap();
    else gap += run[at];
    if (found?.senses.length) words.push(found);
    at += found?.word.length ?? 1;
  }
  closeGap();
  return words;
}

function longestWordOf(text: string): KoreanWord | undefined {
  for (let length = text.length; length > 1; length--) {
    const [entry] = lookUp(text.slice(0, length));
    if (entry) return { word: text.slice(0, length), senses: entry.senses };
  }
  return undefined;
}

/** The last syllable of `트렐로` may be a particle or not, so each stem is tried. */
function unknownWord(run: string, corpus: Iterable<string> | undefined): KoreanWord {
  const stems = stemsOf(run, MAX_WORD_SYLLABLES);
  for (const word of stems) {
    const senses = soundsLike(word, corpus);
    if (senses.length > 0) return { word, senses };
  }
  return { word: stems.at(-1) ?? run, senses: [] };
}
