import fc from "fast-check";
import { expect, test } from "vitest";
import { cut } from "../../../src/lib/text/cut.ts";

test.each([
  ["abc", 3, "abc"],
  ["abcd", 3, "ab…"],
  ["a😀b", 3, "a…"],
  ["😀bc", 3, "😀…"],
  ["ab", 1, "…"],
  ["ab", 0, ""],
])("cuts %j to %i as %j", (text, limit, expected) => {
  expect(cut(text, limit)).toBe(expected);
});

test("stays within the limit and well formed", () => {
  const property = fc.property(fc.string({ unit: "binary" }), fc.nat(12), (text, limit) => {
    const short = cut(text, limit);
    return short.length <= limit && short.isWellFormed();
  });
  fc.assert(property, { seed: 1 });
});
