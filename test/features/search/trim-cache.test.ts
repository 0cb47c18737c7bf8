import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { trimCache } from "../../../src/features/search/cache.ts";
import { put, scratch } from "../../config/scratch.ts";

test("a full cache loses the projects saved longest ago, and no folder that is not an index", async () => {
  const cache = join(scratch({}).root, "cache");
  const oldestFirst = ["notes", ...["b", "c", "a"].map((digit) => `index-${digit.repeat(16)}`)];
  for (const [savedAt, name] of oldestFirst.entries()) {
    put(join(cache, name, "0"), "x".repeat(100));
    utimesSync(join(cache, name), savedAt, savedAt);
  }
  await trimCache(cache, 250);
  expect(readdirSync(cache).sort()).toEqual(oldestFirst.toSpliced(1, 1).sort());
});
