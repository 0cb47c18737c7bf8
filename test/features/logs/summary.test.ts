import fc from "fast-check";
import { expect, test } from "vitest";
import { Excerpter } from "../../../src/features/logs/excerpt.ts";
import { summarise, summariseText } from "../../../src/features/logs/summary.ts";

const filler = (count) => Array.from({ length: count }, (_, n) => `Compiling part ${n} of the project\n`).join("");
const texts = (log, exitCode?) => summariseText(log, { exitCode }).lines.map(({ text }) => text);

test.each([
  ["All 12 tests passed", 1, "Error"],
  ["", 2, "Error"],
  ["error: could not compile `cart`", 0, "Warning"],
  ["=== 1 failed, 3 passed in 0.2s ===", 0, "Warning"],
  ["a.c:1:2: warning: unused variable", 0, "Warning"],
  ["npm warn deprecated left-pad@1.0.0", 0, "Warning"],
  ["=== no tests ran in 0.01s ===", 0, "Warning"],
  ["Running 2 tests using 1 worker\n  2 skipped", 0, "Warning"],
  ["--- SKIP: TestA (0.00s)\nPASS\nok  \ta\t0.1s", 0, "Warning"],
  ["[INFO] No tests to run.\n[INFO] BUILD SUCCESS", 0, "Warning"],
  ["1..1\nok 1 adds # skip", 0, "Warning"],
  ["make: 'test' is up to date.", 0, "Warning"],
  ["make: 'app' is up to date.", 0, "Success"],
  ["", 0, "Success"],
  ["0 errors, 0 warnings\nTests run: 4, Failures: 0, Errors: 0, Skipped: 0", 0, "Success"],
  ["✓ throws TypeError: on bad input\n✓ logs a WARNING\n2 passing (3ms)", 0, "Success"],
  ["gcc -Werror -c src/error.c\nCompiling quick-error v2.0.1\ntests/test_errors.py ....", undefined, "Success"],
  ["ERROR the database is down\n=== 3 passed in 0.2s ===", undefined, "Success"],
  ["Traceback (most recent call last):\nKeyError: 'id'", undefined, "Error"],
  ["Tests: 1 failed, 2 passed, 3 total", undefined, "Error"],
  ["2026-01-02T03:04:05.678Z ##[error]Process completed with exit code 2.", undefined, "Error"],
  ["[ERROR] retrying\nFinished: SUCCESS", undefined, "Warning"],
  ["a.c:3: 오류: 선언되지 않음", undefined, "Error"],
])("%j with exit code %s is %s", (log, exitCode, status) => {
  expect(summariseText(log, { exitCode }).status).toBe(status);
});

test.each([
  ["\uFEFF\u001b[31mboom\u001b[0m\r\n", "boom"],
  ["10%\r50%\rdone 100%\r\n", "done 100%"],
  ["error: disk full\rcopying 51%\n", "error: disk full"],
  ["a\u0000b\u001b]0;title\u0007\u202ec", "ab c"],
])("%j is shown as %j", (log, text) => {
  expect(texts(log, 1)).toEqual([text]);
});

test("a cause far from the end keeps its number and its details, through a flood of other errors", () => {
  const flood = Array.from({ length: 9000 }, (_, n) => `ERROR request ${n} failed\n`).join("");
  const log = `${filler(9000)}${flood}AssertionError: totals differ\n  wanted 3, had 4\n${flood}${filler(9000)}`;
  expect(summariseText(log, { exitCode: 1 }).lines).toEqual(
    expect.arrayContaining([
      { number: 18_001, text: "AssertionError: totals differ" },
      { number: 18_002, text: "  wanted 3, had 4" },
    ]),
  );
});

test("a huge line is cut around its error", () => {
  const [line] = texts(`${"data ".repeat(200_000)}TypeError: x is null ${"data ".repeat(200_000)}`, 1);
  expect(line).toContain("TypeError: x is null");
  expect(line.length).toBeLessThanOrEqual(400);
});

test("the body of a private key is never shown", () => {
  const body = "QUJD".repeat(16);
  expect(texts(`error: bad key\n${body}\n`, 1)).toEqual(["error: bad key", "(encoded data, not shown)"]);
  expect(texts(`${filler(40)}error: bad key\n${body}\n${body}\n`, 1).join()).not.toContain("QUJD");
});

test.each([
  [
    "braces, progress, a path and a digest",
    [`/Users${"/projects".repeat(7)}`, "{", "Downloading a", "", "}", "0f".repeat(32), ...Array(24).fill("same")],
  ],
  ["a single blank line", [""]],
])("an output within the limit is whole: %s", (_, lines) => {
  for (const exitCode of [0, 1]) expect(texts(`${lines.join("\n")}\n`, exitCode)).toEqual(lines);
});

test("blank lines give way before any other, and long lines push none out", () => {
  expect(texts("a\n\n".repeat(30), 0)).toEqual(Array(30).fill("a"));
  const wide = `${"word ".repeat(70)}\n`.repeat(1000);
  expect(summariseText(wide, { exitCode: 0, maxLines: 1000 }).lines.filter(({ text }) => text)).toHaveLength(1000);
});

test("a byte-order mark that arrives a byte at a time still names the encoding", () => {
  const excerpter = new Excerpter();
  for (const byte of Buffer.from("\uFEFF시작\n오류", "utf16le")) excerpter.push(Buffer.of(byte));
  expect(excerpter.latest).toBe("오류");
  expect(excerpter.end().lines.map(({ text }) => text)).toEqual(["시작", "오류"]);
});

test("any bytes, however they arrive, give the same few printable lines in order", () => {
  const words = fc.constantFrom("\n", "\r\n", "\r", "error: ", "warning: ", "\u001b[31m", "한글", "ok");
  const piece = fc.oneof(words, fc.uint8Array({ maxLength: 4 })).map((value) => Buffer.from(value));
  const options = { exitCode: 1, maxLines: 5 };
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 120, size: "max" }), fc.integer({ min: 1, max: 9 }), (pieces, step) => {
      const bytes = Buffer.concat(pieces);
      const [whole, split] = [new Excerpter(), new Excerpter()];
      whole.push(bytes);
      for (let at = 0; at < bytes.length; at += step) split.push(bytes.subarray(at, at + step));
      const summary = summarise(whole.end(), options);
      expect(summarise(split.end(), options)).toEqual(summary);
      const numbers = summary.lines.map(({ number }) => number);
      expect(numbers).toEqual([...new Set(numbers)].sort((a, b) => a - b).slice(0, 5));
      for (const { text } of summary.lines) expect(text).not.toMatch(/\p{Cc}/u);
    }),
    { seed: 7, numRuns: 150 },
  );
});
