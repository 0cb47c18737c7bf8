/** Stands for the files that a command such as `git apply` changed without naming them. */
export const UNNAMED_FILES = "";

export const EFFECT_KINDS = [
  /** Changes files that were there. */
  "edit",
  /** Writes files that may be new. */
  "write",
  "remove",
  /** Puts files back as they were committed. */
  "restore",
  /** A formatter rewrote files, which changes no code. */
  "format",
  "stash",
  "unstash",
  "commit",
  "push",
  /** A Git hook stopped a commit or a push. */
  "hook-failure",
  "hooks-off",
  /** It may have run a check that we cannot see or recognise. */
  "possible-check",
  /** The same, and something in it speaks of a check or a pass. */
  "likely-check",
] as const;

/** One thing that a call did to the code or its history, as far as its words and its output tell. Plain JSON data. */
export interface CallEffect {
  readonly kind: (typeof EFFECT_KINDS)[number];
  /** The index of its command in a shell line. */
  readonly position: number;
  readonly paths?: readonly string[];
  /** Equal for two edits that make the same change. An edit whose `inverse` is this takes it back. */
  readonly signature?: string;
  readonly inverse?: string;
  readonly skipsHooks?: true;
}
