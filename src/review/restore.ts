import { rmdir } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import * as z from "zod";
import type { Place } from "../evidence/call.ts";
import { errorMessage } from "../files/read.ts";
import { realPath, shortPath } from "../paths/resolve.ts";
import { type FileState, keepCopy, lookAt, putBack, stateSchema } from "./copies.ts";

/** Names that fit on a line or two. Files that were left are always listed in full. */
const NAMES_SHOWN = 12;

export const changesSchema = z.object({
  files: z.array(z.object({ path: z.string(), before: stateSchema, after: stateSchema })),
  /** Those that the reply's edits created. */
  folders: z.array(z.string()),
  left: z.array(z.object({ path: z.string(), reason: z.string() })),
  /** Something ran that can change files without naming them. */
  hasUnseen: z.boolean(),
});
export type Changes = z.output<typeof changesSchema>;

export interface Restored {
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
  const restored: Restored = { written: [], removed: [], left: to === "before" ? [...changes.left] : [] };
  const removes = (file: Changes["files"][number]): number => Number(file[to].kind === "absent");
  // Removals go last, so that a moved file is at every moment in one place at least.
  for (const file of changes.files.toSorted((a, b) => removes(a) - removes(b))) {
    try {
      await move(copies, file.path, file[from], file[to]);
      (removes(file) ? restored.removed : restored.written).push(file.path);
    } catch (error) {
      restored.left.push({ path: file.path, reason: errorMessage(error) });
    }
  }
  if (to === "before") {
    const deepestFirst = changes.folders.filter(isWhereItWas).sort((a, b) => b.length - a.length);
    // This fails for a folder that holds anything, as it should.
    for (const folder of deepestFirst) await rmdir(folder).catch(() => undefined);
  }
  return restored;
}

async function move(copies: string, path: string, from: FileState, to: FileState): Promise<void> {
  if (!isWhereItWas(path)) throw new Error("its folder has become a link");
  const current = await lookAt(path);
  if (isDeepStrictEqual(current.state, to)) return;
  if (!isDeepStrictEqual(current.state, from)) throw new Error("changed since");
  await keepCopy(copies, current);
  await putBack(copies, path, to, from);
}

function isWhereItWas(path: string): boolean {
  return realPath(dirname(path)) === dirname(path);
}

export function namesOf(paths: readonly string[], place: Place): string {
  const real = { cwd: realPath(place.cwd), home: realPath(place.home) };
  const names = paths.slice(0, NAMES_SHOWN).map((path) => shortPath(path, real));
  return names.join(", ") + (paths.length > NAMES_SHOWN ? ` and ${paths.length - NAMES_SHOWN} more` : "");
}

export function restoredLines({ written, removed, left }: Restored, place: Place): string[] {
  return [
    ...(written.length > 0 ? [`Restored: ${namesOf(written, place)}`] : []),
    ...(removed.length > 0 ? [`Removed: ${namesOf(removed, place)}`] : []),
    ...left.map(({ path, reason }) => `Left as it is: ${namesOf([path], place)} (${reason})`),
  ];
}
