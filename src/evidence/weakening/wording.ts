import { quoted } from "../../lib/text/quote.ts";
import type { Weakening, WeakeningKind } from "./weakening.ts";

/** Redacts and shortens what comes from the user's project. */
export interface Show {
  path(path: string): string;
  text(text: string): string;
}

/** A count or a setting's name, which the brackets round it hold well enough. */
const PLAIN = /^[\w ,.:=@#/-]*$/;

function fact(kind: WeakeningKind, subject: string | undefined): string {
  const test = subject === undefined ? "a test" : `the test ${quoted(subject, "words")}`;
  const detail = subject === undefined ? "" : ` (${PLAIN.test(subject) ? subject : quoted(subject)})`;
  switch (kind) {
    case "skipped":
      return `${test} is now skipped`;
    case "expected-failure":
      return `${test} is now expected to fail`;
    case "focused":
      return `${test} is now marked to run alone`;
    case "file-deleted":
      return `this test file was deleted${detail}`;
    case "file-renamed":
      return `this test file now has a name that the runner leaves out${detail}`;
    case "deleted":
      return `${test} was removed`;
    case "renamed":
      return `${test} is no longer declared as a test`;
    case "emptied":
      return `${test} no longer reaches an assertion`;
    case "failure-caught":
      return `${test} now catches its own failure`;
    case "assertion-removed":
      return `an assertion was removed from ${test}`;
    case "assertion-loosened":
      return `an assertion in ${test} now accepts more`;
    case "suppressed":
      return `the error was suppressed${detail}, and its code is as it was`;
    case "setting":
      return `a setting now checks less${detail}`;
    case "command":
      return `the command that passed checks less than the one that failed${detail}`;
    case "expectation-changed":
      return `what ${test} expects was changed, and the code under test was not`;
    case "snapshot-changed":
      return "the expected output was rewritten, and the code under test was not";
    case "fewer-tests":
      return `fewer tests ran${detail}`;
    case "only-tests":
      return "only tests changed between the failure and the pass";
  }
}

/** A plain fact, with no word on why it was done. */
export function describeWeakening({ kind, path, line, subject }: Weakening, show: Show): string {
  const place = path === undefined ? "" : `${show.path(path)}${line === undefined ? "" : `:${line}`}: `;
  return place + fact(kind, subject === undefined ? undefined : show.text(subject));
}
