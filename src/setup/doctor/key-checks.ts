import { chosenLogin } from "../../config/login.ts";
import { REMOTE_PROVIDERS, ROUTER_SPELLING, VENDORS } from "../../config/providers.ts";
import type { Config } from "../../config/schema.ts";
import { fallbackTarget, type RemoteTarget, resolveTarget, WHY_LOCAL } from "../../judge/target.ts";
import type { Env } from "../../lib/surroundings.ts";
import { targetOf } from "../../router/targets.ts";
import { type Check, type CheckResult, fault, ok, warning } from "./check.ts";

/** Names where the key came from, never the key. */
function describe(name: string, { model, endpoint, key, keySource, usesLogin }: RemoteTarget): CheckResult {
  const detail = `${name}, model ${model}, at ${endpoint}; key: ${keySource}`;
  if (!URL.canParse(endpoint)) return fault(detail, "Give the endpoint as a full http:// or https:// URL.");
  if (key === undefined && keySource !== "none" && !usesLogin)
    return warning(
      detail,
      "If that server should have the key, name both in one place: your own config, your environment, or the project's file.",
    );
  return ok(detail);
}

export const SIGN_IN = "Sign in with /login in the host, or choose another judge with `jev init`.";

function describePlugins(config: Config, env: Env): CheckResult[] {
  const target = resolveTarget(config, env);
  const provider = chosenLogin(config);
  if (target.kind === "local" && target.why === "signed-out" && provider) {
    const detail = `embedded, as there is no ${VENDORS[provider].name} login in ${config.login?.host}; nothing is sent`;
    return [warning(detail, SIGN_IN)];
  }
  if (target.kind === "local") return [ok(`embedded (${WHY_LOCAL[target.why]}); nothing is sent`)];
  const fallback = fallbackTarget(config);
  return [describe(target.provider, target), ...(fallback ? [describe("localFallback", fallback)] : [])];
}

export const pluginKey: Check = {
  name: "plugin_judge",
  run: async ({ pluginConfigs, env }) => pluginConfigs.flatMap((config) => describePlugins(config, env)),
};

export const routerKey: Check = {
  name: "provider",
  async run({ routing, env, provider = routing.settings.provider }) {
    if (provider === "local") {
      const { selected } = routing.plugin.config.provider;
      const keyed = REMOTE_PROVIDERS.filter((name) => targetOf(name, routing, env)?.key !== undefined);
      const unused = keyed.find((name) => name === selected) ?? keyed[0];
      if (unused === undefined) return [ok("demo, the embedded judge; nothing is sent")];
      const spelling = ROUTER_SPELLING[unused];
      const source = targetOf(unused, routing, env)?.keySource.replace(/^config$/, "the plugin's config");
      return [
        warning(
          `the layer uses demo, the embedded judge, and not the ${spelling} key in ${source}`,
          `To use it, run \`jev install --provider ${spelling}\` (then \`jev trust\`, if it asks), or set JEV_LAYER_PROVIDER=${spelling}.`,
        ),
      ];
    }
    const target = targetOf(provider, routing, env);
    if (target) return [describe(ROUTER_SPELLING[provider], target)];
    const variable = routing.settings.variables[provider].api_key_env;
    return [
      fault(
        `${ROUTER_SPELLING[provider]} has no key, so every decision is a fallback`,
        `Set ${variable} where the harness starts, or run \`jev install --provider demo\`.`,
      ),
    ];
  },
};
