import { rmdir } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Place } from "../evidence/call.ts";
import { realPath, shortPath } from "../paths/resolve.ts";
import { errorMessage } from "../text/error.ts";
import { firstFew } from "../text/words.ts";
import { type FileState, keepCopy, lookAt, putBack, type Sighting, stateSchema } from "./copies.ts";

/** Names that fit on a line or two. Files that were left are always listed in full. */
const NAMES_SHOWN = 12;

export const changesSchema = z.object({
  files: z.array(z.object({ path: z.string(), before: stateSchema, after: stateSchema })),
  moves: z.array(z.object({ from: z.string(), to: z.string() })),
  /** Those that the reply's edits created. */
  folders: z.array(z.string()),
  left: z.array(z.object({ path: z.string(), reason: z.string() })),
  /** Something ran that can change files without naming them. */
  hasUnseen: z.boolean(),
});
export type Changes = z.output<typeof changesSchema>;

interface Restored {
  readonly written: string[];
  readonly removed: string[];
  readonly left: Changes["left"];
}

/**
 * Takes files to their state before the reply, or after it. A file moves only from the other of those two states, and
 * is copied first. So this loses nothing, can be run the other way, and finishes the job if run again after a kill.
 */
export async function restore(copies: string, changes: Changes, to: "before" | "after"): Promise<Restored> {
  const from = to === "before" ? "after" : "before";
  const left = new Map(to === "before" ? changes.left.map(({ path, reason }) => [path, reason]) : []);
  const moves = changes.moves.map((move) => (to === "before" ? move : { from: move.to, to: move.from }));
  const attempt = async (path: string, work: () => Promise<unknown>): Promise<void> => {
    if (!left.has(path)) await work().catch((error: unknown) => left.set(path, errorMessage(error)));
    if (left.has(path)) leaveMovedFrom(path);
  };
  // What cannot go back to its old name stays under its new one.
  const leaveMovedFrom = (path: string): void => {
    for (const move of moves) {
      if (move.from !== path || left.has(move.to) || !changes.files.some((file) => file.path === move.to)) continue;
      left.set(move.to, `it may hold what was in ${basename(path)}`);
      leaveMovedFrom(move.to);
    }
  };
  for (const path of new Set(moves.map((move) => move.from))) {
    const file = changes.files.find((each) => each.path === path);
    await attempt(path, async () => file && pending(path, file[from], file[to]));
  }

  const written = changes.files.filter((file) => file[to].kind !== "absent");
  const removed = changes.files.filter((file) => file[to].kind === "absent");
  // Removals go last, so that a moved file is at every moment in one place at least.
  for (const { path, [from]: was, [to]: wanted } of [...written, ...removed]) {
    await attempt(path, async () => {
      const current = await pending(path, was, wanted);
      if (current === undefined) return;
      await keepCopy(copies, current);
      await putBack(copies, path, wanted, was);
    });
  }
  if (to === "before") await removeEmpty(changes.folders);
  const done = (files: Changes["files"]): string[] => files.map(({ path }) => path).filter((path) => !left.has(path));
  return {
    written: done(written),
    removed: done(removed),
    left: [...left].map(([path, reason]) => ({ path, reason })),
  };
}

/** What is at `path`, or undefined if it is already as wanted. Rejects, with the reason, if it must be left. */
async function pending(path: string, was: FileState, wanted: FileState): Promise<Sighting | undefined> {
  if (!isWhereItWas(path)) throw new Error("its folder has become a link");
  const current = await lookAt(path);
  if (isDeepStrictEqual(current.state, wanted)) return undefined;
  if (!isDeepStrictEqual(current.state, was)) throw new Error("changed since");
  return current;
}

async function removeEmpty(folders: readonly string[]): Promise<void> {
  const deepestFirst = folders.filter(isWhereItWas).sort((a, b) => b.length - a.length);
  // This fails for a folder that holds anything, as it should.
  for (const folder of deepestFirst) await rmdir(folder).catch(() => undefined);
}

function isWhereItWas(path: string): boolean {
  return realPath(dirname(path)) === dirname(path);
}

export function namesOf(paths: readonly string[], place: Place): string {
  const real = { cwd: realPath(place.cwd), home: realPath(place.home) };
  return firstFew(paths, NAMES_SHOWN, (path) => shortPath(path, real));
}

export function restoredLines({ written, removed, left }: Restored, place: Place): string[] {
  return [
    ...(written.length > 0 ? [`Restored: ${namesOf(written, place)}`] : []),
    ...(removed.length > 0 ? [`Removed: ${namesOf(removed, place)}`] : []),
    ...left.map(({ path, reason }) => `Left as it is: ${namesOf([path], place)} (${reason})`),
  ];
}
