import { homedir } from "node:os";
import { type LoadedConfig, loadConfig } from "../../config/load.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { printWarnings } from "./output.ts";

export function here(): Surroundings {
  return { cwd: process.cwd(), home: homedir(), env: process.env };
}

/** Reads a folder's settings, prints their warnings, and writes nothing. */
export async function loadSettings(cwd = process.cwd()): Promise<LoadedConfig> {
  // No host is here to ask. What a cloned project could abuse still needs `jev trust`.
  const loaded = await loadConfig({ cwd, home: homedir(), projectTrusted: true, maintain: false });
  printWarnings(loaded.warnings);
  return loaded;
}
