import { resolve } from "node:path";
import { isInside } from "../lib/paths/resolve.ts";
import { matchesWildcard } from "../lib/text/match.ts";
import type { Check } from "./checks/check.ts";
import { includesPlaces, namesFile } from "./scope.ts";
import { dottedName, isUnder, type Selection, selectionOf } from "./selection.ts";
import { isTestFile, sharesSuite } from "./suites.ts";

/** Undefined is "can't tell". */
type Answer = boolean | undefined;

/** Whether a narrower passing run included all that failed in the other. Undefined when that cannot be told. */
export function rerunsFailures(pass: Check, failed: Check): Answer {
  if (pass.kind !== failed.kind) return false;
  if (!sharesSuite(pass, failed)) return selectionOf(pass).part === undefined ? false : undefined;
  const [now, before] = [selectionOf(pass), selectionOf(failed)];
  const tests = failed.failingTests ?? [];
  // The output may name only some of the tests that it counts.
  const isListCut = tests.length > 0 && tests.length < (failed.failedCount ?? 0);
  const areAllNamed = tests.length > 0 && !isListCut;
  const forEachTest = (ask: (test: string) => Answer): Answer => all([...tests.map(ask), areAllNamed || undefined]);
  const isSame = (key: "labels" | "filters"): boolean =>
    now[key].length === 0 || (before[key].length > 0 && before[key].every((word) => now[key].includes(word)));
  const added = now.exclusions.filter((one) =>
    before.exclusions.every(({ option, value }) => option !== one.option || value !== one.value),
  );
  const files = blamedFiles(failed);
  return all([
    includesPlaces(pass, failed) || all([reachesFiles(pass, failed, files), !isListCut || undefined]),
    isSame("labels") || forEachTest((test) => isLabelled(pass, now.labels, test)),
    isSame("filters") || forEachTest((test) => any(now.filters.map((filter) => matches(filter, test)))),
    ...added.map((exclusion) => {
      if (files.some((file) => leavesOutFile(exclusion, pass.directory, file))) return false;
      return forEachTest((test) => spares(exclusion, test));
    }),
  ]);
}

function all(answers: readonly Answer[]): Answer {
  return answers.includes(false) ? false : answers.includes(undefined) ? undefined : true;
}

function any(answers: readonly Answer[]): Answer {
  return answers.includes(true) ? true : answers.includes(undefined) ? undefined : false;
}

function fileIn(test: string): string | undefined {
  return /^([^\s:]+\.\w+)(?:::| > )/.exec(test)?.[1];
}

/** A traceback also blames the code under test, which no run names. */
function blamedFiles({ kind, directory, failingFiles = [], failingTests = [] }: Check): string[] {
  if (kind !== "test") return failingFiles;
  const tests = failingFiles.filter(isTestFile);
  return tests.length > 0
    ? tests
    : failingTests.flatMap((test) => fileIn(test) ?? []).map((file) => resolve(directory, file));
}

function reachesFiles(pass: Check, failed: Check, files: readonly string[]): Answer {
  if (files.length === 0 || !includesPlaces({ ...pass, directory: failed.directory, targets: [] }, failed))
    return undefined;
  return files.every((file) => isInside(pass.directory, file) && namesFile(pass, file));
}

/** A command may name one test of a file and the whole of another. */
function isLabelled(pass: Check, labels: readonly string[], test: string): Answer {
  const name = dottedName(test);
  if (labels.some((label) => isUnder(label, name))) return true;
  if (!name.includes(".")) return labels.some((label) => label.endsWith(`.${name}`)) || undefined;
  const file = fileIn(test);
  if (file === undefined || labels.some((label) => isUnder(dottedName(file), label))) return false;
  return pass.targets.some((target) => isInside(target, resolve(pass.directory, file)));
}

/** Reads the forms that runners share: words, `a|b`, `a or b`, `A#b`, anchors and `*`. Other syntax is not guessed at. */
function matches(filter: string, test: string): Answer {
  const name = plain(test);
  return any(
    filter.split(/\||,| or /).map((choice) => {
      const [, start, body = "", end] = /^(\^?)\(?(.*?)\)?(\$?)$/s.exec(choice.trim()) ?? [];
      if (/[\\()[\]{}+?^$~=]| (?:and|not) /.test(body)) return undefined;
      const pattern = plain(body.replaceAll(".*", "*"));
      // Go runs a test's subtests with it, and output may leave out the package that a filter spells.
      if (matchesWildcard(`${start ? "* " : "*"}${pattern}${end ? " *" : "*"}`, ` ${name} `)) return true;
      return pattern.includes(name) ? undefined : false;
    }),
  );
}

/** Runners part a test's file, suite and name in different ways. */
function plain(name: string): string {
  return dottedName(name)
    .toLowerCase()
    .replace(/[\s.#>›]+/g, " ");
}

type Exclusion = Selection["exclusions"][number];

function leavesOutFile({ value }: Exclusion, directory: string, file: string): boolean {
  return (
    value !== "" &&
    (isInside(resolve(directory, value), file) ||
      (/[/.*]/.test(value) && matchesWildcard(`*${value.replace(/^\*\*\//, "")}*`, file)))
  );
}

/** Whether a failing test still runs under an excluding option. Only its name is known, not its marks or tags. */
function spares({ option, value }: Exclusion, test: string): Answer {
  if (value === "") return undefined;
  const excluded = value.replace(/^(?:not |!|.*? and not )/, "").replaceAll(" and not ", " or ");
  const isHit = matches(excluded, test);
  if (isHit === true) return false;
  const goesByName = /^(?:-k|-Dtest|--deselect|-{1,2}skip|--grep-invert|--test-skip-pattern)$/.test(option);
  const goesByFile = /ignore|^--exclude$/i.test(option) && fileIn(test) !== undefined;
  return isHit === false && (goesByName || goesByFile) ? true : undefined;
}
