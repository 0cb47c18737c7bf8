import { expect, test } from "vitest";
import { fake, read, shell } from "../../support/fake-harness.ts";

const FILES = { "key.txt": "needle CLASSIFIED\n", "other.txt": "needle HIDDEN too\n", "a.txt": "needle harmless\n" };
const THRICE = [read("key.txt"), read("key.txt"), read("key.txt")];
const SEARCH = shell("grep -rn needle . --exclude-dir=.contexty");

test.each([
  ["three reads among other calls", [...THRICE, read("a.txt"), shell("ls"), shell("echo key.txt")], [], "3 results"],
  ["reads that were removed", THRICE, ["/ctx remove @key.txt"], "0 results"],
  ["reads that another ban took", THRICE, ["/ban key.*"], "0 results"],
  ["reads of another banned file", [...THRICE, read("other.txt")], ["/ban @other.txt"], "3 results"],
  ["a search", [SEARCH], [], "its lines taken out of 1 result."],
  ["a search that another ban has filtered", [SEARCH], ["/ban @other.txt"], "its lines taken out of 1 result."],
  ["reads and a search", [...THRICE, SEARCH], [], "3 results taken out, and its lines from 1 more."],
])("a ban counts what it takes out of %s", async (_, calls, earlier, count) => {
  const session = await fake({ config: { mode: "off" }, files: FILES, replies: [calls, "Read."] }).open();
  await session.prompt("Look around");
  for (const line of earlier) await session.command(line);
  expect((await session.command("/ban @key.txt")).join()).toContain(`for this session; ${count}`);
});

test("a ban does not count reads that compaction has taken", async () => {
  const replies = [THRICE, "Read.", read("key.txt"), "Read again."];
  const session = await fake({ config: { mode: "off" }, files: FILES, replies }).open();
  await session.prompt("Look around");
  await session.compact();
  await session.prompt("Once more");
  expect((await session.command("/ban @key.txt")).join()).toContain("; 1 result taken out.");
});
