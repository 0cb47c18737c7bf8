import { stemmer } from "stemmer";
import { STOP_WORDS } from "./stop-words.ts";

/** Longer runs of letters are hashes or encoded data, not words. */
const MAX_WORD_LENGTH = 40;

/** A change of script ends a run, so `PDF를` holds `PDF`. Hiragana is left out: it spells Japanese grammar. */
const RUN = /([가-힣]+)|(\p{sc=Han}+|[ァ-ヺー]+)|(?:(?![가-힣\p{sc=Han}ぁ-ヿ])[\p{L}\p{M}\p{N}]){1,256}/gu;
/** The same runs for the usual text, found faster. */
const ASCII_RUN = /[A-Za-z\d]{1,256}/g;
const BEYOND_ASCII = /[^\p{ASCII}]/u;
/** Splits `parseURL` and `HTTPServer`, but not the plural in `URLs`. */
const CASE_CHANGE = /(?<=[\p{Ll}\d])(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}(?!s(?!\p{Ll}))\p{Ll})/u;

/** Particles, and the forms of 하다, 되다 and 주다 that turn a noun into a verb or a request. */
const KOREAN_ENDING =
  /(?:[하되][고기는다며면여지게]|[합됩입]니다|하세요|해서|해야|[해어아]?(?:줘|줄래|주세요)요?|들?(?:에서|에게|으로|부터|까지)[는도의]?|들?[을를은는에])$/;
/** These also end many nouns (평가, 경로, 결과), so they go only where two syllables remain. */
const KOREAN_SHORT_ENDING = /(?<=..)(?:들?[이가의와과도로만]|[들해할한된])$/;
const KOREAN_LONE_PARTICLE = /^[가의와과도로만랑나]$/;

/** Stemming is most of the cost, and most words recur. The limit keeps a long run from growing. */
const MAX_REMEMBERED = 10_000;
const remembered = new Map<string, string[]>();

/** The searchable terms of prose or code, in order and with repeats. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  if (!BEYOND_ASCII.test(text)) {
    for (const run of text.match(ASCII_RUN) ?? []) addIdentifier(terms, run);
    return terms;
  }
  for (const [run, korean, unspaced] of text.normalize("NFKC").matchAll(RUN)) {
    if (korean) addKorean(terms, korean);
    else if (unspaced) addBigrams(terms, unspaced);
    else addIdentifier(terms, run);
  }
  return terms;
}

function addIdentifier(terms: string[], identifier: string): void {
  for (const term of remembered.get(identifier) ?? remember(identifier)) terms.push(term);
}

function remember(identifier: string): string[] {
  if (remembered.size >= MAX_REMEMBERED) remembered.clear();
  const terms = identifierTerms(identifier);
  remembered.set(identifier, terms);
  return terms;
}

/** Keeps the whole beside its parts, so that `GitHub` meets both `github` and `git_hub`. */
function identifierTerms(identifier: string): string[] {
  const parts = identifier.split(CASE_CHANGE);
  return (parts.length > 1 ? [...parts, identifier] : parts)
    .map((part) => part.toLowerCase())
    .filter((word) => word.length > 1 && word.length <= MAX_WORD_LENGTH && !STOP_WORDS.has(word))
    .map((word) => stemmer(word));
}

function addKorean(terms: string[], word: string): void {
  const stem = word.replace(KOREAN_ENDING, "").replace(KOREAN_SHORT_ENDING, "");
  if (stem !== "" && !KOREAN_LONE_PARTICLE.test(stem) && !STOP_WORDS.has(stem)) addBigrams(terms, stem);
}

/** Overlapping pairs find a word inside a compound or an unspaced sentence, with no dictionary. */
function addBigrams(terms: string[], run: string): void {
  const characters = [...run];
  if (characters.length === 1) terms.push(run);
  for (let end = 2; end <= characters.length; end++) terms.push(characters.slice(end - 2, end).join(""));
}
