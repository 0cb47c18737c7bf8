import type { WorkTreeLook } from "../observations.ts";
import type { Step } from "../step.ts";
import type { CheckRun } from "./runs.ts";
import { differences, type Snapshot, versionIn, withVersions } from "./versions.ts";

/** A run whose snapshot the next look will correct. */
interface Unsettled {
  readonly run: CheckRun;
  /** The code that it ran on, where a look beside its call has shown that. */
  readonly seen: Snapshot | undefined;
  /** Something that ran after it may have changed files without naming them. */
  isOvertaken: boolean;
}

/** What a look did to the record. */
interface Correction {
  readonly guessed: Snapshot;
  readonly guessedPaths: readonly string[];
  readonly now: Snapshot;
}

/** Works out which code each check ran on: a guess at first, and then what the looks around it show. */
export class RunSnapshots {
  readonly #limit: number;
  #unsettled: Unsettled[] = [];
  /** The code as the open turn's calls found it and left it, by their ids. */
  readonly #around = new Map<string, { readonly found: Snapshot; left?: Snapshot }>();

  constructor(limit: number) {
    this.#limit = limit;
  }

  /** The run comes with the guess as its snapshot. `observed` is the code at the last look. */
  add(run: CheckRun, step: Step, observed: Snapshot): void {
    const seen = this.#seenBy(run, step);
    if (seen !== undefined && seen !== observed) run.ranOn = seen;
    else this.#unsettled = [...this.#unsettled.slice(1 - this.#limit), { run, seen, isOvertaken: false }];
  }

  overtake(): void {
    for (const unsettled of this.#unsettled) unsettled.isOvertaken = true;
  }

  settle({ before, unseen = [] }: WorkTreeLook, { guessed, guessedPaths, now }: Correction): void {
    for (const { run, seen, isOvertaken } of this.#unsettled.splice(0)) {
      const isAsItRan = (path: string): boolean => versionIn(run.ranOn, path) === versionIn(guessed, path);
      if (seen !== undefined) run.ranOn = overlay(seen, run.ranOn, unseen);
      else
        run.ranOn = overlay(
          run.ranOn,
          now,
          (isOvertaken ? guessedPaths : [...differences(guessed, now)]).filter(isAsItRan),
        );
    }
    for (const call of this.#around.values()) call.left ??= now;
    if (before !== undefined) this.#around.set(before, { found: now });
  }

  endTurn(): void {
    this.#around.clear();
  }

  /** The code that a check ran on, from the looks around its call. Only a script's calls wait for those. */
  #seenBy({ position }: CheckRun, { id, parentId, status, effects = [], scripts = [] }: Step): Snapshot | undefined {
    const { found, left } = (parentId !== undefined && this.#around.get(id)) || {};
    const edits = effects.filter(({ paths }) => paths !== undefined);
    const isEarlier = (other: { readonly position: number }): boolean => other.position < position;
    if (position === 0) return found;
    // An earlier command of its line may have edited, whether or not its words say so.
    if (status !== "running" && edits.every(isEarlier)) return left;
    return [...edits, ...scripts].some(isEarlier) ? undefined : found;
  }
}

function overlay(base: Snapshot, source: Snapshot, paths: readonly string[]): Snapshot {
  return withVersions(
    base,
    paths.map((path) => [path, versionIn(source, path)]),
  );
}
