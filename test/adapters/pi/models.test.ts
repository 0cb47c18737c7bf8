import { expect, test } from "vitest";
import { cacheUseOf } from "../../../src/adapters/pi/models.ts";

const usage = { input: 1, cacheRead: 90, cacheWrite: 9 };
const reply = (timestamp, more = {}) => ({
  type: "message",
  message: { role: "assistant", timestamp, usage: { ...usage, ...more } },
});
const warmed = { type: "usage", kind: "cache_warm", timestamp: new Date(7).toISOString(), usage };
const use = (at, long = false) => ({ at, tokens: 100, long });

test.each([
  ["the last reply", [reply(1), reply(2)], use(2)],
  ["the reply before a failed one", [reply(1), reply(2, { input: 0, cacheRead: 0, cacheWrite: 0 })], use(1)],
  ["pi's own warming", [reply(1), warmed], use(7)],
  ["a one-hour write on pi", [reply(1, { cacheWrite1h: 9 })], use(1, true)],
  ["a one-hour write on omp", [reply(1, { cttl: { ephemeral1h: 9 } })], use(1, true)],
  ["nothing after a compaction", [reply(1), { type: "compaction" }], undefined],
])("the cache was last used by %s", (_, branch, expected) => {
  expect(cacheUseOf(branch)).toEqual(expected);
});
