import { createReadStream, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Readable } from "node:stream";
import fc from "fast-check";
import { expect, test } from "vitest";
import { appendLine } from "../../../src/lib/files/append.ts";
import { findLinesBackward, readLines } from "../../../src/lib/files/lines.ts";
import { place } from "../../router/place.ts";

const all = (lines) => Readable.from(lines).toArray();

test.each([
  ["", "new\n"],
  ["old\n", "old\nnew\n"],
  ['old\n{"to', 'old\n{"to\nnew\n'],
])("a line added to %j stands alone", async (before, after) => {
  const file = join(place({ log: before }).cwd, "log");
  await appendLine(file, "new");
  expect(readFileSync(file, "utf8")).toBe(after);
});

test("a link is not written through", async () => {
  const { cwd } = place({ profile: "kept\n" });
  symlinkSync(join(cwd, "profile"), join(cwd, "log"));
  await expect(appendLine(join(cwd, "log"), "new")).rejects.toThrow("link");
  expect(readFileSync(join(cwd, "profile"), "utf8")).toBe("kept\n");
});

test("lines come back the same in both directions, wherever chunks end", async () => {
  const file = join(place().cwd, "log");
  const lengths = fc.array(fc.oneof(fc.nat(5), fc.nat(200_000)), { maxLength: 6 });
  const property = fc.asyncProperty(lengths, fc.constantFrom("", "\n"), async (sizes, end) => {
    const lines = sizes.map((size, index) => `#${index}${"한".repeat(size)}`);
    writeFileSync(file, `\ufeff${lines.join("\r\n\r\n")}${end}`);
    expect((await all(readLines(createReadStream(file), 1e6))).map(({ text }) => text)).toEqual(lines);
    expect(await all(findLinesBackward(file, "#", 1e6))).toEqual(lines.toReversed());
  });
  await fc.assert(property, { seed: 6, numRuns: 15 });
});

test("a line past the limit costs only itself", async () => {
  expect(await all(readLines(Readable.from([Buffer.from("far too"), Buffer.from(" long\nok")]), 8))).toEqual([
    { number: 1, text: undefined },
    { number: 2, text: "ok", isOpen: true },
  ]);
});
