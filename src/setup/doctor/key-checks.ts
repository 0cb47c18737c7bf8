import { PLUGIN_JUDGE } from "../../config/routing-file.ts";
import { fallbackTarget, type RemoteTarget, resolveTarget, WHY_EMBEDDED } from "../../judge/target.ts";
import { type RemoteProvider, targetOf } from "../../router/targets.ts";
import { type Check, type Finding, fault, ok, warning } from "./check.ts";

const REMOTE_PROVIDERS: readonly RemoteProvider[] = ["typesafe", "openrouter"];

/** Names where the key came from, never the key. */
function describe(name: string, { model, endpoint, key, keySource }: RemoteTarget): Finding {
  const detail = `${name}, model ${model}, at ${endpoint}; key: ${keySource}`;
  if (!URL.canParse(endpoint)) return fault(detail, "Give the endpoint as a full http:// or https:// URL.");
  if (key === undefined && keySource !== "none")
    return warning(
      detail,
      "If that server should have the key, name both in one place: your own config, your environment, or the project's file.",
    );
  return ok(detail);
}

export const pluginKey: Check = {
  name: "plugin_judge",
  async run({ routing: { plugin }, env }) {
    const target = resolveTarget(plugin.config, env);
    if (target.kind === "embedded") return [ok(`embedded (${WHY_EMBEDDED[target.why]}); nothing is sent`)];
    const fallback = fallbackTarget(plugin.config);
    return [describe(target.provider, target), ...(fallback ? [describe("localFallback", fallback)] : [])];
  },
};

export const layerKey: Check = {
  name: "provider",
  async run({ routing, env, provider = routing.settings.provider }) {
    if (provider === "demo") {
      const { selected } = routing.plugin.config.provider;
      const keyed = REMOTE_PROVIDERS.filter((name) => targetOf(name, routing, env)?.key !== undefined);
      const unused = keyed.find((name) => PLUGIN_JUDGE[name] === selected) ?? keyed[0];
      if (unused === undefined) return [ok("demo, the embedded judge; nothing is sent")];
      const source = targetOf(unused, routing, env)?.keySource.replace(/^config$/, "the plugin's config");
      return [
        warning(
          `the layer uses demo, the embedded judge, and not the ${unused} key in ${source}`,
          `To use it, run \`jev install --provider ${unused}\` (then \`jev trust\`, if it asks), or set JEV_LAYER_PROVIDER=${unused}.`,
        ),
      ];
    }
    const target = targetOf(provider, routing, env);
    if (target) return [describe(provider, target)];
    const variable = routing.settings.providers[provider].api_key_env;
    return [
      fault(
        `${provider} has no key, so every decision is a fallback`,
        `Set ${variable} where the harness starts, or run \`jev install --provider demo\`.`,
      ),
    ];
  },
};
