/** Shorter stems begin too many unrelated words. */
const MIN_STEM_LENGTH = 4;
/** Two terms that begin alike are only likely to mean the same. */
const PREFIX_MATCH_WEIGHT = 0.5;

/** A vocabulary, grouped by how its terms begin. */
export type TermsByPrefix = ReadonlyMap<string, readonly string[]>;

export function groupByPrefix(vocabulary: Iterable<string>): TermsByPrefix {
  const byPrefix = new Map<string, string[]>();
  for (const term of vocabulary) {
    const group = byPrefix.get(prefixOf(term)) ?? [];
    group.push(term);
    byPrefix.set(prefixOf(term), group);
  }
  return byPrefix;
}

/** Adds what stemming misses, where one term begins another: `postgres` and `postgresql`, `auth` and `authentication`. */
export function withPrefixMatches(query: ReadonlyMap<string, number>, byPrefix: TermsByPrefix): Map<string, number> {
  const widened = new Map(query);
  for (const [term, weight] of query) {
    for (const other of byPrefix.get(prefixOf(term)) ?? []) {
      const related = other.startsWith(term) || term.startsWith(other);
      if (related && !widened.has(other)) widened.set(other, weight * PREFIX_MATCH_WEIGHT);
    }
  }
  return widened;
}

function prefixOf(term: string): string {
  return term.slice(0, MIN_STEM_LENGTH);
}
