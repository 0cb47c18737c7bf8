export const FAILED = 1;
export const MISUSED = 2;
/** What a shell reports for Ctrl-C. */
export const CANCELLED = 130;

/** For the help and the manual. */
export const EXIT_CODES: readonly (readonly [code: number, meaning: string])[] = [
  [0, "done"],
  [FAILED, "the command failed, or doctor found an error"],
  [MISUSED, "the command line is wrong, and nothing changed"],
  [CANCELLED, "you cancelled jev init"],
];
