import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { checks, verdicts } from "./support.ts";

/** The whole output of real runners on tiny projects. `really` is how each project was made to end. */
const RUNS = readFileSync(new URL("runs.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

const FILTERS = [
  ...[3, 5, 8, 20].flatMap((count) => [
    [`tail -n ${count}`, (lines) => lines.slice(-count)],
    [`head -${count}`, (lines) => lines.slice(0, count)],
  ]),
  ["grep -iE 'pass|fail|error'", (lines) => lines.filter((line) => /pass|fail|error/i.test(line))],
  ["grep -i pass", (lines) => lines.filter((line) => /pass/i.test(line))],
];

test.for(RUNS)("$command, $scenario", ({ command, exitCode, output, really }) => {
  expect(verdicts(command, exitCode, output)).toBe(really);
  expect(verdicts(`${command} 2>&1 | tail -n 200; echo "rc=\${PIPESTATUS[0]}"`, 0, `${output}\nrc=${exitCode}`)).toBe(
    really,
  );
  for (const [filter, keep] of FILTERS) {
    const shown = keep(output.replace(/\n$/, "").split("\n")).join("\n");
    const verdict = verdicts(`${command} 2>&1 | ${filter}`, 0, shown);
    // A filter may hide the result, but never turns it round.
    expect(verdict, filter).not.toMatch(really === "passed" ? /failed|no-tests|not-started/ : /passed/);
    if (really === "failed") expect(verdict, filter).toMatch(/failed|pipe/);
  }
});

test.each([
  ["npm test --workspaces", "first package fails", ["adds"], ["/project/packages/api/a.test.js"]],
  ["mvn -B -ntp test", "compile error", undefined, ["/project/src/test/java/CartTest.java"]],
  ["gradle --offline test", "fail", ["CartTest > taxes"], undefined],
  ["npx svelte-check --output human", "type error", undefined, ["/project/src/A.svelte"]],
  ["ruby test/cart_test.rb", "error", ["CartTest#test_adds"], ["/project/test/cart_test.rb"]],
  ["cargo test --no-fail-fast", "first crate fails", ["adds"], ["/project/a/src/lib.rs"]],
])("%s, %s: names what failed", (command, scenario, tests, files) => {
  const { exitCode, output } = RUNS.find((run) => run.command === command && run.scenario === scenario);
  const [{ failingTests, failingFiles }] = checks(`cd /project && ${command}`, exitCode, output);
  expect([failingTests, failingFiles]).toEqual([tests, files]);
});
