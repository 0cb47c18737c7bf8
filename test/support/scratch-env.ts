import { WINDOWS } from "../../src/lib/surroundings.ts";

/** Without these, Windows cannot open a socket, start a `.cmd` file, or find Git Bash or the temporary folder. */
const WINDOWS_NEEDS = ["SYSTEMROOT", "COMSPEC", "PATHEXT", "PROGRAMFILES", "TEMP", "MSYS"];
const SYSTEM = Object.fromEntries((WINDOWS ? WINDOWS_NEEDS : []).map((name) => [name, process.env[name]]));

/** An environment with this home, which inherits nothing but PATH and what the system itself needs. */
export function scratchEnv(home: string): NodeJS.ProcessEnv {
  // Git for Windows comes set to rewrite line endings.
  return { ...SYSTEM, PATH: process.env.PATH, HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: "1" };
}
