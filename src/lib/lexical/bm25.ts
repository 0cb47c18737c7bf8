/** The usual BM25 constants: how fast repeats stop counting, and how much a long document is marked down. */
const K1 = 1.2;
const B = 0.75;

export interface Bm25Index {
  readonly size: number;
  /** For each term, the positions of the documents that hold it and its weight in each. */
  readonly postings: ReadonlyMap<string, ReadonlyMap<number, number>>;
}

export function indexDocuments(documents: readonly (readonly string[])[]): Bm25Index {
  const meanLength = documents.reduce((sum, terms) => sum + terms.length, 0) / documents.length;
  const postings = new Map<string, Map<number, number>>();
  documents.forEach((terms, position) => {
    for (const [term, count] of countTerms(terms)) {
      const weights = postings.get(term) ?? new Map<number, number>();
      postings.set(term, weights.set(position, saturate(count, terms.length / meanLength)));
    }
  });
  return { size: documents.length, postings };
}

/**
 * One score for each document, in their order. `query` maps each term to how much it matters.
 * Rarity is judged as if there were at least `minSize` documents, since among two or three no word is rare.
 */
export function scoreDocuments(index: Bm25Index, query: ReadonlyMap<string, number>, minSize = 0): number[] {
  const scores = new Array<number>(index.size).fill(0);
  const size = Math.max(index.size, minSize);
  for (const [term, importance] of query) {
    const weights = index.postings.get(term);
    if (!weights) continue;
    const rarity = rarityOf(weights.size, size);
    weights.forEach((weight, position) => {
      scores[position] = (scores[position] ?? 0) + importance * rarity * weight;
    });
  }
  return scores;
}

/** How much a term tells, when `holders` of `size` documents have it. */
export function rarityOf(holders: number, size: number): number {
  return Math.log(1 + (size - holders + 0.5) / (holders + 0.5));
}

export function countTerms(terms: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return counts;
}

/** What `count` repeats of a term are worth: 1 for one, and never more than 2.2. */
export function saturate(count: number, relativeLength = 1): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}
