import { basename } from "node:path";
import type { Check } from "../checks/check.ts";
import type { Comparison } from "./comparison.ts";
import type { Test } from "./tests.ts";

/** Runners respell names: Go puts `_` for a space, and Minitest puts `test_` in front. */
const spelled = (name: string): string =>
  ` ${name
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim()} `;
const PLACEHOLDER = /%[sdifjop#]|[$#]\{[^}]{0,80}\}|\$\w+/;

/** Whether the failing run names the test, by the words of its name that no table fills in. */
export function namesTest({ failingTests = [] }: Check, { name }: Test): boolean {
  const parts = (name ?? "")
    .split(PLACEHOLDER)
    .map(spelled)
    .filter((part) => part.trim() !== "");
  return parts.length > 0 && failingTests.map(spelled).some((failing) => parts.every((part) => failing.includes(part)));
}

export function namesEveryFailure({ failingTests = [], failedCount = 0 }: Check): boolean {
  return failingTests.length >= Math.max(1, failedCount);
}

/** By name alone, since some runners print a path from the package's folder, or none. */
export function isBlamed({ failingFiles = [] }: Check, path: string): boolean {
  return failingFiles.some((failing) => basename(failing) === basename(path));
}

export function mayBeBlamed(red: Check, path: string): boolean {
  return !red.failingFiles?.length || isBlamed(red, path);
}

export function runsTests({ kind }: Check): boolean {
  return kind !== "lint" && kind !== "typecheck";
}

/** The numbers of tests that passed or failed in each run. Undefined unless both runs show them. */
export function testCounts({ red, green }: Comparison): { before: number; after: number } | undefined {
  if (red.passedCount === undefined || green.passedCount === undefined) return undefined;
  return { before: red.passedCount + (red.failedCount ?? 0), after: green.passedCount };
}

/** Undefined where the runs show no totals. */
export function ranFewer(comparison: Comparison): boolean | undefined {
  const counts = testCounts(comparison);
  return counts && counts.after < counts.before;
}

/** A file that failed to load counted no tests, so leaving it out lowers no count. */
export function mayHaveLostTests(comparison: Comparison): boolean {
  return ranFewer(comparison) !== false || !comparison.red.failedCount || comparison.red.passedCount === 0;
}
