import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));

/** pi needs Node 22.19; Bun stands in for an older one. */
function piCommand(): string[] {
  const pi = join(CHECKOUT, "node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js");
  const nodeIsRecent = process.versions.node.localeCompare("22.19", "en", { numeric: true }) >= 0;
  return nodeIsRecent ? [process.execPath, pi] : [join(CHECKOUT, "node_modules/.bin/bun"), "--bun", "--no-install", pi];
}

const chosen = process.env.JEV_TEST_HOST?.trim();

/** `JEV_TEST_HOST` is a command such as `senpi` or `bun --no-install /path/to/omp`; its last host name tells which. */
export const host = {
  command: chosen ? chosen.split(/\s+/) : piCommand(),
  name: chosen?.match(/\b(senpi|omo|omp|pi)\b/g)?.at(-1) ?? "pi",
};

export const isOmp = host.name === "omp";

/** The host's own settings, relative to HOME. */
export const SETTINGS_FILE = `.${host.name}/agent/${isOmp ? "config.yml" : "settings.json"}`;

/** The files, relative to HOME, that point the host at the scripted model and keep it offline. */
export function hostFiles(
  baseUrl: string,
  listed: object[],
  settings: object,
  api = "openai-completions",
): Record<string, string | object> {
  const agent = `.${host.name}/agent`;
  const mock = { baseUrl, api, apiKey: "unused", models: listed };
  const models = { providers: { mock } };
  if (!isOmp) return { [`${agent}/models.json`]: models, [SETTINGS_FILE]: settings };
  return {
    [`${agent}/models.yml`]: models,
    [SETTINGS_FILE]: {
      startup: { checkUpdate: false },
      marketplace: { autoUpdate: "off" },
      dev: { autoqa: false },
      disabledProviders: ["ollama", "llama.cpp", "lm-studio"],
      ...settings,
    },
  };
}
