import { rmdir } from "node:fs/promises";
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { type FileState, lookAt, type StateWithBytes } from "../../lib/files/state.ts";
import type { Place } from "../../lib/paths/place.ts";
import { realPath, shortPath } from "../../lib/paths/resolve.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { firstFew } from "../../lib/text/words.ts";
import type { Changes } from "./changes.ts";
import { keepCopy, NO_COPY, putBack, readCopy } from "./copies.ts";
import { LastCopies, mayHold, UNSEEN } from "./last-copies.ts";

/** Names that fit on a line or two. */
const NAMES_SHOWN = 12;
/** Files that were left need attention, but a switch of branch leaves thousands. */
const LEFT_NAMES_SHOWN = 100;

interface Restored {
  readonly written: string[];
  readonly removed: string[];
  readonly left: Changes["left"];
}

interface Step {
  readonly path: string;
  readonly was: FileState;
  readonly wanted: FileState;
}

/**
 * Takes files to their state before the reply, or after it. A file moves only from the other of those two states, and
 * is copied first. So this can be run the other way, and finishes the job if run again after a kill. A file that may
 * hold what is missing from another stays.
 */
export async function restore(copies: string, changes: Changes, to: "before" | "after"): Promise<Restored> {
  const isRevert = to === "before";
  const left = new Map(isRevert ? changes.left.map(({ path, reason }) => [path, reason]) : []);
  const lastCopies = new LastCopies(copies, isRevert ? doubtIn(changes) : undefined);
  const noteMissing = async (path: string, state: FileState): Promise<void> => {
    // The reply's state of a file has no copy if the revert left that file.
    if (!(await lastCopies.add(path, state)) && isRevert) lastCopies.doubt ??= mayHold(path);
  };
  for (const { path, state } of (isRevert && changes.earlier) || []) await noteMissing(path, state);

  const steps = changes.files.map((file) => ({
    path: file.path,
    was: isRevert ? file.after : file.before,
    wanted: file[to],
  }));
  const forEach = async (some: readonly Step[], work: (step: Step, current: StateWithBytes) => Promise<void>) => {
    for (const step of some) {
      if (left.has(step.path)) continue;
      try {
        const current = await pending(step);
        if (current === undefined) continue;
        await work(step, current);
      } catch (error) {
        left.set(step.path, errorMessage(error));
        await noteMissing(step.path, step.wanted);
      }
    }
  };
  const check = async ({ path, was, wanted }: Step): Promise<void> => {
    if (wanted.kind === "file" && !(await readCopy(copies, wanted))) throw new Error(NO_COPY);
    const objection = await lastCopies.objectionTo(path, was, wanted);
    if (objection !== undefined) throw new Error(objection);
  };
  const carryOut = async (step: Step, current: StateWithBytes): Promise<void> => {
    await check(step);
    await keepCopy(copies, current);
    await putBack(copies, step.path, step.wanted, step.was);
  };

  const written = steps.filter(({ wanted }) => wanted.kind !== "absent");
  const removed = steps.filter(({ wanted }) => wanted.kind === "absent");
  // Files are recreated first and removed last, so that a moved file always exists in at least one place.
  const recreated = written.filter(({ was }) => was.kind === "absent");
  await forEach(recreated, carryOut);
  // Each file that stays may be a reason for another to stay.
  for (let count = -1; count < left.size; ) {
    count = left.size;
    await forEach(steps, check);
  }
  await forEach([...written, ...removed], carryOut);
  if (isRevert) await removeEmpty(changes.folders);
  // A file or a folder that stood in the way may be gone now.
  await forEach(
    recreated.filter(({ path }) => left.delete(path)),
    carryOut,
  );
  const done = (some: readonly Step[]): string[] => some.map(({ path }) => path).filter((path) => !left.has(path));
  return {
    written: done(written),
    removed: done(removed),
    left: [...left].map(([path, reason]) => ({ path, reason })),
  };
}

/** A record without `earlier` was saved by a version that copied only what edit tools changed. */
function doubtIn({ doubt, earlier, left: [first], hasUnseen }: Changes): string | undefined {
  if (earlier !== undefined) return doubt;
  return first ? mayHold(first.path) : hasUnseen ? UNSEEN : undefined;
}

/** What is at `path`, or undefined if it is already as wanted. Rejects, with the reason, if it must be left. */
async function pending({ path, was, wanted }: Step): Promise<StateWithBytes | undefined> {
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

export function namesOf(paths: readonly string[], place: Place, most = NAMES_SHOWN): string {
  const real = { cwd: realPath(place.cwd), home: realPath(place.home) };
  return firstFew(paths, most, (path) => shortPath(path, real));
}

export function restoredLines({ written, removed, left }: Restored, place: Place): string[] {
  const byReason = new Map<string, string[]>(left.map(({ reason }) => [reason, []]));
  for (const { path, reason } of left) byReason.get(reason)?.push(path);
  return [
    ...(written.length > 0 ? [`Restored: ${namesOf(written, place)}`] : []),
    ...(removed.length > 0 ? [`Removed: ${namesOf(removed, place)}`] : []),
    ...[...byReason].map(([reason, paths]) => `Left as it is: ${namesOf(paths, place, LEFT_NAMES_SHOWN)} (${reason})`),
  ];
}
