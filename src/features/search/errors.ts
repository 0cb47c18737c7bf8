import { withCommas } from "../../lib/text/words.ts";

/** Twice the largest tree in the benchmark, and about a gigabyte of source. */
export const MAX_FILES = 100_000;

/** A search that cannot run. The message is written for the user. */
export class SearchError extends Error {}

export function tooManyFiles(folder: string): SearchError {
  const limit = withCommas(MAX_FILES);
  return new SearchError(`${folder} holds more than ${limit} files to search. Narrow \`path\` to one of its folders.`);
}
