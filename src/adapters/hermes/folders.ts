import { join } from "node:path";
import { typedPath } from "../../lib/paths/resolve.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import type { PluginSetup } from "../../runtime/harness.ts";

/** As in `hermes plugins enable jev`. */
export const PLUGIN_NAME = "jev";

export function hermesHome(around: Surroundings): string {
  const named = around.env.HERMES_HOME?.trim();
  return named ? typedPath(named, around) : join(around.home, ".hermes");
}

export const pluginFolder = (around: Surroundings): string => join(hermesHome(around), "plugins", PLUGIN_NAME);
export const configFile = (around: Surroundings): string => join(hermesHome(around), "config.yaml");

export function pluginSetup(around: Surroundings): PluginSetup {
  return {
    files: [pluginFolder(around), configFile(around)],
    commands: /^hermes (?:plugins (?:disable|remove|rm|uninstall) jev|config set plugins)\b/,
  };
}
