import { basename, relative, sep } from "node:path";
import type { Check, CheckKind, Doubt } from "../../evidence/checks/check.ts";
import { UNNAMED_FILES } from "../../evidence/work/effect.ts";
import type { CheckRun } from "../../evidence/work/runs.ts";
import type { Snapshot } from "../../evidence/work/versions.ts";
import { quoted } from "../../lib/text/quote.ts";
import { firstFew } from "../../lib/text/words.ts";
import type { ProofView } from "../advisor.ts";

/** Enough to recognise a command, and short enough for several to fit in a note. */
const COMMAND_CHARS = 60;
const PATH_CHARS = 80;
const TEST_NAME_CHARS = 80;
const LISTED_FAILURES = 3;

export const CHECK_NAMES: Readonly<Record<CheckKind, string>> = {
  test: "test run",
  build: "build",
  typecheck: "type check",
  lint: "lint run",
  behavior: "request",
};

export const DOUBT_WORDING: Readonly<Record<Doubt, { readonly cause: string; readonly fix: string }>> = {
  pipe: { cause: "a pipe masks its exit status", fix: "Run it without the pipe, or after `set -o pipefail`" },
  "ignored-status": {
    cause: "the rest of the command line masks its exit status",
    fix: "Run it by itself, with no `|| true` or `; …` after it",
  },
  background: { cause: "it was started in the background", fix: "Wait for its exit status" },
  "no-tests": { cause: "no tests ran", fix: "Fix the path or filter so that the tests run" },
  "not-reached": { cause: "it may never have started", fix: "Run it by itself" },
  "not-started": { cause: "its program or path was not found", fix: "Correct the command" },
  unfinished: { cause: "it did not run to an end", fix: "Run it once to its end" },
};

export function commandOf({ quote }: ProofView, check: Check): string {
  return quoted(quote(check.command, COMMAND_CHARS));
}

export function pathOf({ evidence, quote }: ProofView, path: string): string {
  return path === UNNAMED_FILES
    ? "files that a command wrote"
    : quoted(quote(relative(evidence.place.cwd, path).replaceAll(sep, "/"), PATH_CHARS), "name");
}

export function listFiles(view: ProofView, paths: readonly string[], most: number): string {
  return firstFew(paths, most, (path) => pathOf(view, path));
}

/** As in "`npm test` failed". `code` is the code to speak of, if not today's. */
export function failureOf(view: ProofView, run: CheckRun, code?: Snapshot): string {
  const { coverage, versions } = view.evidence.work;
  const isCurrent = coverage.isUnchanged(run, code ?? versions.current);
  return `${commandOf(view, run)} failed${isCurrent ? "" : ", with no pass since the edits that followed"}`;
}

/** What failed, and where, as far as the output said. */
export function failureDetails(view: ProofView, run: CheckRun): string[] {
  const { failingTests = [], failingFiles = [] } = run;
  const tests = firstFew(failingTests, LISTED_FAILURES, (name) => view.quote(name, TEST_NAME_CHARS));
  const files = listFiles(
    view,
    failingFiles.filter((path) => !tests.includes(basename(path))),
    LISTED_FAILURES,
  );
  return tests || files ? [`Failing: ${[tests, files].filter(Boolean).join(" in ")}`] : [];
}
