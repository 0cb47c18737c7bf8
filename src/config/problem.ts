import { oneLine } from "../lib/text/terminal.ts";

/** Something wrong in a config file. `message` never quotes a value, since any value could be a key. */
export interface Problem {
  file: string;
  line?: number;
  /** The setting concerned, or the nearest one to a misspelling. Absent when the whole file is affected. */
  key?: string;
  message: string;
}

/** Enough to mend a file in one go, and still one short warning. */
const MAX_SHOWN = 5;

export function describeProblems(problems: Problem[], outcome = "Judging is off until this is mended."): string {
  const shown = problems
    .slice(0, MAX_SHOWN)
    .map(
      ({ file, line, message }) =>
        `${line === undefined ? file : `${file}:${line}`}: ${message}${/[.?]$/.test(message) ? "" : "."}`,
    );
  if (problems.length > MAX_SHOWN) shown.push("There are more.");
  return oneLine(`${shown.join(" ")} ${outcome}`);
}
