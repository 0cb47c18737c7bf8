import { readdirSync } from "node:fs";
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
      const names = seen > MAX_NAMES ? [] : namesIn(folder);
      seen += names.length;
      return names.filter((one) => matches(one)).map((one) => join(folder, one));
    });
  }
  return seen > MAX_NAMES ? undefined : paths;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
