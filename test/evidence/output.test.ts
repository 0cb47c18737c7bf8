import fc from "fast-check";
import { expect, test } from "vitest";
import { outcomeOf } from "../../src/adapters/pi/outcome.ts";
import { matchesPattern } from "../../src/evidence/checks/pattern.ts";
import { findSummaries, outputLines } from "../../src/evidence/checks/summaries.ts";
import { failureSignature } from "../../src/evidence/fingerprint.ts";
import { patchPaths } from "../../src/shell/patch.ts";
import { SEEDED, soup } from "../faults/arbitraries.ts";

const noise = soup("passed", "failed", "=== ", "Tests:", "3", "ok", "Command exited with code 0", "*** ", "Error: ");
const word = fc.stringMatching(/^[a-z][a-z.+(]{0,6}$/);

test("a runner's count of failures is read after any output, in colour or with CRLF", () => {
  const reports = [
    (n) => `=== ${n} failed, 2 passed in 0.12s ===`,
    (n) => `Tests:       ${n} failed, 2 passed, 999 total`,
  ];
  const dress = fc.constantFrom(
    (line) => line,
    (line) => `\u001b[31m${line}\u001b[0m\r`,
  );
  const count = fc.integer({ min: 1, max: 900 });
  const property = fc.property(
    noise,
    fc.constantFrom(...reports),
    dress,
    count,
    (before, report, dressed, failedCount) => {
      const summaries = findSummaries(outputLines(`${before}\n\n${dressed(report(failedCount))}\n`));
      expect(summaries.at(-1)).toMatchObject({ status: "failed", failedCount });
    },
  );
  fc.assert(property, SEEDED);
});

test("the host's closing exit code counts, whatever the command printed", () => {
  const property = fc.property(noise, fc.integer({ min: 1, max: 255 }), (printed, exitCode) => {
    const result = { content: `${printed}\n\nCommand exited with code ${exitCode}`, isError: false, details: {} };
    expect(outcomeOf({ tool: "bash", input: {} }, result)).toMatchObject({ status: "failed", exitCode });
  });
  fc.assert(property, SEEDED);
});

test("a failure is the same at any line and after any time, and another error is not", () => {
  const failure = (error, line, ms) => failureSignature(`TypeError: ${error}\n  at a.js:${line}:3\nTook ${ms}ms`);
  const property = fc.property(word, fc.nat(9999), fc.nat(99_999), (error, line, ms) => {
    expect(failure(error, line, ms)).toBe(failure(error, 1, 1));
    expect(failure(`${error} is null`, line, ms)).not.toBe(failure(error, line, ms));
  });
  fc.assert(property, SEEDED);
});

test("a patch names its own files, and none that its added lines mention", () => {
  const file = fc.tuple(fc.constantFrom("Add File", "Update File", "Delete File", "Move to"), word);
  const property = fc.property(fc.array(file), fc.constantFrom("\n", "\r\n"), (files, newline) => {
    const lines = files.flatMap(([verb, path]) => [`*** ${verb}: ${path}`, "+*** Add File: quoted"]);
    expect(patchPaths(lines.join(newline))).toEqual(files.map(([, path]) => path));
  });
  fc.assert(property, SEEDED);
});

test("a check's pattern matches with any part left to a star, and no other program", () => {
  const property = fc.property(fc.array(word, { minLength: 1 }), fc.nat(6), fc.nat(6), (words, from, length) => {
    const [program, ...rest] = words;
    const starred = `${program.slice(0, from)}*${program.slice(from + length)}`;
    expect(matchesPattern([...words, "--more"], [starred, ...rest].join(" "))).toBe(true);
    expect(matchesPattern(["X", ...words], words.join(" "))).toBe(false);
  });
  fc.assert(property, SEEDED);
});
