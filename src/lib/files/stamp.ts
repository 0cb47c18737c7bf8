import { lstatSync, type Stats, statSync } from "node:fs";
import { stat } from "node:fs/promises";
import { errorMessage } from "../text/error.ts";
import { undefinedIfAbsent } from "./read.ts";

/** File times move in ticks of up to 16 ms, or of two seconds where they have no fraction. */
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2000;

/** Changes whenever the file does. Undefined for a file so fresh that another write could leave its times as they are. */
export type Stamp = string | undefined;

/** `now` is a time before `stats` were taken. */
export function stampOf(stats: Stats, now: number): Stamp {
  const tick = stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  return now - stats.ctimeMs > tick ? describe(stats) : undefined;
}

/** For polling a path: a fresh file has a stamp too, and so has one that cannot be read. Empty when there is none. */
export function stampOfPath(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? describe(stats) : "";
  } catch (error) {
    return errorMessage(error);
  }
}

function describe({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** One stamp for several files, of which some may not exist. */
export async function stampOfFiles(paths: readonly string[]): Promise<Stamp> {
  const now = Date.now();
  const found = await Promise.all(paths.map((path) => stat(path).catch(undefinedIfAbsent)));
  const stamps = found.map((stats) => (stats ? stampOf(stats, now) : "absent"));
  return stamps.includes(undefined) ? undefined : stamps.join();
}

export function isUnchanged(before: Stamp, now: Stamp): boolean {
  return now !== undefined && now === before;
}

/** Undefined for a path that is missing, or that cannot be reached. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Undefined for a link, a folder, a device, or a file that is gone. */
export function statRegular(absolute: string): Stats | undefined {
  try {
    const stats = lstatSync(absolute, { throwIfNoEntry: false });
    return stats?.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}
