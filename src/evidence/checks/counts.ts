import { captured } from "../../lib/text/match.ts";
import type { Check } from "./check.ts";

type Counts = Pick<Check, "passedCount" | "skippedCount">;

/** A line that states how many tests passed or were left out. */
const STATES_COUNTS =
  /^(?:=+ )?\d+ [a-z]+(?:, \d+ [a-z ]+)* in [\d.]+ ?s|^Tests:? +\d+ [a-z]|^test result: |^(?:ok|FAILED) \| \d|^Summary \[|^(?:Passed|Failed)! +- |^\d+ (?:passing \(|passed \(|(?:pass|skip|todo|pending|skipped)$)|^[#ℹ] (?:pass|skipped|todo) +\d+$/;
/** A line that states the total, from which the others are taken away. */
const STATES_TOTAL =
  /^(?:Ran (\d+) tests? in |(\d+) (?:examples?|specs?|runs?|tests?)(?: completed)?, \d|(?:\[\w+\] )?Tests run: (\d+), .*Skipped: \d+$|Tests: (\d+), Assertions|OK \((\d+) tests?, )/;
/** unittest gives the others on a line of their own. */
const UNITTEST_ENDING = /^(?:OK|FAILED) \([a-z ]+=\d/;

const counter = (words: string): RegExp =>
  new RegExp(`\\b(\\d+) (?:${words})\\b|(?:^[#ℹ]|[(,-]) ?(?:${words})(?:[:=] *| +)(\\d+)`, "gi");
const PASSED = counter("pass(?:ed|ing)?");
const SKIPPED = counter("skip(?:s|ped)?|deselected|xfailed|pending|todo|ignored|filtered out|expected fail(?:ures)?");
const FAILED = counter("fail(?:ed|ures?)|errors?(?! occurred)");

/** Adds up the totals of every package and test program. `lines` must hold all of them. */
export function countTests(lines: readonly string[]): Counts {
  let [passed, skipped, found] = [0, 0, false];
  for (const line of lines) {
    const total = captured(STATES_TOTAL, line);
    const isTotal = total !== undefined || UNITTEST_ENDING.test(line);
    if (!isTotal && !STATES_COUNTS.test(line)) continue;
    found = true;
    const left = sum(line, SKIPPED);
    skipped += left;
    passed += isTotal ? Number(total ?? 0) - left - sum(line, FAILED) : sum(line, PASSED);
  }
  return found ? { passedCount: Math.max(0, passed), skippedCount: skipped } : {};
}

/** `go test -v` gives no totals, but names every test. A quiet run names only those that fail. */
export function countGoTests(lines: readonly string[]): Counts {
  if (!lines.some((line) => /^(?:=== RUN |--- SKIP: )/.test(line))) return {};
  const count = (mark: string): number => lines.filter((line) => line.startsWith(`--- ${mark}: `)).length;
  return { passedCount: count("PASS"), skippedCount: count("SKIP") };
}

function sum(line: string, pattern: RegExp): number {
  const counts = Array.from(line.matchAll(pattern), (match) => match[1] ?? match[2]);
  return counts.reduce((total, count) => total + Number(count), 0);
}
