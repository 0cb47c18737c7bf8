import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { parseJson } from "../lib/files/parse.ts";
import { pathsEndingIn } from "../lib/paths/expand.ts";
import { fromFileUrl, isUrl, toolPath } from "../lib/paths/opened.ts";
import { isUnderAtName, typedPath } from "../lib/paths/resolve.ts";
import type { Action } from "./action.ts";
import type { AgentPlace } from "./vocabulary.ts";

/** Linux's PATH_MAX for each of 16 paths. A longer text is no list that a model wrote. */
const MAX_LIST_CHARS = 65_536;

/** What a file tool's call reads, in every spelling that the harness may open. This looks at the disk. */
export function openedReads({ reads, typedPaths }: Action, place: AgentPlace): string[] {
  const typed = reads.length > 0 ? typedPaths.filter((path) => !isUrl(path)) : [];
  return [...new Set([...reads, ...typed.flatMap((path) => openedPaths(path, place))])];
}

/** The same for what an edit tool writes. Its globs are left to `unresolved`. */
export function openedWrites({ writes, unresolved, typedPaths }: Action, place: AgentPlace): string[] {
  const typed = typedPaths.filter((path) => !isUrl(path) && !unresolved.includes(path));
  return [...new Set([...writes, ...typed.flatMap((path) => spellingsOf(path, place))])];
}

/**
 * Every path that a file tool may open for `typed`. Harnesses mend a path in ways that change between releases, so a rule
 * must hold for them all. A respelling counts if it exists.
 */
export function openedPaths(typed: string, place: AgentPlace): string[] {
  const spellings = spellingsOf(typed, place);
  const written = toolPath(typed, place);
  if (existsSync(written)) return [...new Set([written, ...spellings.filter((path) => existsSync(path))])];
  const listed = itemsOf(typed, place).flatMap((item) => spellingsOf(item, place));
  const all = [...spellings, ...listed];
  const missing = new Set(all.filter((path) => !existsSync(path)));
  const guessed = place.findsByEnding ? pathsEndingIn([...missing], place.cwd) : [];
  return [...new Set([written, ...all.filter((path) => /[*?]/.test(path) || !missing.has(path)), ...guessed])];
}

function spellingsOf(typed: string, place: AgentPlace): string[] {
  const texts = new Set([fromFileUrl(typed), fromFileUrl(typed).trim()]);
  for (const [pattern, replacement] of place.vocabulary.respellings ?? [])
    for (const text of [...texts]) texts.add(text.replace(pattern, replacement));
  // macOS may keep a name decomposed.
  for (const text of [...texts]) texts.add(text.normalize("NFD"));
  const paths = [...texts].filter(Boolean).flatMap((text) => {
    const path = toolPath(text, place);
    if (!text.startsWith("@")) return path;
    // Releases of one harness differ on whether they drop the sign.
    return [path, isUnderAtName(text, place) ? resolve(place.cwd, text) : typedPath(text.slice(1), place)];
  });
  return [...new Set(paths)];
}

/** A harness may take several paths in one text: `a.ts;b.ts`, or a JSON array. */
function itemsOf(typed: string, { vocabulary: { pathSeparators } }: AgentPlace): string[] {
  if (pathSeparators === undefined) return [];
  if (typed.length > MAX_LIST_CHARS) throw new Error(`A path cannot be longer than ${MAX_LIST_CHARS} characters.`);
  const array = parseJson(typed);
  const lists = Array.isArray(array) ? array.map(String) : [typed.trim().replace(/^"([^"]*)"$/, "$1")];
  const items = lists.flatMap((list) => pathSeparators.flatMap((separator) => list.split(separator)));
  return [...new Set(items)].filter((item) => item !== typed && item !== "" && !isUrl(item));
}
