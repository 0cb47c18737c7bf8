import { basename, dirname, extname, relative, sep } from "node:path";
import { isInside } from "../paths/resolve.ts";
import type { Check } from "./checks/check.ts";
import { includesSuite, isForeign, staysInTargets } from "./suites.ts";

/** Prose, pictures and logs: no test, build or lint is owed for changing them. */
const NOT_CODE = new Set(
  ".md .mdx .rst .adoc .txt .log .out .patch .diff .bak .orig .tmp .png .jpg .jpeg .gif .svg .pdf".split(" "),
);
const BUILD_INPUT = /^(?:CMakeLists|requirements.*|constraints)\.txt$/;
const NOT_CODE_NAME = /^(?:LICEN[CS]E|NOTICE|README|CHANGELOG|AUTHORS|\.gitignore)$/;
const SCRATCH_OR_SETTINGS = /^(?:\/private)?\/(?:tmp|var|dev|etc)\/|[/\\](?:\.|Temp[/\\])/;
const GENERATED_FOLDER = new Set([".git", "node_modules", "__pycache__", "dist", "coverage", ".cache"]);

/** Folders whose children are packages. */
const PACKAGE_HOLDERS = new Set(["packages", "apps", "crates", "services", "libs", "modules", "plugins"]);
/** Folders that belong to the package above them. */
const PACKAGE_PARTS = new Set(["src", "lib", "app", "test", "tests", "__tests__", "spec", "e2e", "build"]);

export function isProjectCode(root: string, path: string): boolean {
  const name = basename(path);
  if (NOT_CODE_NAME.test(name) || (!isInside(root, path) && SCRATCH_OR_SETTINGS.test(path))) return false;
  if (segments(root, path).some((segment) => GENERATED_FOLDER.has(segment))) return false;
  return BUILD_INPUT.test(name) || !NOT_CODE.has(extname(name).toLowerCase());
}

function segments(root: string, path: string): string[] {
  return relative(root, path).split(sep);
}

/** The package that a path's shape puts it in; undefined for the project's own. A saved session has no files to ask. */
function packageOf(root: string, path: string): string | undefined {
  const [first = "", ...rest] = segments(root, path);
  if (PACKAGE_HOLDERS.has(first)) return rest[0]?.startsWith("@") ? rest[1] : rest[0];
  return !PACKAGE_PARTS.has(first) && PACKAGE_PARTS.has(rest[0] ?? "") ? first : undefined;
}

function selects(selector: string, packageName: string): boolean {
  const name = selector.replace(/\.{3}/g, "").split(/[/:]/).findLast(Boolean) ?? "";
  return name.includes("*") || name === packageName || name.endsWith(`-${packageName}`);
}

/** Whether a check's result says anything about a file: one package's tests don't vouch for another's edits. */
export function covers(root: string, check: Check, path: string): boolean {
  const folder = PACKAGE_PARTS.has(basename(check.directory)) ? dirname(check.directory) : check.directory;
  if (!isInside(folder, path)) return false;
  const isTargeted = check.targets.length === 0 || check.targets.some((target) => isInside(target, path));
  if (!isTargeted && staysInTargets(check, path)) return false;
  const edited = isInside(root, folder) ? packageOf(folder, path) : packageOf(root, path);
  if (edited === undefined) return true;
  if (isForeign(check, path)) return false;
  const targeted = check.targets.map((target) => packageOf(folder, target));
  return (
    (check.packages.length === 0 || check.packages.some((selector) => selects(selector, edited))) &&
    (targeted.length === 0 || targeted.some((name) => name === undefined || name === edited))
  );
}

/** Whether `wide` runs at least what `narrow` ran, as far as their arguments show. */
export function includesScope(wide: Check, narrow: Check): boolean {
  const packagesMatch =
    wide.packages.length === 0 ||
    (narrow.packages.length > 0 && narrow.packages.every((name) => wide.packages.includes(name)));
  const targetsMatch =
    wide.targets.length === 0 ||
    (narrow.targets.length > 0 &&
      narrow.targets.every((target) => wide.targets.some((folder) => isInside(folder, target))));
  return isInside(wide.directory, narrow.directory) && packagesMatch && targetsMatch && includesSuite(wide, narrow);
}
