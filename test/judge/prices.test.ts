import { expect, test } from "vitest";
import { costOf } from "../../src/judge/prices.ts";

const usage = { inputTokens: 1_000_000, outputTokens: 500_000 };

test.each([
  [{ model: "jev-1.13.0" }, 0.042],
  [{ model: "jev-latest", replyModel: "jev-1.14.0" }, 0.042],
  [{ model: "typesafe/jev-1.13" }, 0.042],
  [{ model: "respan/span-01", replyModel: "respan/span-01-20260925" }, 0.02],
  [{ model: "respan/span-01-lite:free", replyModel: "respan/span-01-lite-20260925" }, 0],
  [{ model: "jev-1.13.0", usage: { ...usage, cost: 0 } }, 0],
  [{ model: "mystery", usage: { ...usage, cost: 0.5 } }, 0.5],
  [{ model: "mystery" }, undefined],
  [{ model: "respan/span-02" }, 0.01],
  [{ model: "respan/span-03" }, undefined],
  [{ model: "jev-latest", replyModel: "laya" }, undefined],
  [{ model: "jev-1.13.0", keyless: true }, undefined],
  [{ model: "jev-1.13.0", usage: undefined }, undefined],
  [{ model: "jev-1.13.0", fault: { kind: "garbled" } }, undefined],
])("%j costs %s", (exchange, cost) => {
  expect(costOf({ usage, ...exchange })).toBe(cost);
});
