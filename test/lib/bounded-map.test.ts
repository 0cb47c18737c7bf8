import { expect, test } from "vitest";
import { BoundedMap } from "../../src/lib/bounded-map.ts";

test("the oldest texts are dropped first", () => {
  const kept = new BoundedMap<string>(5, (text) => text.length);
  for (const [key, text] of ["a11", "b22", "a33", "c44"].map((entry) => [entry[0], entry.slice(1)]))
    kept.set(key, text);
  expect(["a", "b", "c"].map((key) => kept.get(key))).toEqual(["33", undefined, "44"]);
});
