export const CHECK_KINDS = ["test", "build", "typecheck", "lint", "behavior"] as const;
export type CheckKind = (typeof CHECK_KINDS)[number];

/** Why a run proves nothing. */
export const DOUBTS = [
  "pipe",
  "ignored-status",
  "background",
  "no-tests",
  "not-reached",
  "unfinished",
  "not-started",
] as const;
export type Doubt = (typeof DOUBTS)[number];

/** Why a check cannot be run again by itself. */
export const OBSTACLES = ["watches", "changes", "depends", "long", "secret", "unknown"] as const;
export type Obstacle = (typeof OBSTACLES)[number];

/** A Bash line that runs one check alone, and the absolute folder to start it in. */
export interface RerunLine {
  readonly line: string;
  readonly directory: string;
}
export type Rerun = RerunLine | { readonly obstacle: Obstacle };

/** One run of a test, build, type checker or linter. Plain JSON data. */
export interface Check {
  readonly kind: CheckKind;
  readonly status: "passed" | "failed" | "unknown";
  /** Only with `unknown`. Absent when the line failed and nothing shows which of its commands did. */
  readonly doubt?: Doubt;
  /** This command alone, cut to a bounded length. It is not redacted. */
  readonly command: string;
  /** Absolute. */
  readonly directory: string;
  /** Workspace selectors, as typed. */
  readonly packages: string[];
  /** Absolute paths of the files and folders that the command names. */
  readonly targets: string[];
  readonly failedCount?: number;
  /** Tests that passed, and those skipped, deselected or expected to fail. Only where the whole run's totals show. */
  readonly passedCount?: number;
  readonly skippedCount?: number;
  /** The tests that the output names as failing, and the absolute paths of the files that it blames. */
  readonly failingTests?: string[];
  readonly failingFiles?: string[];
  /** Its status is unknown, and none of its output reached the result either. */
  readonly showedNothing?: true;
  /** The names of the environment variables that its line sets for it. */
  readonly variables?: string[];
  /** Absent for a script, and in sessions saved without it. */
  readonly rerun?: Rerun;
  /** A few, failing ones first. */
  readonly testNames: string[];
  /** The index of its command in the line. */
  readonly position: number;
}

/** A user's own check: the first words of a command, in which `*` stands for any characters of one word. */
export interface CheckPattern {
  readonly pattern: string;
  readonly kind: CheckKind;
}
