import type { Check } from "../checks/check.ts";

export interface ChangedText {
  /** Absolute. */
  readonly path: string;
  /** Each text is empty while the file is absent. */
  readonly before: string;
  readonly after: string;
  /** Its text when the request began, if that is known. */
  readonly original?: string;
  readonly removed?: true;
  readonly added?: true;
  /** The texts are only the edited fragments, and are empty where they are unknown. They have no line numbers. */
  readonly partial?: true;
}

/** A run of a check that failed, and the later one that passed. */
export interface Comparison {
  readonly root: string;
  readonly red: Check;
  readonly green: Check;
  /** Everything that differs between the two runs. */
  readonly files: readonly ChangedText[];
  /** The user's words, since before the run that failed. */
  readonly requests: readonly string[];
}
