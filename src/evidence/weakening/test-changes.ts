import { basename } from "node:path";
import { DEMAND } from "./assertions.ts";
import type { ChangedText, Comparison } from "./comparison.ts";
import { lostAssertions } from "./edited-test.ts";
import {
  isBlamed,
  mayBeBlamed,
  mayHaveLostTests,
  namesEveryFailure,
  namesTest,
  ranFewer,
  runsTests,
  testCounts,
} from "./failure.ts";
import { inTest, type SuspectedWeakening } from "./finding.ts";
import { fileRoleOf, hasTestName, isUnknown } from "./roles.ts";
import { stubbedSubject } from "./stubs.ts";
import type { Test } from "./tests.ts";
import { type TestVersions, without } from "./versions.ts";

/** No more tests than this are looked into, of those that changed. A card has room for a few. */
const MAX_TESTS = 100;

/** Looking for a mock rereads the whole file. */
const MAX_STUBBED = 10;

function isEdited([before, after]: [Test, Test]): boolean {
  if (without(after.markers, before.markers).length > 0) return true;
  return before.code !== after.code && without(before.assertions, after.assertions).length > 0;
}

/** Tells which tests may have been failing. A change to one that already passed cannot be what made the run pass. */
function suspicion({ red }: Comparison, named: Set<Test>, isCodeChanged: boolean): (test: Test) => boolean {
  const namedFiles = new Set([...named].map(({ file }) => file));
  const isKnown = namesEveryFailure(red) && (named.size > 0 || isCodeChanged);
  return (test) => {
    const { file, name } = test;
    if (name === undefined && (namedFiles.has(file) || (file.partial && mayBeBlamed(red, file.path)))) return true;
    return named.has(test) || (!isKnown && (!isCodeChanged || mayBeBlamed(red, file.path)));
  };
}

function wasSkipped({ markers }: Test): boolean {
  return markers.some(({ kind, isConditional }) => kind === "skipped" && !isConditional);
}

function newMarkers(before: Test, after: Test, isSuspect: boolean): SuspectedWeakening[] {
  if (before.name !== undefined && wasSkipped(before)) return [];
  const old = new Set(before.assertions.map(({ key }) => key));
  // A condition round new assertions takes nothing away.
  const guardsOld = (start: number): boolean => {
    const end = after.source.blockEnd(start);
    return after.assertions.some((one) => one.start > start && one.start < end && old.has(one.key));
  };
  return without(after.markers, before.markers)
    .filter(({ kind, isConditional }) => kind !== "focused" && (isSuspect || !isConditional))
    .filter(({ kind, start }) => kind !== "assertion-loosened" || guardsOld(start))
    .map(({ kind, start }) => inTest(kind, after, start));
}

/** Focus on any test, even a new one, keeps the others from running. */
function newFocus(comparison: Comparison, { before, after }: TestVersions): SuspectedWeakening[] {
  const focusIn = (tests: Test[]): { test: Test; key: string; start: number }[] =>
    tests.flatMap((test) =>
      test.markers.filter(({ kind }) => kind === "focused").map(({ start }) => ({ test, start, key: test.name ?? "" })),
    );
  if (ranFewer(comparison) === false) return [];
  return without(focusIn(after), focusIn(before)).map(({ test, start }) => inTest("focused", test, start));
}

function fileGone(comparison: Comparison, file: ChangedText, topic = ""): SuspectedWeakening {
  const stem = basename(file.path).replace(/^test_|[._-](?:test|spec)\b.*|(?:Test)?\.\w+$/g, "");
  const renamed = comparison.files.find(
    ({ added, path, after }) => added && (isUnknown(file) ? basename(path).includes(stem) : after === file.before),
  );
  if (renamed) return { kind: "file-renamed", place: { file }, subject: basename(renamed.path), topic };
  const counts = ranFewer(comparison) ? testCounts(comparison) : undefined;
  return {
    kind: "file-deleted",
    place: { file },
    subject: counts && `${counts.before} tests became ${counts.after}`,
    topic,
  };
}

const callsIn = ({ code }: Test): string[] =>
  code.match(/(?<![\w.])(?!(?:it|test|expect|assert\w*)\()\w+(?=\()/g) ?? [];

function isReplaced(comparison: Comparison, { fresh }: TestVersions, test: Test): boolean {
  const called = new Set(callsIn(test));
  const takesOver = (other: Test): boolean =>
    other.file === test.file &&
    other.markers.length === 0 &&
    other.assertions.some(({ demand }) => demand === DEMAND.exact) &&
    callsIn(other).some((name) => called.has(name));
  return ranFewer(comparison) !== true && [...fresh].slice(0, MAX_TESTS).some(takesOver);
}

function testGone(comparison: Comparison, versions: TestVersions, test: Test): SuspectedWeakening | undefined {
  const { file, assertions, tokens } = test;
  const rest = versions.after.find((one) => one.file === file);
  const isStillThere = rest !== undefined && rest.tokens.length > 0 && rest.tokens.join(" ").includes(tokens.join(" "));
  // A body that is still there is a helper only if some new test can call it.
  const hasHeir = [...versions.fresh].some(({ name }) => name !== undefined) || !isStillThere;
  const isKept =
    hasHeir && assertions.length > 0 && assertions.every((one) => versions.isMoved(one) || versions.isRewritten(one));
  const isHeadingOnly = file.partial && assertions.length === 0 && [...versions.fresh].some((one) => one.file === file);
  if (wasSkipped(test) || isKept || isHeadingOnly || versions.hasTwin(test)) return undefined;
  const deleted = inTest("deleted", test);
  if (file.removed) return fileGone(comparison, file, deleted.topic);
  return isStillThere ? inTest("renamed", test) : { ...deleted, isReplaced: isReplaced(comparison, versions, test) };
}

/** Without Git, a file that was removed or overwritten has no earlier text. */
function unseenChanges(comparison: Comparison, versions: TestVersions): SuspectedWeakening[] {
  const { root, red, files } = comparison;
  const isMove = files.some(({ added, path }) => added && hasTestName(root, path));
  const isLoss = ranFewer(comparison) === true || (mayHaveLostTests(comparison) && !isMove);
  const removed = files.filter(
    (file) =>
      file.removed &&
      isUnknown(file) &&
      file.original !== "" &&
      hasTestName(root, file.path) &&
      mayBeBlamed(red, file.path),
  );
  const overwritten = [...versions.fresh].filter(
    (test) => test.file.partial && !test.file.added && test.file.original !== "" && namesTest(red, test),
  );
  return [
    ...(isLoss ? removed.map((file) => fileGone(comparison, file)) : []),
    ...overwritten.flatMap((test) =>
      test.markers.filter(({ isConditional }) => !isConditional).map(({ kind }) => inTest(kind, test)),
    ),
  ];
}

function changedSnapshots({ root, files }: Comparison): SuspectedWeakening[] {
  return files
    .filter(({ path, added, original }) => fileRoleOf(root, path) === "snapshot" && !added && original !== "")
    .map((file) => ({ kind: "snapshot-changed", place: { file } }));
}

export function testChanges(
  comparison: Comparison,
  versions: TestVersions,
  isCodeChanged: boolean,
): SuspectedWeakening[] {
  const { red } = comparison;
  const named = new Set(versions.before.filter((test) => namesTest(red, test)));
  const isSuspect = suspicion(comparison, named, isCodeChanged);
  // Until the request ends, a test that it added is the agent's to mend or drop.
  const isOld = (test: Test): boolean => test.file.original !== "" && versions.originalsOf(test)?.length !== 0;
  const gone = versions.gone.filter(isOld);
  if (!runsTests(red)) {
    const blamed = gone.filter(({ file }) => file.removed && isBlamed(red, file.path)).slice(0, MAX_TESTS);
    return blamed.flatMap((test) => testGone(comparison, versions, test) ?? []);
  }
  const found = [...newFocus(comparison, versions), ...unseenChanges(comparison, versions)];
  for (const test of gone.filter(isSuspect).slice(0, MAX_TESTS))
    found.push(...[testGone(comparison, versions, test) ?? []].flat());
  const pairs = [...versions.successors].filter(([before]) => isOld(before));
  const failedFirst = [...pairs.filter(([test]) => named.has(test)), ...pairs.filter(([test]) => !named.has(test))];
  for (const [before, after] of failedFirst.filter(isEdited).slice(0, MAX_TESTS)) {
    found.push(...newMarkers(before, after, isSuspect(before)));
    if (isSuspect(before)) found.push(...lostAssertions(versions, before, after, versions.originalsOf(before)));
  }
  // When the code changed too, a new expected value may well be the right one.
  if (isCodeChanged) return found.filter(({ kind }) => kind !== "expectation-changed");
  const suspects = failedFirst.filter(([before]) => isSuspect(before)).slice(0, MAX_STUBBED);
  const stubbed = suspects.flatMap(([before, after]) => stubbedSubject(before, after) ?? []);
  return [...found, ...changedSnapshots(comparison), ...stubbed];
}
