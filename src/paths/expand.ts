import { readdirSync } from "node:fs";
import { join, parse, sep } from "node:path";
import picomatch from "picomatch";
import { patternProblem } from "./rules.ts";

/** About 20 ms of listing. */
const MAX_NAMES = 20_000;

/**
 * The paths that a shell would put in place of an absolute glob, where `**` is one level as in plain Bash.
 * Undefined when there are too many to look at.
 */
export function expandGlob(glob: string): string[] | undefined {
  if (patternProblem(glob) !== undefined) return undefined;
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
