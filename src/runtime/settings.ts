import { type LoadedConfig, loadConfig } from "../config/load.ts";
import { valueAt } from "../config/merge.ts";
import { configSchema } from "../config/schema.ts";
import { errorMessage } from "../lib/text/error.ts";
import type { Harness, Switch } from "./harness.ts";
import { withLogin } from "./login.ts";

/** Never rejects: presets and bans need a session, whatever has become of the settings. */
export async function readSettings(harness: Harness, { maintain }: { maintain: boolean }): Promise<LoadedConfig> {
  try {
    const { place, env } = harness;
    const loaded = await loadConfig({ ...place, env, projectTrusted: harness.isProjectTrusted(), maintain });
    return fitTo(harness, { ...loaded, config: await withLogin(harness, loaded.config) });
  } catch (error) {
    const presetProblems = [{ file: "Jev's settings", message: errorMessage(error) }];
    const defaults = { config: configSchema.parse({}), valid: false, warnings: [], presetProblems, files: [] };
    return withoutJudging(defaults, startFailure(error));
  }
}

/** The settings without those that this harness cannot serve, and one warning that names them. */
function fitTo({ lacks = [] }: Harness, loaded: LoadedConfig): LoadedConfig {
  const isOn = (key: Switch): boolean => valueAt(loaded.config, key) === true;
  const wanted = lacks.filter(({ settings }) => settings.some(isOn));
  if (wanted.length === 0) return loaded;
  const keys = [...new Set(wanted.flatMap(({ settings }) => settings.filter(isOn)))];
  const config = structuredClone(loaded.config);
  for (const key of keys) {
    const [section = "", name] = key.split(".");
    Object.assign(name ? Object(valueAt(config, section)) : config, { [name ?? section]: false });
  }
  const warning =
    `Jev has turned off ${keys.join(", ")}: this host lacks ${wanted.map(({ what }) => what).join(", ")}. ` +
    "Update the host, or set them to false to silence this notice.";
  return { ...loaded, config, warnings: [...loaded.warnings, warning] };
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
