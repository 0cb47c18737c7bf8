import { homedir } from "node:os";
import type { HostContext } from "../adapters/pi/api.ts";
import { type LoadedConfig, loadConfig } from "../config/load.ts";
import { configSchema } from "../config/schema.ts";
import { errorMessage } from "../lib/text/error.ts";

/** Never rejects: presets and bans need a session, whatever has become of the settings. */
export async function readSettings(context: HostContext, { maintain }: { maintain: boolean }): Promise<LoadedConfig> {
  try {
    const projectTrusted = context.isProjectTrusted?.() ?? false;
    return await loadConfig({ cwd: context.cwd, home: homedir(), projectTrusted, maintain });
  } catch (error) {
    const presetProblems = [{ file: "Jev's settings", message: errorMessage(error) }];
    const defaults = { config: configSchema.parse({}), valid: false, warnings: [], presetProblems, files: [] };
    return withoutJudging(defaults, startFailure(error));
  }
}

export function startFailure(error: unknown): string {
  return `Jev could not start judging in this session; presets and bans still hold: ${errorMessage(error)}`;
}

/** The settings of a session that gives no advice and sends nothing, and says why. */
export function withoutJudging(loaded: LoadedConfig, why: string): LoadedConfig {
  const { config, warnings } = loaded;
  const provider = { ...config.provider, selected: "local" } as const;
  return {
    ...loaded,
    // The earlier plugin has a search tool of the same name.
    config: { ...config, mode: "off", provider, experimentalCodeSearch: false },
    valid: false,
    warnings: [why, ...warnings],
  };
}
