import { wordTerms } from "./code-terms.ts";
import { nameDefinedBy } from "./definitions.ts";
import { type Query, SURE_WEIGHT } from "./query.ts";
import type { Excerpt } from "./result.ts";

export const WORD = /[\p{L}\p{M}\p{N}_$]+/gu;
/** A line with no word, such as a closing bracket, tells nothing alone. */
const HAS_WORD = /[\p{L}\p{N}]/u;
/** Such as one of many parameters. */
const LIST_ITEM = /,\s*$/;

export interface Line {
  readonly number: number;
  readonly text: string;
  /** The words in it that match the query. */
  readonly matches: readonly string[];
}

/** An excerpt's lines, the most telling first: the best match, its definition, other matches, then what follows. */
export function keyLines({ excerpt, startLine }: Excerpt, query: Query): Line[] {
  const lines = excerpt.split(/\r?\n/).flatMap((text, at) => {
    if (!HAS_WORD.test(text)) return [];
    const matches = [...new Set(text.match(WORD))].filter((word) => countConcepts([word], query) > 0);
    const name = nameDefinedBy(text, text.search(/\S/));
    const inName = name ? countConcepts([name], query) : 0;
    return { number: startLine + at, text, matches, name, inName, inLine: countConcepts(matches, query) };
  });
  const [best] = lines.toSorted((a, b) => b.inName - a.inName || b.inLine - a.inLine);
  if (!best) return [];
  const definition = lines.findLast(({ number, name }) => name && number <= best.number) ?? best;
  const isDull = ({ number, text }: Line): number => Number(number < definition.number || LIST_ITEM.test(text));
  const others = lines.toSorted((a, b) => b.inLine - a.inLine || isDull(a) - isDull(b));
  return [...new Set([best, definition, ...others])];
}

function countConcepts(words: readonly string[], { concepts }: Query): number {
  const terms = words.flatMap(wordTerms);
  return concepts.filter(({ kind, held }) =>
    held.some(({ term, weight }) =>
      kind === "name" ? words.includes(term) : terms.includes(term) && (kind === "pair" || weight >= SURE_WEIGHT),
    ),
  ).length;
}
