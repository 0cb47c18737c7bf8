import { basename, dirname, relative, sep } from "node:path";
import { isInside } from "../lib/paths/resolve.ts";
import type { Check } from "./checks/check.ts";
import type { WorkspacePackage } from "./packages.ts";
import { PACKAGE_HOLDERS } from "./project-code.ts";
import { dottedName, isUnder, selectionOf } from "./selection.ts";
import { isExclusion, ownersOf, selectedBy, withDependencies } from "./selectors.ts";
import { includesSuite, isOtherLanguage, isTestFile, staysInTargets } from "./suites.ts";

export interface Workspace {
  readonly root: string;
  /** Empty when the manifests are unknown, as in a saved session. */
  readonly packages: readonly WorkspacePackage[];
}

/** Folders that belong to the package above them. */
const PACKAGE_PARTS = new Set(["src", "lib", "app", "test", "tests", "__tests__", "spec", "e2e", "build"]);

/** Whether a check's result says anything about a file: one package's tests don't vouch for another's edits. */
export function covers(project: Workspace, check: Check, path: string): boolean {
  const { root, packages } = project;
  if (staysInTargets(check, path) && !namesFile(check, path)) return false;
  const isPart =
    PACKAGE_PARTS.has(basename(check.directory)) && !packages.some(({ folder }) => folder === check.directory);
  const folder = isPart ? dirname(check.directory) : check.directory;
  if (isOtherLanguage(check, path, packageByShape(root, path) === packageByShape(root, folder))) return false;
  return coversByManifests(project, check, folder, path) ?? coversByShape(root, check, folder, path);
}

/** Whether a file is among those that the command names; true if it names none. */
export function namesFile(check: Check, path: string): boolean {
  const { labels } = selectionOf(check);
  if (check.targets.length === 0 && labels.length === 0) return true;
  const way = relative(check.directory, path);
  const module = dottedName(way).split(".");
  const endings = module.map((_, at) => module.slice(at).join("."));
  return (
    // Jest and Vitest take any part of a path, and a workspace's script starts in its own package.
    check.targets.some(
      (target) => isInside(target, path) || way.includes(relative(check.directory, target) || sep + sep),
    ) ||
    labels.some((label) => isUnder(label, dottedName(way)) || endings.some((ending) => label.startsWith(`${ending}.`)))
  );
}

/** Undefined where the manifests can't tell: the file is in no package, or a selector names none. */
function coversByManifests(
  { root, packages }: Workspace,
  check: Check,
  folder: string,
  path: string,
): boolean | undefined {
  const owners = ownersOf(packages, path);
  const [owner] = owners;
  // A lone manifest at the root says nothing of the folders below it.
  if (owner === undefined || packages.every((one) => one.folder === root)) return undefined;
  const hasSelectors = check.packages.length > 0;
  const places = check.targets.length > 0 ? check.targets : [folder];
  const ran = hasSelectors
    ? selectedBy(check, packages, root)
    : places.flatMap((place) => packagesAt(packages, place, folder));
  if (ran === undefined || (!hasSelectors && ran.length === 0)) return undefined;
  if (owners.some((one) => ran.includes(one))) return true;
  if (check.kind === "lint" || isTestFile(path)) return false;
  if (withDependencies(packages, ran).some((one) => owners.includes(one))) return true;
  // The settings and shared code that lie above a package are part of its run.
  const isShared = !PACKAGE_PARTS.has(segments(owner.folder, path)[0] ?? "");
  return isShared && isInside(folder, path) && ran.some((one) => isInside(owner.folder, one.folder));
}

/** The packages that a run of `place` takes in. Tests kept at the top of a workspace may exercise any of it. */
function packagesAt(packages: Workspace["packages"], place: string, folder: string): WorkspacePackage[] {
  const below = packages.filter((one) => isInside(place, one.folder));
  const owners = ownersOf(packages, place);
  if (below.length > 0) return place === folder ? [...below, ...owners] : below;
  const top = owners[0]?.folder ?? folder;
  return packages.filter((one) => isInside(top, one.folder));
}

function coversByShape(root: string, check: Check, folder: string, path: string): boolean {
  if (!isInside(folder, path)) return false;
  const edited = packageByShape(isInside(root, folder) ? folder : root, path);
  if (edited === undefined) return true;
  const wanted = check.packages.filter((selector) => !isExclusion(selector));
  const targeted = wanted.length > 0 ? [] : check.targets.map((target) => packageByShape(folder, target));
  return (
    !check.packages.some(
      (selector) => isExclusion(selector) && !selector.includes("*") && suggests(selector.slice(1), edited),
    ) &&
    (wanted.length === 0 || wanted.some((selector) => suggests(selector, edited))) &&
    (targeted.length === 0 || targeted.some((name) => name === undefined || name === edited))
  );
}

function segments(root: string, path: string): string[] {
  return relative(root, path).split(sep);
}

/** The package that a path's shape puts it in; undefined for the project's own. */
function packageByShape(root: string, path: string): string | undefined {
  const [first = "", ...rest] = segments(root, path);
  if (PACKAGE_HOLDERS.includes(first)) return rest[0]?.startsWith("@") ? rest[1] : rest[0];
  return !PACKAGE_PARTS.has(first) && PACKAGE_PARTS.has(rest[0] ?? "") ? first : undefined;
}

function suggests(selector: string, folderName: string): boolean {
  const name = selector.replace(/\.{3}/g, "").split(/[/:]/).findLast(Boolean) ?? "";
  return name.includes("*") || name === folderName || name.endsWith(`-${folderName}`);
}

/** Whether `wide` runs at least what `narrow` ran, as far as their arguments show. */
export function includesScope(wide: Check, narrow: Check): boolean {
  return includesPlaces(wide, narrow) && includesSuite(wide, narrow);
}

/** The same, for folders, packages and files alone. */
export function includesPlaces(wide: Check, narrow: Check): boolean {
  const wanted = ({ packages }: Check): string[] => packages.filter((selector) => !isExclusion(selector));
  const packagesMatch =
    wide.packages.filter(isExclusion).every((selector) => narrow.packages.includes(selector)) &&
    (wanted(wide).length === 0 ||
      (wanted(narrow).length > 0 && wanted(narrow).every((name) => wide.packages.includes(name))));
  const targetsMatch =
    wide.targets.length === 0 ||
    (narrow.targets.length > 0 ? narrow.targets : [narrow.directory]).every((target) =>
      wide.targets.some((folder) => isInside(folder, target)),
    );
  return isInside(wide.directory, narrow.directory) && packagesMatch && targetsMatch;
}
