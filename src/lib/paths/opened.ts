import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseJson } from "../files/parse.ts";
import { pathsEndingIn } from "./expand.ts";
import type { Place } from "./place.ts";
import { isUnderAtName, typedPath } from "./resolve.ts";

const UNICODE_SPACE = /[\u00A0\u2000-\u200A\u202F\u205F\u3000]/g;
/** Linux's PATH_MAX for each of 16 paths. A longer text is no list that a model wrote. */
const MAX_LIST_CHARS = 65_536;
/** omp tries each of these in turn. */
const LIST_SEPARATORS = [/;/, /,/, /\s/, /[;,\s]/];

/** What a host may do to a path, in the order that hosts do it. */
const RESPELLINGS: readonly ((path: string) => string)[] = [
  (path) => path.trim().replace(/^"(.*)"$/s, "$1"),
  // omp takes a header of its own output for the path in it, and drops a stray colon.
  (path) => path.replace(/^\[(.+)#\w{1,64}\]$/, "$1").replace(/^:(?=[/\\~.]|[a-z]:)/i, ""),
  (path) => path.replace(/^~(?=[^/\\])/, "~/"),
  (path) => path.replace(/\\([ \t"'(){}[\]])/g, "$1").replaceAll("\\", "/"),
  // After a colon, omp reads lines, a member of an archive or a table of a database.
  (path) => path.replace(/(?<=..):(?![/\\]).*$/s, ""),
  (path) => path.replace(UNICODE_SPACE, " "),
  // The rest is how macOS names files.
  (path) => path.replace(/ (AM|PM)\./gi, "\u202F$1."),
  (path) => path.normalize("NFD"),
  (path) => path.replaceAll("'", "\u2019"),
];

/** The path that a file tool is given, made absolute. Touches no file. */
export function toolPath(typed: string, place: Place): string {
  return typedPath(fromFileUrl(place.dropsAt ? typed.replace(/^@/, "") : typed.replace(/^@(?=[/~]|file:)/, "")), place);
}

/**
 * Every path that a file tool may open for `typed`. Hosts mend a path in ways that change between releases, so a rule
 * must hold for them all. A respelling counts if it exists, or if the tool `creates` what is missing.
 */
export function openedPaths(typed: string, place: Place, { creates = false } = {}): string[] {
  const spellings = spellingsOf(typed, place);
  const written = toolPath(typed, place);
  if (creates) return spellings;
  if (existsSync(written)) return [...new Set([written, ...spellings.filter((path) => existsSync(path))])];
  const listed = itemsOf(typed).flatMap((item) => spellingsOf(item, place));
  const all = [...spellings, ...listed];
  const missing = new Set(all.filter((path) => !existsSync(path)));
  const guessed = place.findsByEnding ? pathsEndingIn([...missing], place.cwd) : [];
  return [...new Set([written, ...all.filter((path) => /[*?]/.test(path) || !missing.has(path)), ...guessed])];
}

/** A resource that a host serves itself, such as `skill://review`. */
export function isUrl(typed: string): boolean {
  return /^@?(?!file:)[a-z][a-z\d+.-]+:\/\//i.test(typed);
}

function spellingsOf(typed: string, place: Place): string[] {
  const texts = new Set([fromFileUrl(typed)]);
  for (const respell of RESPELLINGS) for (const text of [...texts]) texts.add(respell(text));
  const paths = [...texts].filter(Boolean).flatMap((text) => {
    const path = toolPath(text, place);
    if (!text.startsWith("@")) return path;
    // pi dropped the sign until 1.11, and a later senpi may keep it.
    return [path, isUnderAtName(text, place) ? resolve(place.cwd, text) : typedPath(text.slice(1), place)];
  });
  return [...new Set(paths)];
}

/** omp takes several paths in one text: `a.ts;b.ts`, or a JSON array. */
function itemsOf(typed: string): string[] {
  if (typed.length > MAX_LIST_CHARS) throw new Error(`A path cannot be longer than ${MAX_LIST_CHARS} characters.`);
  const array = parseJson(typed);
  const lists = Array.isArray(array) ? array.map(String) : [typed.trim().replace(/^"([^"]*)"$/, "$1")];
  const items = lists.flatMap((list) => LIST_SEPARATORS.flatMap((separator) => list.split(separator)));
  return [...new Set(items)].filter((item) => item !== typed && item !== "" && !isUrl(item));
}

function fromFileUrl(typed: string): string {
  return /^file:\/\//i.test(typed) ? fileURLToPath(typed) : typed;
}
