import { appendFileSync, mkdirSync } from "node:fs";
import { relative } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { Journal, journalPath } from "../../src/runtime/journal.ts";
import { scratch } from "../config/scratch.ts";

afterEach(() => vi.restoreAllMocks());

const message = (id, time) => ({ kind: "other", id, time });
const namesIn = (journal) => journal.history().map((item) => item.id ?? item.type);

test("entries come back among the harness's messages by their times, past a torn line", async () => {
  const path = journalPath(scratch().home, "test", "s1");
  const journal = await Journal.open(path, []);
  for (const [type, time] of Object.entries({ early: 500, middle: 1500, late: 9000 })) {
    vi.spyOn(Date, "now").mockReturnValueOnce(time);
    journal.append(type, { type });
    await journal.flush();
    appendFileSync(path, '{"time": 1, "ty');
  }
  const messages = [message("a", new Date(1000).toISOString()), message("undated"), message("b", 2000)];
  expect(namesIn(await Journal.open(path, messages))).toEqual(["early", "a", "undated", "middle", "b", "late"]);
});

test("an entry that cannot be written still counts in this session, and is reported once", async () => {
  const path = journalPath(scratch().home, "test", "s1");
  const journal = await Journal.open(path, []);
  mkdirSync(path, { recursive: true });
  journal.append("kept", {});
  await expect(journal.flush()).rejects.toThrow();
  await journal.flush();
  expect(namesIn(journal)).toEqual(["kept"]);
});

test.each(["../../.bashrc", "", "a/b"])("the id %j names no other folder", (id) => {
  expect(relative(journalPath("/h", "test", "plain"), journalPath("/h", "test", id))).toMatch(
    /^\.\.[/\\]id-[\w-]+\.jsonl$/,
  );
});
