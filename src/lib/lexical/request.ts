import { countTerms, saturate } from "./bm25.ts";
import { isEveryday } from "./everyday-words.ts";
import { termsOf } from "./terms.ts";

/** Of a longer request only the start and the end are read: people ask before or after what they paste. */
const MAX_CHARS = 4000;
/** Everyday words and quoted code still break ties, but say less about the subject. */
const INCIDENTAL_WEIGHT = 0.5;

const FENCED_CODE = /```.*?(?:```|$)/gs;
/** Stack traces and code pasted without a fence. A nested list item is still prose. */
const INDENTED_CODE = /^(?: {4}|\t)(?![ \t]*(?:[-*]|\d+\.) ).*/gm;
const PATH_LIKE = /[\w./\\-]+/g;
const EXTENSION = /(?<=\w)\.([a-z][a-z\d]{0,7})\.?$/;

export interface Request {
  /** Each distinct term, and how much it matters. */
  readonly weights: ReadonlyMap<string, number>;
  /** The terms of the user's own sentences, without code blocks and the names of files. */
  readonly prose: ReadonlySet<string>;
}

export function readRequest(text: string): Request {
  const pieces = text.length > MAX_CHARS ? [text.slice(0, MAX_CHARS / 2), text.slice(-MAX_CHARS / 2)] : [text];
  const bounded = pieces.join("\n");
  const prose = new Set(
    termsOf(bounded.replace(FENCED_CODE, " ").replace(INDENTED_CODE, "").replace(PATH_LIKE, keepFileType)),
  );
  const weights = new Map<string, number>();
  for (const [term, count] of countTerms(termsOf(bounded))) {
    weights.set(term, saturate(count) * (prose.has(term) && !isEveryday(term) ? 1 : INCIDENTAL_WEIGHT));
  }
  return { weights, prose };
}

/** `docker/report.pdf` is about a PDF, whatever it is called and wherever it lies. */
function keepFileType(word: string): string {
  return EXTENSION.exec(word)?.[1] ?? word;
}
