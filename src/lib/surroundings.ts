export type Env = Readonly<Record<string, string | undefined>>;

/** Where a command or a session runs. */
export interface Surroundings {
  readonly cwd: string;
  readonly home: string;
  readonly env: Env;
}
