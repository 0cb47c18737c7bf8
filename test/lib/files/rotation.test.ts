import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { appendLine } from "../../../src/lib/files/append.ts";
import { olderParts, readParts, rotateIfFull } from "../../../src/lib/files/rotation.ts";
import { scratch } from "../../config/scratch.ts";

test("writers that rotate side by side lose no line, and each one's lines stay in order", async () => {
  const log = join(scratch().root, "log.jsonl");
  const linesOf = (writer) => Array.from({ length: 40 }, (_, at) => `${writer} ${at}`);
  const writers = ["a", "b", "c", "d"];
  await Promise.all(
    writers.map(async (writer) => {
      for (const line of linesOf(writer)) await rotateIfFull(log, 50).then(() => appendLine(log, line));
    }),
  );
  const lines = [];
  for await (const { bytes } of readParts(log)) lines.push(...(await text(bytes)).split("\n"));
  for (const writer of writers) expect(lines.filter((line) => line[0] === writer)).toEqual(linesOf(writer));
  expect((await olderParts(log)).length).toBeGreaterThan(1);
});

test("a rotation during a read hides no part and repeats none", async () => {
  const log = join(scratch().root, "log.jsonl");
  appendFileSync(log, "one\n");
  await rotateIfFull(log, 1);
  appendFileSync(log, "two\n");
  const read = [];
  for await (const { bytes } of readParts(log)) {
    await rotateIfFull(log, 1);
    read.push(await text(bytes));
  }
  expect(read).toEqual(["one\n", "two\n"]);
});
