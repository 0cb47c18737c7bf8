import { resolve } from "node:path";

const MAX_TEST_NAMES = 5;
/** Past this many, a run is broken as a whole. */
const MAX_FAILING = 50;
/** A longer name may have lost its end with its line, and redaction would miss half a secret there. */
const MAX_NAME_CHARS = 200;

const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

const FAILING_TEST = anyOf(
  /^(?:FAILED|ERROR) (\S+::\S+)|^(\S+::\S+) (?:FAILED|ERROR)\b|^(?:FAIL|ERROR): (\w+ \(\S+\))/,
  /^--- FAIL: (\S+)|^test (\S+) \.\.\. FAILED|^---- (\S+) stdout ----$/,
  /^(?:[✕×✗✖●]|✘(?: +\d+)?|\(fail\)|not ok \d+(?: -)?) +(?!\d+ problem|failing tests|Console|Test suite failed|.* # TODO)(\S.*)/,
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
  const found = lines.flatMap((line) => pattern.exec(line)?.slice(1).find(Boolean) ?? []);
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

const FILE = String.raw`((?:[A-Z]:)?[^\s:()'"\[\]]+\.[a-zA-Z]{1,6})`;
const withFile = (...sources: string[]): RegExp => new RegExp(sources.join("|").replaceAll("FILE", FILE));

/** A runner names the test file that failed, or a compiler or linter the file with an error. */
const BLAMES_FILE = withFile(
  String.raw`^FAIL +(?:\|\S+\| +)?FILE(?: |$)|^(?:FAILED|ERROR)(?: collecting)? FILE(?:::| |$)|^FILE::\S+ (?:FAILED|ERROR)`,
  String.raw`^rspec FILE[:\[]|^An error occurred while loading FILE\.|#test_\S+ \[FILE:\d+\]:$|^✘ +\d+ (?:\[\w+\] › )?FILE:`,
  String.raw`^location: 'FILE:|^test at FILE:|^# \(in test file FILE,|panicked at FILE:\d|^\[warn\] FILE$|^Would reformat: FILE$`,
  String.raw`^FILE(?:\(\d+,\d+\)|:\d+(?::\d+)?)(?::| -) (?:fatal )?error\b|^(?:vet: )?FILE:\d+:\d+:? (?!warning|note)\S`,
  String.raw`^\[ERROR\] FILE:\[\d|^e: (?:file://)?FILE:\d|^\d+ ERROR "FILE"`,
);
/** Stack traces name every file that they pass through, so there only test files count. */
const IN_TRACE = withFile(String.raw`^File "FILE", line \d|^at (?:.* \()?(?:file://)?FILE:\d+:\d+\)?$`);
const TEST_FILE = /(?:^|\/)(?:tests?|specs?|__tests__)\/|(?:^|\/)test_[^/]*$|[._](?:test|spec)\.\w+$/;
const INSTALLED = /(?:^|\/)(?:node_modules|site-packages|\.cargo|rustc|lib\/python[\d.]*)\//;
/** rustc and Ruff give the place under the message; svelte-check and ESLint give it above. */
const PLACE_BELOW = withFile("^--> FILE:\\d");
const PLACE_ABOVE = withFile("^FILE(?::\\d+:\\d+)?$");

/** Absolute paths, taking those that the output gives as relative to `directory`. */
export function findFailingFiles(lines: readonly string[], directory: string): string[] {
  const files = new Set<string>();
  let above: string | undefined;
  for (const [at, line] of lines.entries()) {
    const named = (pattern: RegExp): string | undefined => pattern.exec(line)?.slice(1).find(Boolean);
    const traced = named(IN_TRACE);
    const file =
      named(BLAMES_FILE) ??
      (traced !== undefined && TEST_FILE.test(traced) ? traced : undefined) ??
      (lines[at - 1]?.startsWith("warning") ? undefined : named(PLACE_BELOW)) ??
      (/^\d+:\d+ +error /.test(line) || (line.startsWith("Error: ") && lines[at - 1]?.startsWith(`${above}:`))
        ? above
        : undefined);
    above = named(PLACE_ABOVE) ?? above;
    if (file !== undefined && !INSTALLED.test(file) && files.size < MAX_FAILING) files.add(resolve(directory, file));
  }
  return [...files];
}
