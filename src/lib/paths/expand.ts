import { type Dirent, readdirSync } from "node:fs";
import { join, parse, sep } from "node:path";
import picomatch from "picomatch";
import { patternProblem } from "./rules.ts";

/** About 20 ms of listing. */
const MAX_NAMES = 20_000;
/** Each may list folders of its own. */
const MAX_ALTERNATIVES = 200;

/**
 * The paths that a shell would put in place of an absolute glob, where `**` is one level as in plain Bash.
 * Undefined when there are too many to look at.
 */
export function expandGlob(glob: string): string[] | undefined {
  if (patternProblem(glob) !== undefined) return undefined;
  const found = expandBraces(glob)?.map(expandWildcards);
  return found?.every((paths) => paths !== undefined) ? found.flat() : undefined;
}

/** `{a/b,c}` may span folders and name new files, so it goes first, as in a shell. */
function expandBraces(glob: string): string[] | undefined {
  const pending = [glob];
  const done: string[] = [];
  for (const one of pending) {
    if (pending.length > MAX_ALTERNATIVES) return undefined;
    const list = /\{([^{},]*,[^{}]*)\}/.exec(one);
    if (list === null) done.push(one);
    else for (const item of (list[1] ?? "").split(",")) pending.push(one.replace(list[0], () => item));
  }
  return done;
}

function expandWildcards(glob: string): string[] | undefined {
  const { root } = parse(glob);
  let paths = [root];
  let seen = 0;
  for (const name of glob.slice(root.length).split(sep)) {
    const matches = /[*?[{]/.test(name) ? picomatch(name, { posix: true }) : undefined;
    paths = paths.flatMap((folder) => {
      if (matches === undefined) return join(folder, name);
      const names = seen > MAX_NAMES ? [] : entriesOf(folder).map((entry) => entry.name);
      seen += names.length;
      return names.filter((one) => matches(one)).map((one) => join(folder, one));
    });
  }
  return seen > MAX_NAMES ? undefined : paths;
}

/** The paths below `folder` that end as one of `missing` does from there. Packages and Git's own files are passed over. */
export function pathsEndingIn(missing: readonly string[], folder: string): string[] {
  const endings = missing.flatMap((path) => (path.startsWith(folder + sep) ? path.slice(folder.length) : []));
  const pending = endings.length > 0 ? [folder] : [];
  const found: string[] = [];
  let seen = 0;
  for (const parent of pending) {
    for (const entry of seen > MAX_NAMES ? [] : entriesOf(parent)) {
      const path = join(parent, entry.name);
      seen++;
      if (endings.some((ending) => path.endsWith(ending))) found.push(path);
      if (entry.isDirectory() && entry.name !== "node_modules" && entry.name !== ".git") pending.push(path);
    }
  }
  return found;
}

export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
