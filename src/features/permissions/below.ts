import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import picomatch from "picomatch";
import { statOf } from "../../lib/files/stamp.ts";
import { entriesOf } from "../../lib/paths/expand.ts";
import type { Place } from "../../lib/paths/place.ts";
import { realPath, resolvePath } from "../../lib/paths/resolve.ts";
import { type PathRules, splitGlob } from "../../lib/paths/rules.ts";

/** About 50 ms of listing. */
const MAX_NAMES = 20_000;
/** Packages ship sample keys and `.env` files, and `rm -rf node_modules` is ordinary work. */
export const NOT_WALKED = new Set(["node_modules", ".git", ".venv", "venv"]);

interface Search<Rule> {
  readonly folder: string;
  /** Only files of these names, or in folders of these names, count. */
  readonly names: readonly string[] | undefined;
  readonly skips?: readonly string[];
  forbids(rule: Rule): boolean;
}

/**
 * Finds a forbidding rule that covers a file below a folder. `certain` is false if there were too many names to list.
 */
export function ruleBelow<Rule extends { readonly path: string }>(
  rules: Pick<PathRules<Rule>, "below" | "matchReal">,
  root: Place,
  { folder, names, skips = [], forbids }: Search<Rule>,
): { rule: Rule; certain: boolean } | undefined {
  if (!isFolder(folder)) return undefined;
  const isGlob = ({ path }: Rule): boolean => splitGlob(path).glob !== undefined;
  const candidates = rules.below(folder).filter(forbids);
  const plain = candidates.find((rule) => !isGlob(rule) && existsSync(resolvePath(rule.path, root)));
  if (plain && names === undefined && skips.length === 0) return { rule: plain, certain: true };
  const possible = plain ?? candidates.find(isGlob);
  if (possible === undefined) return undefined;

  const { isNamed, isSkipped } = nameFilter({ names, skips });
  const top = realPath(folder);
  const pending = [{ path: top, taken: false }];
  let seen = 0;
  for (const parent of pending) {
    if (NOT_WALKED.has(parent.path.split(/[/\\]/).at(-1) ?? "") && plain === undefined) continue;
    for (const entry of entriesOf(parent.path)) {
      if (++seen > MAX_NAMES) return { rule: possible, certain: false };
      const path = join(parent.path, entry.name);
      if (skips.length > 0 && (isSkipped(entry.name) || isSkipped(relative(top, path)))) continue;
      const taken = parent.taken || isNamed(entry.name);
      const rule = taken ? rules.matchReal(path) : undefined;
      if (rule && forbids(rule)) return { rule, certain: true };
      if (entry.isDirectory() && !NOT_WALKED.has(entry.name)) pending.push({ path, taken });
    }
  }
  return undefined;
}

type NameTest = (name: string) => boolean;

export function nameFilter({ names, skips = [] }: Partial<Search<never>>): { isNamed: NameTest; isSkipped: NameTest } {
  const skipped = skips.map((glob) => glob.replace(/^(\.?\/|\*+\/)|\/\**$/g, "")).filter(Boolean);
  return {
    isNamed: names ? picomatch(names.filter(Boolean), { dot: true }) : () => true,
    isSkipped: picomatch(skipped, { dot: true }),
  };
}

export function gitRootOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : gitRootOf(dirname(folder));
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory() ?? false;
}
