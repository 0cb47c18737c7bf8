export type Env = Readonly<Record<string, string | undefined>>;

export const WINDOWS = process.platform === "win32";

/** Where a command or a session runs. */
export interface Surroundings {
  readonly cwd: string;
  readonly home: string;
  readonly env: Env;
}

/** Whether a switch in the environment is on. A value that we don't know counts, as each switch asks for less. */
export function isSwitchedOn(value: string | undefined): boolean {
  return !/^(0|false|no|off|)$/i.test(value?.trim() ?? "");
}
