import { PLUGIN_JUDGE } from "../../config/routing-file.ts";
import { type RemoteTarget, resolveTarget } from "../../judge/target.ts";
import { type RemoteProvider, targetOf } from "../../routing/targets.ts";
import { type Check, type Finding, fault, ok, warning } from "./check.ts";

const REMOTE_PROVIDERS: readonly RemoteProvider[] = ["typesafe", "openrouter"];

/** Names where the key came from, never the key. */
function describe(name: string, { model, endpoint, key, keySource }: RemoteTarget): Finding {
  const detail = `${name}, model ${model}, at ${endpoint}; key: ${keySource}`;
  if (!URL.canParse(endpoint)) return fault(detail, "Give the endpoint as a full http:// or https:// URL.");
  if (key === undefined && keySource !== "none")
    return warning(
      detail,
      "If that server needs the key, name the server in that variable, or set apiKey beside its endpoint.",
    );
  return ok(detail);
}

export const pluginKey: Check = {
  name: "plugin_judge",
  async run({ routing: { plugin }, env }) {
    const target = resolveTarget(plugin.config, env);
    if (target.kind === "remote") return [describe(target.provider, target)];
    return [ok(`embedded (${target.why === "no-key" ? "no key is set" : "selected"}); nothing is sent`)];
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
