import { basename, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import type { Env } from "./surroundings.ts";

export const PACKAGE_NAME = "omo-jev-plugin";

/** This copy of the package. Every bundle is in its `dist`. */
export const PACKAGE_FOLDER = resolve(fileURLToPath(new URL("..", import.meta.url)));

/** This copy of `jev`, by absolute paths: a harness started from a desktop icon has almost nothing on PATH. */
export function ownCommand(env: Env): readonly [runtime: string, script: string] {
  // Inside a compiled harness, `execPath` is the harness.
  const runtime = /^(?:node|bun)/i.test(basename(process.execPath)) ? process.execPath : "node";
  return [env.JEV_NODE || runtime, join(PACKAGE_FOLDER, "dist", "cli.js")];
}
