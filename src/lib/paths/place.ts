/** Where a call runs: relative paths resolve against `cwd`, and `~` against `home`. */
export interface Place {
  readonly cwd: string;
  readonly home: string;
  /** The harness's file tools drop a leading `@`. */
  readonly dropsAt?: boolean;
  /** For a missing path they take a file whose path ends in it. */
  readonly findsByEnding?: boolean;
}
