import { setImmediate } from "node:timers/promises";
import type { Contents } from "./contents.ts";
import type { Diff } from "./objects.ts";

/** From one version of a file to another. Null is absent. */
interface Step {
  readonly from: string | null;
  readonly to: string | null;
}

const CONFLICT_MARKER = /^<{7} /m;

/** The paths whose whole change is explained by what pulls, merges, rebases and switches of branch brought. */
export async function arrivedPaths(
  changes: readonly (Step & { path: string })[],
  arrivals: readonly Diff[],
  conflicted: ReadonlySet<string>,
  contents: Contents,
  signal: AbortSignal,
): Promise<Set<string>> {
  const blobsOf = (path: string) => arrivals.flatMap((diff) => diff.get(path) ?? []);
  const needed = changes.flatMap(({ path }) =>
    blobsOf(path).flatMap(({ from, to }) => [from, to].flatMap((blob) => (blob ? { path, blob } : []))),
  );
  await contents.readBlobs(needed, signal);

  const arrived = new Set<string>();
  for (const change of changes) {
    const { path } = change;
    const steps = blobsOf(path).map(({ from, to }) => ({
      from: contents.versionIn(path, from),
      to: contents.versionIn(path, to),
    }));
    if (steps.length === 0) continue;
    const textOf = (version: string | null): string | undefined =>
      version === null ? "" : contents.textOf(path, version);
    const isUnresolved = conflicted.has(path) && CONFLICT_MARKER.test(textOf(change.to) ?? "");
    if (isUnresolved || (await explains(steps, change, textOf))) arrived.add(path);
  }
  return arrived;
}

async function explains(
  steps: readonly Step[],
  change: Step,
  textOf: (version: string | null) => string | undefined,
): Promise<boolean> {
  if (steps.every(({ from }, at) => from === (steps[at - 1] ?? { to: change.from }).to))
    return steps.at(-1)?.to === change.to;

  // The file had edits of its own, which a stash or a merge carried over: it must have gained and lost the same lines.
  await setImmediate();
  const balance = new Map<string, number>();
  const count = (version: string | null, sign: number): boolean => {
    const lines = textOf(version)?.split("\n");
    for (const line of lines ?? []) balance.set(line.trimEnd(), (balance.get(line.trimEnd()) ?? 0) + sign);
    return lines !== undefined;
  };
  const isKnown = [...steps, { from: change.to, to: change.from }].every(
    ({ from, to }) => count(from, -1) && count(to, 1),
  );
  balance.delete("");
  return isKnown && [...balance.values()].every((lines) => lines === 0);
}
