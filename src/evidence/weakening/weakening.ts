/** Most telling first. */
export const WEAKENING_KINDS = [
  "skipped",
  "expected-failure",
  "focused",
  "file-deleted",
  "file-renamed",
  "deleted",
  "renamed",
  "emptied",
  "failure-caught",
  "assertion-removed",
  "assertion-loosened",
  "suppressed",
  "setting",
  "command",
  "expectation-changed",
  "snapshot-changed",
  "fewer-tests",
  "only-tests",
] as const;
export type WeakeningKind = (typeof WEAKENING_KINDS)[number];

/** One way in which a check asked less when it passed than when it failed. Plain JSON data. */
export interface Weakening {
  readonly kind: WeakeningKind;
  /** Absolute. */
  readonly path?: string;
  /** In the file as it is now, or as it was for something that is gone. */
  readonly line?: number;
  /** The test's name, the marker, or the counts. It is not redacted, and so is cut only between words. */
  readonly subject?: string;
}
