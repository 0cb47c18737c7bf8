import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Place } from "./place.ts";

/** Linux gives up on a chain of links at the same count. */
const MAX_LINKS = 40;
/** How Git Bash, WSL and Cygwin name a drive. */
const DRIVE = /^\/(?:mnt\/|cygdrive\/)?([a-z])(?:\/|$)/i;
/** A folder's name must follow, so that sed's `/a/d` stays. */
const DRIVE_IN_LINE = /(?<=^|[\s"'=<>])\/(?:mnt\/|cygdrive\/)?([a-z])\/(?=[^\s/"']{2}|\w\/)/gi;

/** A path as a person types it where no shell expands `~`, made absolute. Touches no file. */
export function typedPath(typed: string, { cwd, home }: Place): string {
  return resolve(
    cwd,
    typed
      .replace(/^~(?=$|[/\\])/, () => home)
      .replace(DRIVE, (whole, letter) => (sep === "/" ? whole : `${letter.toUpperCase()}:/`)),
  );
}

/** On Windows, a Bash line with its drive paths as the system spells them. */
export function withWindowsDrives(line: string): string {
  return sep === "/" ? line : line.replace(DRIVE_IN_LINE, (_, letter) => `${letter.toUpperCase()}:/`);
}

/** The same where a leading `@` may mark a mention. It stays if it is part of a name, as in `@types`. */
export function resolvePath(typed: string, place: Place): string {
  return typedPath(isUnderAtName(typed, place) ? typed : typed.replace(/^@/, ""), place);
}

/** The path starts with a file or folder that really has an `@` in front. */
export function isUnderAtName(typed: string, { cwd }: Place): boolean {
  const [name] = /^@[^/\\]+/.exec(typed) ?? [];
  return name !== undefined && existsSync(join(cwd, name));
}

/** Where an absolute path leads once links are followed, even if the file, or a link's target, does not exist yet. */
export function realPath(path: string, linksLeft = MAX_LINKS): string {
  const missing: string[] = [];
  for (let known = path; known !== dirname(known); known = dirname(known)) {
    const real = realIfPresent(known, linksLeft);
    if (real !== undefined) return join(real, missing.reverse().join(sep));
    missing.push(basename(known));
  }
  return path;
}

function realIfPresent(path: string, linksLeft: number): string | undefined {
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (entry === undefined) return undefined;
    if (!entry.isSymbolicLink()) return realpathSync.native(path);
    const target = resolve(realpathSync.native(dirname(path)), readlinkSync(path));
    return linksLeft > 0 ? (realIfWhole(path) ?? realPath(target, linksLeft - 1)) : undefined;
  } catch {
    return undefined;
  }
}

function realIfWhole(link: string): string | undefined {
  try {
    return realpathSync.native(link);
  } catch {
    return undefined;
  }
}

/** True for the folder itself too. Both paths are absolute, and are compared as they are spelled. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

export const slashed = (path: string): string => path.replaceAll(sep, "/");

/** The short spelling, with forward slashes, that `resolvePath` turns back into `path`. */
export function shortPath(path: string, { cwd, home }: Place): string {
  if (isInside(cwd, path)) return slashed(relative(cwd, path)).replace(/^(?=[@~])/, "./") || ".";
  return slashed(isInside(home, path) ? join("~", relative(home, path)) : path);
}
