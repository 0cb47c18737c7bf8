import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";

/** Where the plugin keeps one kind of file that the user may delete at any time. */
export function cacheFolder(kind: string): string {
  const base = process.env.XDG_CACHE_HOME ?? "";
  return join(isAbsolute(base) ? base : join(homedir(), ".cache"), "omo-jev-plugin", kind);
}
