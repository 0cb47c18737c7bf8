/** Shorter stems begin too many unrelated words. */
const MIN_STEM_LENGTH = 4;
/** A relative is only a likely match. */
const RELATIVE_WEIGHT = 0.5;

/** A vocabulary, grouped by how its terms begin. */
export type Families = ReadonlyMap<string, readonly string[]>;

export function groupFamilies(vocabulary: Iterable<string>): Families {
  const families = new Map<string, string[]>();
  for (const term of vocabulary) {
    const family = families.get(headOf(term)) ?? [];
    family.push(term);
    families.set(headOf(term), family);
  }
  return families;
}

/** Adds what stemming misses, where one term begins another: `postgres` and `postgresql`, `auth` and `authentication`. */
export function withRelatives(query: ReadonlyMap<string, number>, families: Families): Map<string, number> {
  const widened = new Map(query);
  for (const [term, weight] of query) {
    for (const other of families.get(headOf(term)) ?? []) {
      const related = other.startsWith(term) || term.startsWith(other);
      if (related && !widened.has(other)) widened.set(other, weight * RELATIVE_WEIGHT);
    }
  }
  return widened;
}

function headOf(term: string): string {
  return term.slice(0, MIN_STEM_LENGTH);
}
