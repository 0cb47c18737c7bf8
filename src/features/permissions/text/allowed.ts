import { readdir, readFile } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import type { Vocabulary } from "../../../evidence/vocabulary.ts";
import { statOf } from "../../../lib/files/stamp.ts";
import { listGitFiles } from "../../../lib/git/files.ts";
import { fieldsOf } from "../../../lib/git/run.ts";
import { NOT_WALKED } from "../below.ts";
import { lettersOf, StringSearch } from "./letters.ts";
import { isLog, MAX_TEXT_BYTES } from "./protected-text.ts";

/** A piece that is not found in an allowed file by then counts as protected. */
const DEADLINE_MS = 2000;
/** Of a project without Git. */
const MAX_NAMES = 20_000;
/** The file names that a search printed. They may be ones that Git ignores, as in `node_modules`. */
const LABEL = /^[^\s:\0]{1,300}(?=:)/gm;

export interface AllowedFiles {
  readonly root: string;
  readonly vocabulary: Vocabulary;
  mayRead(path: string): boolean;
}

interface Search {
  readonly named: readonly string[];
  readonly printed: string;
  /** Whether the search may end with these pieces still missing. */
  isEnough?(missing: ReadonlySet<string>): boolean;
}

/** The files of a project that Git does not ignore. Undefined without Git. */
export async function unignoredFiles(root: string): Promise<string[] | undefined> {
  const listing = await listGitFiles(root, AbortSignal.timeout(DEADLINE_MS)).catch(() => undefined);
  return listing && fieldsOf(listing).map((name) => join(root, name));
}

/**
 * The pieces that stand in no allowed file, nor in a file's name. The files that the call `named`, and then those that
 * it `printed` the name of, are the likeliest to hold them.
 */
export async function notInAllowedFiles(
  pieces: Iterable<string>,
  { root, vocabulary, mayRead }: AllowedFiles,
  { named, printed, isEnough = ({ size }) => size === 0 }: Search,
): Promise<Set<string>> {
  const sought = new StringSearch(pieces);
  const deadline = Date.now() + DEADLINE_MS;
  const search = async (paths: readonly string[]): Promise<void> => {
    for (const path of paths) {
      if (isEnough(sought.missing) || Date.now() > deadline) return;
      const stats = isLog(path, vocabulary) ? undefined : statOf(path);
      if (!stats?.isFile() || stats.size === 0 || stats.size > MAX_TEXT_BYTES || !mayRead(path)) continue;
      sought.takeFrom(lettersOf(path));
      sought.takeFrom(lettersOf(await readFile(path).catch(() => "")));
    }
  };
  await search([...named, ...Array.from(new Set(printed.match(LABEL)), (name) => resolve(root, name))]);
  if (isEnough(sought.missing)) return sought.missing;
  const files = (await unignoredFiles(root)) ?? (await filesBelow(root));
  sought.takeFrom(lettersOf(files.join("\n")));
  const words = new Set(printed.match(/[^\s/\\:"]+/g));
  const isPrinted = (path: string): boolean => words.has(basename(path));
  await search([...files.filter(isPrinted), ...files.filter((path) => !isPrinted(path))]);
  return sought.missing;
}

async function filesBelow(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [root];
  for (const folder of folders) {
    if (files.length + folders.length > MAX_NAMES) break;
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (!NOT_WALKED.has(entry.name)) (entry.isDirectory() ? folders : files).push(join(folder, entry.name));
    }
  }
  return files;
}
