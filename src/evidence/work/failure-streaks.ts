import type { Weakening } from "../weakening/weakening.ts";
import { type CheckRun, identity, isSameCommand, supersedes } from "./runs.ts";
import { type Snapshot, versionIn } from "./versions.ts";

/** A run that no longer fails, and the failures to compare it with. */
export interface FailureToPass {
  /** The first and the last of a streak: a test may be skipped at any point of it. */
  readonly reds: readonly CheckRun[];
  readonly green: CheckRun;
  /** Absent until the two have been compared. */
  weakenings?: readonly Weakening[];
}

/** The streaks of failures of a session, and what ended each. */
export class FailureStreaks {
  /** By command. */
  readonly #streaks = new Map<string, CheckRun[]>();
  #transitions: FailureToPass[] = [];

  get uncompared(): FailureToPass[] {
    return this.#transitions.filter(({ weakenings }) => weakenings === undefined);
  }

  add(run: CheckRun): void {
    if (run.isStashed) return;
    if (run.status === "failed") {
      const [first] = this.#streaks.get(identity(run)) ?? [];
      this.#streaks.set(identity(run), first ? [first, run] : [run]);
      return;
    }
    const ends = (red: CheckRun): boolean =>
      run.status === "passed" ? supersedes(run, red) || isSameCommand(run, red) : mayBeGreen(run, red);
    // What was weakened is looked at again with each later pass, since the agent may have put it right.
    const reopened = this.#transitions.filter(({ reds, weakenings }) => weakenings?.length !== 0 && reds.some(ends));
    const ended = [...this.#streaks].filter(([, reds]) => reds.some(ends));
    for (const [command] of ended) this.#streaks.delete(command);
    const reds = [...reopened.flatMap(({ reds }) => reds), ...ended.flatMap(([, reds]) => reds)];
    const [first, last] = [reds[0], reds.at(-1)];
    if (first === undefined || last === undefined) return;
    const others = this.#transitions.filter((each) => !reopened.includes(each) && each.weakenings?.length !== 0);
    this.#transitions = [...others, { reds: first === last ? [first] : [first, last], green: run }];
  }

  settle(checkId: string, weakenings: readonly Weakening[]): void {
    const transition = this.uncompared.find(({ green }) => green.id === checkId);
    if (transition) transition.weakenings = weakenings;
  }

  /** A new request compares with the latest failure alone, and inherits no finding. */
  beginRequest(): void {
    this.#transitions = [];
    for (const [command, reds] of this.#streaks) this.#streaks.set(command, reds.slice(-1));
  }

  forget(isGone: (run: CheckRun) => boolean): void {
    for (const [command, reds] of this.#streaks) if (reds.some(isGone)) this.#streaks.delete(command);
  }

  /** The weakenings that have not been undone. */
  activeWeakenings(now: Snapshot): { weakening: Weakening; red: CheckRun | undefined; green: CheckRun }[] {
    return this.#transitions.flatMap(({ reds: [red], green, weakenings = [] }) =>
      weakenings
        .filter(({ path }) => {
          if (path === undefined || red === undefined) return true;
          const was = versionIn(red.ranOn, path);
          return versionIn(now, path) !== was || versionIn(green.ranOn, path) === was;
        })
        .map((weakening) => ({ weakening, red, green })),
    );
  }
}

/** Most checks run behind a filter, so a rerun that shows no failure counts as a pass, as it does for the agent. */
function mayBeGreen(run: CheckRun, red: CheckRun): boolean {
  return isSameCommand(run, red) && ["pipe", "ignored-status", "no-tests"].includes(run.doubt ?? "");
}
