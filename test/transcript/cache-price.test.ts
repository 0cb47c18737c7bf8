import { expect, test } from "vitest";
import { breakCost, breakPays, isWarm, pricesFor } from "../../src/transcript/cache-price.ts";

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

const LISTED = { promptCache: { short: 300, long: 3600 } };

test.each([
  ["the listed time", LISTED, false, 300],
  ["the listed time of the long cache", LISTED, true, 3600],
  ["an hour where none is listed", {}, false, 3600],
])("a cache is warm for %s", (_, model, long, seconds) => {
  const warmAt = (now) => isWarm(model, { at: 0, tokens: 1, long }, now);
  expect([warmAt(seconds * 1000 - 1), warmAt(seconds * 1000), isWarm(model, undefined, 0)]).toEqual([
    true,
    false,
    false,
  ]);
});

const DEARER = { input: 8, output: 30, cacheRead: 0.8, cacheWrite: 10 };
const tiers = [
  { ...PRICES, input: 6, inputTokensAbove: 100_000 },
  { ...DEARER, inputTokensAbove: 200_000 },
];

test.each([
  ["the base prices up to the first tier", 100_000, false, PRICES],
  ["the highest tier passed", 200_001, false, DEARER],
  ["twice the input for a one-hour write", 200_001, true, { ...DEARER, cacheWrite: 16 }],
])("a conversation pays %s", (_, tokens, long, prices) => {
  expect(pricesFor({ cost: { ...PRICES, tiers } }, { at: 0, tokens, long })).toEqual(prices);
});
