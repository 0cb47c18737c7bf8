import fc from "fast-check";
import { expect, test } from "vitest";
import { eachKey } from "../../../src/features/search/code-terms.ts";
import { readQuery } from "../../../src/features/search/query.ts";
import { SEEDED, soup } from "../../faults/arbitraries.ts";

const keys = { mayHold: () => true };

test("any query gives ideas that are distinct, each with a positive weight", () => {
  const property = fc.property(soup("parseUrl", "HTTP_2", "a-b", ".", "$", "the", "대기", "重试", "ﬁ"), (text) => {
    const { concepts } = readQuery(text, keys);
    expect(new Set(concepts.map(({ kind, term }) => `${kind} ${term}`)).size).toBe(concepts.length);
    expect(concepts.flatMap(({ spellings }) => spellings).filter(({ weight }) => !(weight > 0))).toEqual([]);
  });
  fc.assert(property, SEEDED);
});

test("each word of a query is found in source that holds the same text", () => {
  const word = fc.stringMatching(/^[a-zA-Z][a-zA-Z0-9_]{2,12}$/);
  const property = fc.property(fc.array(word, { maxLength: 5 }), (words) => {
    const indexed = new Set();
    eachKey(`call(${words.join(", ")});`, (key) => indexed.add(key));
    const { concepts } = readQuery(words.join(" "), { mayHold: (key) => indexed.has(key) });
    expect(concepts.filter(({ kind, held }) => kind === "word" && held.length === 0)).toEqual([]);
  });
  fc.assert(property, SEEDED);
});
