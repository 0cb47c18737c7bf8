import { countTerms, saturate } from "./bm25.ts";
import { isEveryday } from "./everyday-words.ts";
import { hasKorean } from "./korean/bridge.ts";
import { type TranslatedWord, translatedWords, withoutKorean } from "./korean/translated-words.ts";
import { splitRefusals } from "./refusals.ts";
import { termsOf } from "./terms.ts";

/** Of a longer request only the start and the end are read: people ask before or after what they paste. */
const MAX_CHARS = 4000;
/** Korean says as much in a third of the characters, and each costs far more to read. */
const MAX_TRANSLATED_CHARS = 1200;
/** A request with more terms than this, about two sentences, is likely to hold pasted text. Set on the false hints. */
export const MAX_TYPED_TERMS = 16;
/** Everyday words and quoted code still break ties, but say less about the subject. */
const INCIDENTAL_WEIGHT = 0.5;

const FENCED_CODE = /```.*?(?:```|$)/gs;
/** Stack traces and code pasted without a fence. A nested list item is still prose. */
const INDENTED_CODE = /^(?: {4}|\t)(?![ \t]*(?:[-*]|\d+\.) ).*/gm;
const PATH_LIKE = /[\w./\\-]+/g;
const EXTENSION = /(?<=\w)\.([a-z][a-z\d]{0,7})\.?$/;

/** One way to read a request: as it is written, or with its Korean in English. */
export interface Reading {
  /** Each distinct term, and how much it matters. */
  readonly weights: ReadonlyMap<string, number>;
  /** The terms of the user's own sentences, without code blocks and the names of files. */
  readonly prose: ReadonlySet<string>;
  /** The words that are in neither of those, since what they mean depends on the entry. */
  readonly translated: readonly TranslatedWord[];
}

export interface Request {
  readonly readings: readonly Reading[];
  /** The user's own sentences, less what they rule out. */
  readonly sentences: string;
  /** The terms of what they rule out. */
  readonly refused: ReadonlySet<string>;
}

/** @param corpus The English words that a Korean loanword could mean. */
export function readRequest(text: string, corpus: Iterable<string>): Request {
  const bounded = endsOf(text, MAX_CHARS).normalize("NFKC");
  const { asked: sentences, refused } = splitRefusals(
    bounded.replace(FENCED_CODE, " ").replace(INDENTED_CODE, "").replace(PATH_LIKE, keepFileType),
  );
  const readings = [readingOf(bounded, sentences, refused)];
  if (hasKorean(sentences)) {
    const english = readingOf(withoutKorean(bounded), withoutKorean(sentences), withoutKorean(refused));
    readings.push({
      ...english,
      translated: translatedWords(endsOf(sentences, MAX_TRANSLATED_CHARS), corpus, english.prose),
    });
  }
  const refusedSenses = translatedWords(endsOf(refused, MAX_TRANSLATED_CHARS), corpus).flatMap(
    ({ senses }) => senses[0] ?? [],
  );
  return { readings, sentences, refused: new Set([...termsOf(refused), ...refusedSenses]) };
}

function endsOf(text: string, maxChars: number): string {
  return text.length > maxChars ? `${text.slice(0, maxChars / 2)}\n${text.slice(-maxChars / 2)}` : text;
}

function readingOf(text: string, sentences: string, refused: string): Reading {
  const prose = new Set(termsOf(sentences));
  // What is ruled out still tells the subject: "a password without spaces".
  const own = new Set([...prose, ...termsOf(refused)]);
  const weights = new Map<string, number>();
  for (const [term, count] of countTerms(termsOf(text))) {
    weights.set(term, saturate(count) * (own.has(term) ? weightOf(term) : INCIDENTAL_WEIGHT));
  }
  return { weights, prose, translated: [] };
}

/** How much a term of the user's own sentences matters. */
export function weightOf(term: string): number {
  return isEveryday(term) ? INCIDENTAL_WEIGHT : 1;
}

/** `docker/report.pdf` is about a PDF, whatever it is called and wherever it lies. */
function keepFileType(word: string): string {
  return EXTENSION.exec(word)?.[1] ?? word;
}
