import { nameParts } from "./code-terms.ts";
import type { Concept } from "./query.ts";

/** Any number of names hold one word of a query. Few hold two. */
const ONE_WORD_SHARE = 0.3;
/** The calls of this many of a file's best chunks are followed. */
const MAX_CALLERS = 10;
const CALLED = /(?<![\w$])[\w$]+(?=[(<])/g;

interface NamedForQuery {
  readonly chunk: number;
  /** The share of the name's words that the query has. */
  readonly fit: number;
}

interface ScoredFile {
  readonly symbols: string;
  readonly scores: ReadonlyMap<number, number>;
  textOf(chunk: number): string;
}

/**
 * One file's scores, raised for the definitions that are named for the query. Such a definition also gains from the
 * best chunk that calls it, since a caller's comment often has the words that the definition lacks.
 */
export function favourDefinitions(
  { symbols, scores, textOf }: ScoredFile,
  concepts: readonly Concept[],
  rarities: readonly number[],
): Map<number, number> {
  const names = symbols.split("\n");
  const namesIn = (chunk: number): string[] => names[chunk]?.match(/\S+/g) ?? [];
  const defined = new Map<string, NamedForQuery[]>();
  const raised = new Map<number, number>();
  for (const [chunk, score] of scores) {
    let best = 0;
    for (const name of namesIn(chunk)) {
      const { fit, worth } = matchName(name, concepts, rarities);
      if (fit > 0) defined.set(name, [...(defined.get(name) ?? []), { chunk, fit }]);
      best = Math.max(best, worth);
    }
    raised.set(chunk, score + best);
  }
  if (defined.size === 0) return raised;

  const gains = new Map<number, number>();
  for (const [caller, score] of [...scores].sort((a, b) => b[1] - a[1]).slice(0, MAX_CALLERS)) {
    for (const name of new Set(textOf(caller).match(CALLED))) {
      // A call of `get` or `send` may be to any object's method.
      const isOwn = /[_$A-Z]/.test(name) && !namesIn(caller).includes(name);
      const targets = (isOwn && defined.get(name)) || [];
      for (const { chunk, fit } of targets)
        gains.set(chunk, Math.max(gains.get(chunk) ?? 0, (score * fit) / targets.length));
    }
  }
  for (const [chunk, gain] of gains) raised.set(chunk, (raised.get(chunk) ?? 0) + gain);
  return raised;
}

function matchName(
  name: string,
  concepts: readonly Concept[],
  rarities: readonly number[],
): { fit: number; worth: number } {
  const parts = nameParts(name);
  let words = 0;
  let sum = 0;
  concepts.forEach(({ kind, held }, position) => {
    let best = 0;
    if (kind === "word") for (const { term, weight } of held) if (weight > best && parts.includes(term)) best = weight;
    words += Number(best > 0);
    sum += best * (rarities[position] ?? 0);
  });
  const fit = Math.min(1, words / (parts.length || 1));
  return { fit, worth: sum * fit * (words > 1 ? 1 : ONE_WORD_SHARE) };
}
