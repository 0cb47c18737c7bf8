import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import type { Env } from "../surroundings.ts";

/** Where the plugin keeps one kind of file that the user may delete at any time. */
export function cacheFolder(kind: string, home = homedir(), env: Env = process.env): string {
  const base = env.XDG_CACHE_HOME ?? "";
  return join(isAbsolute(base) ? base : join(home, ".cache"), "omo-jev-plugin", kind);
}
