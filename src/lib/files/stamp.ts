import type { Stats } from "node:fs";
import { stat } from "node:fs/promises";
import { undefinedIfAbsent } from "./read.ts";

/** File times move in ticks of up to 16 ms, or of two seconds where they have no fraction. */
const FINE_TICK_MS = 50;
const COARSE_TICK_MS = 2000;

/** Changes whenever the file does. Undefined for a file so fresh that another write could leave its times as they are. */
export type Stamp = string | undefined;

/** `now` is a time before `stats` were taken. */
export function stampOf(stats: Stats, now: number): Stamp {
  const tick = stats.ctimeMs % 1000 === 0 ? COARSE_TICK_MS : FINE_TICK_MS;
  return now - stats.ctimeMs > tick ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : undefined;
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
