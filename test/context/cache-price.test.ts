import { expect, test } from "vitest";
import { breakCost, breakPays, isWarm } from "../../src/context/cache-price.ts";

const PRICES = { input: 4, output: 20, cacheRead: 0.4, cacheWrite: 5 };
const PREFIX = { tokens: 100_000, warm: true };

test.each([
  ["a write in place of a read", PREFIX, PRICES, 0.46],
  ["plain input where writes are not listed", PREFIX, { ...PRICES, cacheWrite: 0 }, 0.36],
  ["nothing where there is no cache discount", PREFIX, { ...PRICES, cacheRead: 0, cacheWrite: 0 }, 0],
  ["nothing once the cache is cold", { ...PREFIX, warm: false }, PRICES, 0],
])("a break costs %s", (_, prefix, prices, dollars) => {
  expect(breakCost(prefix, prices)).toBeCloseTo(dollars, 9);
});

test("a break pays when the coming requests save its cost", () => {
  expect(breakPays(PREFIX, PRICES, { savingPerRequest: 0.04 })).toBe(false);
  expect(breakPays(PREFIX, PRICES, { savingPerRequest: 0.05 })).toBe(true);
  expect(breakPays(PREFIX, PRICES, { savingPerRequest: 0.04, requests: 12 })).toBe(true);
});

test("a cache is warm for an hour after a request", () => {
  expect([isWarm(undefined, 0), isWarm(0, 3_599_999), isWarm(0, 3_600_000)]).toEqual([false, true, false]);
});
