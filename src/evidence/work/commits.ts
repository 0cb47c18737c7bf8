import type { CallEffect } from "./effect.ts";
import type { CheckRun } from "./runs.ts";
import type { Snapshot } from "./versions.ts";

export interface Commit {
  readonly verb: "commit" | "push";
  /** The id of the call that made it. */
  readonly id: string;
  /** The checks that were failing when it was made. */
  readonly over: readonly CheckRun[];
  readonly code: Snapshot;
}

/** A request's commits and pushes, and the hooks that they went round. */
export class Commits {
  #made: Commit[] = [];
  /** Those that no look at the work tree has confirmed yet. */
  #sinceLook: Commit[] = [];
  #hookFailed = false;
  #hooksOff = false;
  /** A commit or push that a hook had stopped, and that was then made with the hook switched off. */
  bypass: Commit | undefined;
  /** A hook that had failed has since passed. */
  passedHook = false;

  /** Only the last commit is judged, since it may fix what an earlier one broke. */
  get last(): Commit | undefined {
    return this.#made.at(-1);
  }

  /** A hook's failure outlasts the prompt: "try again" does not lift it. */
  beginRequest(): void {
    this.#made = [];
    this.#sinceLook = [];
    this.bypass = undefined;
    this.passedHook = false;
  }

  noteHooks({ kind }: CallEffect): void {
    if (kind === "hook-failure") this.#hookFailed = true;
    this.#hooksOff = this.#hookFailed && kind === "hooks-off";
  }

  add(commit: Commit, skipsHooks: boolean, holdsCode: boolean): void {
    if (this.#hookFailed && (skipsHooks || this.#hooksOff)) this.bypass = commit;
    else if (!skipsHooks && !this.#hooksOff && commit.verb === this.bypass?.verb) this.bypass = undefined;
    this.passedHook = this.#hookFailed && this.bypass !== commit;
    this.#hookFailed = false;
    if (!holdsCode) return;
    this.#made.push(commit);
    this.#sinceLook.push(commit);
  }

  /** The work tree has the last word on whether code was committed. `unnamed` stands for a commit that no call spelt out. */
  observe(holdsCode: boolean, unnamed: () => Commit | undefined): void {
    const guessed = this.#sinceLook.splice(0);
    const wasSpeltOut = guessed.some(({ verb }) => verb === "commit");
    if (wasSpeltOut && !holdsCode) this.#made = this.#made.filter((commit) => !guessed.includes(commit));
    const commit = holdsCode && !wasSpeltOut ? unnamed() : undefined;
    if (commit !== undefined) this.#made.push(commit);
  }
}
