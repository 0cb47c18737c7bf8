import { isUnchanged, type Stamp } from "../files/stamp.ts";
import { type Diff, diffCommits, pathsInCommits } from "./objects.ts";
import type { Repository } from "./repository.ts";
import { fieldsOf, GitError, runGit } from "./run.ts";

/** More moves than this between two looks are a long rebase, which counts as one. */
const MAX_ENTRIES = 200;
/** Entries have no id, and two of one second can be alike, so the place in the reflog is marked by several. */
const MARK_ENTRIES = 6;
const COMMIT = /^(?:commit|cherry-pick|revert|am)\b/;
const MERGE_COMMIT = /^commit \(merge\)/;
const ARRIVAL = /^(?:pull|merge|rebase|checkout|initial pull)\b/;

/** Where HEAD and its reflog stood at one look. */
export interface HeadPosition {
  readonly head: string | null;
  /** The newest entries, newest first. */
  readonly mark: readonly string[];
  readonly stamp: Stamp;
  /** A merge that has changed the files, and not yet HEAD. */
  readonly merge: { readonly commit: string; readonly diff: Diff } | undefined;
}

/** What happened between two positions. */
export interface History {
  readonly position: HeadPosition;
  /** From the earlier HEAD to this one. */
  readonly diff: Diff;
  /** What each pull, merge, rebase or switch of branch brought, in order. */
  readonly arrivals: readonly Diff[];
  readonly committed: ReadonlySet<string>;
}

interface Move {
  from: string | null;
  to: string;
  action: string;
}

export async function readHistory(
  repository: Repository,
  before: HeadPosition | undefined,
  head: string | null,
  signal: AbortSignal,
): Promise<History> {
  const { root } = repository;
  const [stamp, mergeHead] = await Promise.all([repository.reflogStamp(), repository.mergeHead()]);
  const isStill = head === null || (head === before?.head && isUnchanged(before.stamp, stamp));
  const reflog = isStill ? (before?.mark ?? []) : await readReflog(root, signal);
  const added = countAdded(before?.mark ?? [], reflog);
  // HEAD may have moved on since the status was taken. Those moves belong to the next look.
  const later = Math.max(
    0,
    reflog.slice(0, added + 1).findIndex((entry) => entry.split("\t")[0] === head),
  );
  const merge = mergeHead === before?.merge?.commit ? before?.merge : await readMerge(root, head, mergeHead, signal);
  const position = { head, mark: reflog.slice(later, later + MARK_ENTRIES), stamp, merge };
  if (!before) return { position, diff: new Map(), arrivals: [], committed: new Set() };

  const moves = movesFrom(before.head, reflog.slice(later, added));
  const commits = moves.filter(({ action }) => COMMIT.test(action)).map(({ to }) => to);
  const [diff, committed] = await Promise.all([
    diffCommits(root, before.head, head, signal),
    pathsInCommits(root, commits, signal),
  ]);
  const arrivals: Diff[] = [];
  // An unfinished merge that is over was either aborted, or is among the moves now.
  if (before.merge && merge !== before.merge) arrivals.push(reversed(before.merge.diff));
  for (const { from, to, action } of moves) {
    if (!ARRIVAL.test(action) && !MERGE_COMMIT.test(action)) continue;
    const brought = from === before.head && to === head ? diff : await diffCommits(root, from, to, signal);
    arrivals.push(MERGE_COMMIT.test(action) ? new Map([...brought].filter(([path]) => !committed.has(path))) : brought);
  }
  if (merge && merge !== before.merge) arrivals.push(merge.diff);
  return { position, diff, arrivals, committed };
}

/** Newest first, each as its commit, its time and its action, with tabs between. */
async function readReflog(root: string, signal: AbortSignal): Promise<string[]> {
  const args = [
    "log",
    "--walk-reflogs",
    "-z",
    `-${MAX_ENTRIES}`,
    "--no-show-signature",
    "--date=unix",
    "--format=%H%x09%gd%x09%gs",
    "HEAD",
    "--",
  ];
  return fieldsOf(await runGit(root, args, { signal }));
}

function countAdded(mark: readonly string[], reflog: readonly string[]): number {
  if (mark.length === 0) return reflog.length;
  const whole = reflog.findIndex((_, at) => mark.every((entry, offset) => entry === reflog[at + offset]));
  // `git gc` drops old entries, perhaps some of the mark's.
  const found = whole < 0 ? reflog.indexOf(mark[0] ?? "") : whole;
  return found < 0 ? reflog.length : found;
}

/** Oldest first. Arrivals in a row are one move, as the steps of a rebase must be. */
function movesFrom(head: string | null, entries: readonly string[]): Move[] {
  const moves: Move[] = [];
  for (const entry of entries.toReversed()) {
    const [to = "", , action = ""] = entry.split("\t");
    const last = moves.at(-1);
    const from = last?.to ?? head;
    if (last && ARRIVAL.test(last.action) && ARRIVAL.test(action)) last.to = to;
    else if (from !== to) moves.push({ from, to, action });
  }
  return moves;
}

async function readMerge(
  root: string,
  head: string | null,
  commit: string | undefined,
  signal: AbortSignal,
): Promise<HeadPosition["merge"]> {
  if (head === null || commit === undefined) return undefined;
  const base = await runGit(root, ["merge-base", head, commit], { signal }).catch((error: unknown) => {
    // Unrelated histories have none.
    if (error instanceof GitError) return "";
    throw error;
  });
  return { commit, diff: await diffCommits(root, String(base).trim() || null, commit, signal) };
}

function reversed(diff: Diff): Diff {
  return new Map(Array.from(diff, ([path, { from, to }]) => [path, { from: to, to: from }]));
}
