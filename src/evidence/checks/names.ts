import { anyOf, captured } from "../../lib/text/match.ts";

const MAX_TEST_NAMES = 5;
/** Past this many, a run is broken as a whole. */
export const MAX_FAILING = 50;
/** A longer name may have lost its end with its line, and redaction would miss half a secret there. */
const MAX_NAME_CHARS = 200;

const FAILING_TEST = anyOf(
  /^(?:FAILED|ERROR) (\S+::\S+)|^(\S+::\S+) (?:FAILED|ERROR)\b|^(?:FAIL|ERROR): (\w+ \(\S+\))/,
  /^--- FAIL: (\S+)|^test (\S+) \.\.\. FAILED|^---- (\S+) stdout ----$/,
  /^(?:[✕×✗✖●]|✘(?: +\d+)?|\(fail\)|not ok \d+(?: -)?) +(?!\d+ problem|failing tests|Console|(?:Validation|Deprecation) Warning|Test suite failed|.* # TODO)(\S.*)/,
  /^FAIL +(?:\|\S+\| +)?(\S+ > .+)|^rspec \S+ # (.+)|^(\w[\w:]*#test_\S+?)(?: \[\S+\])?:$/,
  /^\[ERROR\] (\S+) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$|^(\S+ > .+) FAILED$/,
);
const PASSING_TEST =
  /^(?!.* # (?:SKIP|skip))(?:(\S+::\S+) PASSED|(\w+ \(\S+\)) \.\.\. ok|--- PASS: (\S+)|test (\S+) \.\.\. ok|(?:[✓✔√]|\(pass\)|ok \d+(?: -)?) (.+))/;
/** Mocha numbers its failures, as anyone may number a list. */
const NUMBERED = /^\d+\) (.*[^:])$/;

export const namesFailingTest = (line: string): boolean => FAILING_TEST.test(line);
export const namesPassingTest = (line: string): boolean => PASSING_TEST.test(line);

function namesIn(lines: readonly string[], pattern: RegExp): string[] {
  const found = lines.flatMap((line) => captured(pattern, line) ?? []);
  const withoutTimes = found.map((name) =>
    name.length > MAX_NAME_CHARS ? "(a long name)" : name.replace(/ [([]?[\d.]+ ?m?s[)\]]?$/, ""),
  );
  return [...new Set(withoutTimes)];
}

/** A few of the tests that the output names, failing ones first. */
export function findTestNames(lines: readonly string[]): string[] {
  return [...new Set([...namesIn(lines, FAILING_TEST), ...namesIn(lines, PASSING_TEST)])].slice(0, MAX_TEST_NAMES);
}

export function findFailingTests(lines: readonly string[]): string[] {
  const mochaEnd = lines.findLastIndex((line) => /^\d+ failing$/.test(line));
  const numbered = namesIn(lines.slice(0, Math.max(0, mochaEnd)), NUMBERED);
  const named = [...namesIn(lines, FAILING_TEST), ...numbered].slice(-2 * MAX_FAILING);
  // Jest and Vitest name a test twice, once with its file or suite before it.
  const isShortFor = (name: string, other: string): boolean =>
    other.endsWith(` > ${name}`) || other.endsWith(` › ${name}`);
  return named.filter((name) => !named.some((other) => isShortFor(name, other))).slice(0, MAX_FAILING);
}
