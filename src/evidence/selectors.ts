import { basename, resolve } from "node:path";
import { isInside } from "../lib/paths/resolve.ts";
import { matchesWildcard } from "../lib/text/match.ts";
import type { Check } from "./checks/check.ts";
import type { WorkspacePackage } from "./packages.ts";

type Packages = readonly WorkspacePackage[];

/** The innermost packages that hold a path: several where one folder has manifests of two languages. */
export function ownersOf(packages: Packages, path: string): WorkspacePackage[] {
  const holders = packages.filter(({ folder }) => path.startsWith(folder) && isInside(folder, path));
  const deepest = Math.max(...holders.map(({ folder }) => folder.length));
  return holders.filter(({ folder }) => folder.length === deepest);
}

export function withDependencies(packages: Packages, chosen: Packages): WorkspacePackage[] {
  return closure(chosen, ({ dependencies }) => packages.filter(({ name }) => dependencies.includes(name)));
}

function withDependents(packages: Packages, chosen: Packages): WorkspacePackage[] {
  return closure(chosen, ({ name }) => packages.filter(({ dependencies }) => dependencies.includes(name)));
}

function closure(start: Packages, neighbours: (one: WorkspacePackage) => Packages): WorkspacePackage[] {
  const found = new Set(start);
  for (const one of found) for (const next of neighbours(one)) found.add(next);
  return [...found];
}

export function isExclusion(selector: string): boolean {
  return selector.startsWith("!");
}

/** The packages that a check's selectors pick. Undefined when one of them names nothing in the manifests. */
export function selectedBy(check: Check, packages: Packages, root: string): WorkspacePackage[] | undefined {
  const pick = (selector: string): Packages => matching(selector, packages, [check.directory, root]);
  const picks = check.packages.filter((selector) => !isExclusion(selector)).map(pick);
  if (picks.some((picked) => picked.length === 0)) return undefined;
  const excluded = check.packages.filter(isExclusion).flatMap((selector) => pick(selector.slice(1)));
  return (picks.length === 0 ? packages : picks.flat()).filter((one) => !excluded.includes(one));
}

/** In pnpm and Turborepo, `name...` adds what it depends on, `...name` what depends on it, and `^` leaves it out. */
function matching(selector: string, packages: Packages, bases: readonly string[]): Packages {
  const [, before, pattern = "", after] = /^(\.{3}\^?)?\{?(.*?)\}?(\^?\.{3})?$/s.exec(selector) ?? [];
  const named = namedBy(pattern, packages, bases);
  const all = [
    ...(before ? withDependents(packages, named) : named),
    ...(after ? withDependencies(packages, named) : []),
  ];
  return selector.includes("^") ? all.filter((one) => !named.includes(one)) : all;
}

/** Tools take a name, a folder, or a name without its scope or group. The first reading that finds a package is used. */
function namedBy(pattern: string, packages: Packages, bases: readonly string[]): Packages {
  const bare = pattern.slice(pattern.lastIndexOf(":") + 1).replace(/(?<=.)@.*/, "");
  const readings: ((one: WorkspacePackage) => boolean)[] = [
    ({ name }) => matchesWildcard(pattern, name) || name === `:${pattern}`,
    ...bases.map((base) => {
      const place = resolve(base, pattern);
      return ({ folder }: WorkspacePackage) => matchesWildcard(place, folder) || isInside(place, folder);
    }),
    ({ name }) => matchesWildcard(bare, name) || matchesWildcard(bare, name.replace(/^@[^/]*\//, "")),
    ({ folder }) => basename(folder) === bare,
  ];
  if (pattern === "") return [];
  return readings.map((reading) => packages.filter(reading)).find((found) => found.length > 0) ?? [];
}
