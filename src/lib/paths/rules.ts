import { dirname, sep } from "node:path";
import picomatch from "picomatch";
import type { Place } from "./place.ts";
import { realPath, resolvePath, typedPath } from "./resolve.ts";

/** Linux's PATH_MAX. */
const MAX_PATTERN_CHARS = 4096;
/** Each further `*` in one name multiplies the ways to try, and no real pattern has more. */
const MAX_STARS = 6;
const IGNORES_CASE = process.platform === "darwin" || process.platform === "win32";
/** Parentheses are plain text: frameworks name folders `(auth)`. */
const WILDCARD = /[*?[{]/;

interface Placed<Rule> {
  readonly rule: Rule;
  /** The count of names that the pattern fixes, from the root. A plain path outranks a glob of the same depth. */
  readonly rank: number;
  /** Tests the path below the rule's folder. Absent when the rule covers all of it. */
  readonly glob?: RegExp;
  /** Text that every match holds. Looking for it is far quicker than the glob. */
  readonly needle: string;
}

/**
 * Rules by path. A rule's `path` is a file, a folder or a glob, spelled as for `resolvePath`, and covers everything below
 * what it names. A glob without a slash, such as `*.pem`, applies at any depth. Rules are kept by their folder, so a
 * look-up costs the path's depth and not their number.
 */
export class PathRules<Rule extends { readonly path: string }> {
  readonly #byFolder = new Map<string, Placed<Rule>[]>();

  /** Throws on a pattern that `patternProblem` refuses. */
  constructor(rules: readonly Rule[], place: Place) {
    for (const rule of rules) {
      const problem = patternProblem(rule.path);
      if (problem !== undefined) throw new Error(problem);
      // `app/[id]` may be a folder's real name, so every pattern also counts as plain text.
      for (const path of readingsOf(rule.path, place)) this.#add(path, rule);
      const { base, glob } = splitGlob(rule.path);
      if (glob !== undefined) for (const path of readingsOf(base, place)) this.#add(path, rule, glob);
    }
  }

  get isEmpty(): boolean {
    return this.#byFolder.size === 0;
  }

  /** The most specific rule for an absolute path as spelled, then that for where its links lead. The later of equals wins. */
  matches(path: string): Rule[] {
    if (this.isEmpty) return [];
    return [...new Set(spellings(path).flatMap((spelling) => this.#best(spelling) ?? []))];
  }

  /** The most specific rule for a path whose links are already followed. Touches no file. */
  matchReal(path: string): Rule | undefined {
    return this.#best(keyOf(path));
  }

  /** The rules that could cover something below `folder`, for a call that walks it. */
  below(folder: string): Rule[] {
    const keys = spellings(folder);
    const found = [...this.#byFolder].flatMap(([base, placed]) =>
      placed.filter(({ glob }) => keys.some((key) => holds(key, base) || (glob !== undefined && holds(base, key)))),
    );
    return [...new Set(found.map(({ rule }) => rule))];
  }

  #add(folder: string, rule: Rule, glob?: string): void {
    const fixed = (glob ?? "").split("/").filter((name) => name !== "" && name !== "**").length;
    const compiled = glob === undefined ? undefined : compile(glob);
    const keys = spellings(folder);
    for (const key of keys) {
      const rank = key.split(sep).filter(Boolean).length + fixed + (glob === undefined ? 0.5 : 0);
      const placed = this.#byFolder.get(key) ?? [];
      placed.push({ rule, rank, glob: compiled, needle: needleOf(glob) });
      this.#byFolder.set(key, placed);
    }
  }

  #best(path: string): Rule | undefined {
    let best: Placed<Rule> | undefined;
    for (let folder = path, last = ""; folder !== last; last = folder, folder = dirname(folder)) {
      const placed = this.#byFolder.get(folder);
      if (placed === undefined) continue;
      const rest = path.slice(folder.length).replaceAll(sep, "/").replace(/^\//, "");
      for (const one of placed)
        if (one.rank >= (best?.rank ?? 0) && rest.includes(one.needle) && (one.glob?.test(rest) ?? true)) best = one;
    }
    return best?.rule;
  }
}

/** Why a pattern cannot be a rule, in words for the user. */
export function patternProblem(pattern: string): string | undefined {
  if (pattern.replace(/^@/, "").trim() === "") return "A path cannot be empty.";
  if (pattern.length > MAX_PATTERN_CHARS) return `A path cannot be longer than ${MAX_PATTERN_CHARS} characters.`;
  if ((pattern.match(/\*+/g)?.length ?? 0) > MAX_STARS) return `A glob can have at most ${MAX_STARS} wildcards.`;
  return undefined;
}

/** The folder that a pattern starts in, and the glob below it if there is one. */
export function splitGlob(pattern: string): { base: string; glob?: string } {
  const names = pattern.replaceAll(sep, "/").replace(/\/+$/, "").split("/");
  const first = names.findIndex((name) => WILDCARD.test(name));
  if (first < 0) return { base: pattern };
  if (names.length === 1) return { base: ".", glob: `**/${names.join("").replace(/^@/, "")}` };
  const glob = names.slice(first).join("/");
  return first === 0
    ? { base: ".", glob: glob.replace(/^@/, "") }
    : { base: `${names.slice(0, first).join("/")}/`, glob };
}

/** `@types` may be a folder that is yet to be made. */
function readingsOf(path: string, place: Place): Set<string> {
  return new Set([resolvePath(path, place), typedPath(path, place)]);
}

function needleOf(glob = ""): string {
  const [plain = ""] = glob.split(/[[{\\"]/);
  return keyOf(
    plain
      .split(/[*?/]/)
      .reduce((longest, text) => (text.length > longest.length && text !== "." && text !== ".." ? text : longest), ""),
  );
}

function compile(glob: string): RegExp {
  const plain = glob
    .normalize()
    .replace(/[()|!]/g, (sign, at: number, all: string) => (all[at - 1] === "[" ? sign : `\\${sign}`));
  const options = { dot: true, nocase: IGNORES_CASE, posix: true, windows: false, fastpaths: false };
  const [itself, within] = [plain, `${plain}/**`].map((one) => picomatch.makeRe(one, options).source);
  return new RegExp(`${itself}|${within}`, IGNORES_CASE ? "i" : "");
}

/** macOS stores Korean names decomposed, and people type them composed. */
function keyOf(path: string): string {
  return (IGNORES_CASE ? path.toLowerCase() : path).normalize();
}

function spellings(path: string): string[] {
  return [...new Set([path, realPath(path)].map(keyOf))];
}

function holds(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}
