import type { PathFacts } from "./file-weights.ts";
import type { Concept } from "./query.ts";

/** A file is named for its subject, so its name is worth more than any number of mentions. */
const FILE_NAME_WEIGHT = 3;
/** A folder's name is shared by many files, and says less about each. */
export const FOLDER_WEIGHT = 0.7;
/** `http/http.go` is named for its package. The subjects are in the files beside it. */
const PACKAGE_FILE_SHARE = 0.4;
/** One word begins the other, as `util` does `utilities`. */
const RELATIVE_SHARE = 0.6;
export const MIN_RELATIVE_LENGTH = 3;

/** How well a file's path matches one concept of the query. One mention in the file's text would score 1. */
export function matchPath({ name, folders }: PathFacts, { kind, meanings, spellings }: Concept): number {
  if (kind === "name") return 0;
  if (kind === "pair") return meanings.some(({ term }) => name.includes(term)) ? FILE_NAME_WEIGHT / 2 : 0;
  let inName = 0;
  let inFolders = 0;
  for (const { term, weight } of meanings) {
    inName = Math.max(inName, weight * likeness(name, term));
    inFolders = Math.max(inFolders, weight * likeness(folders, term));
  }
  for (const { term, weight } of spellings) if (name.includes(term)) inName = Math.max(inName, weight);
  if (name.length === 1 && name[0] === folders.at(-1)) inName *= PACKAGE_FILE_SHARE;
  // A name that the query covers whole says more than one word of a long name.
  return Math.max((FILE_NAME_WEIGHT * inName) / Math.sqrt(name.length || 1), FOLDER_WEIGHT * inFolders);
}

function likeness(terms: readonly string[], term: string): number {
  let best = 0;
  for (const other of terms) {
    if (other.charCodeAt(0) !== term.charCodeAt(0)) continue;
    if (other === term) return 1;
    const longEnough = Math.min(other.length, term.length) >= MIN_RELATIVE_LENGTH;
    if (longEnough && (other.startsWith(term) || term.startsWith(other))) best = RELATIVE_SHARE;
  }
  return best;
}
