import { relative } from "node:path";
import type { Check, CheckKind, Doubt } from "../evidence/checks/check.ts";
import { UNNAMED_FILES } from "../evidence/step.ts";
import { firstFew } from "../text/words.ts";
import type { Situation } from "./advisor.ts";

/** Enough to recognise a command, and short enough for several to fit in a note. */
const COMMAND_CHARS = 60;
const PATH_CHARS = 50;

export const CHECK_NAMES: Readonly<Record<CheckKind, string>> = {
  test: "test run",
  build: "build",
  typecheck: "type check",
  lint: "lint run",
  behavior: "request",
};

export const DOUBT_WORDING: Readonly<Record<Doubt, { readonly cause: string; readonly mend: string }>> = {
  pipe: { cause: "a pipe masks its exit status", mend: "Run it without the pipe, or after `set -o pipefail`" },
  "ignored-status": {
    cause: "the rest of the command line masks its exit status",
    mend: "Run it by itself, with no `|| true` or `; …` after it",
  },
  background: { cause: "it was started in the background", mend: "Wait for its exit status" },
  "no-tests": { cause: "no tests ran", mend: "Fix the path or filter so that the tests run" },
  "not-reached": { cause: "it may never have started", mend: "Run it by itself" },
  "not-started": { cause: "its program or path was not found", mend: "Correct the command" },
  unfinished: { cause: "it did not run to an end", mend: "Run it once to its end" },
};

export function commandOf({ quote }: Situation, check: Check): string {
  return `\`${quote(check.command, COMMAND_CHARS)}\``;
}

export function listFiles({ evidence, quote }: Situation, paths: readonly string[], most: number): string {
  return firstFew(paths, most, (path) =>
    path === UNNAMED_FILES ? "files changed by a command" : quote(relative(evidence.place.cwd, path), PATH_CHARS),
  );
}
