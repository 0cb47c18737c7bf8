import { type Provider, type RemoteProvider, ROUTER_SPELLING, VENDORS } from "../config/providers.ts";
import type { LoadedRouting } from "../config/routing.ts";
import { type RemoteTarget, resolveTarget, spanDialect, withheldKeySource } from "../judge/target.ts";
import type { Env } from "../lib/surroundings.ts";

/** The contract's models and waits. */
const DEFAULTS = {
  jev_compatible: { model: "jev-latest", timeoutMs: 2_000 },
  "respan-ai": { model: "typesafe/jev-1.13", timeoutMs: 5_000 },
} as const;
const APP_HEADERS = { "http-referer": "OPENROUTER_HTTP_REFERER", "x-title": "OPENROUTER_APP_TITLE" };

/** Where a provider's questions go, by the plugin's rules for keys. Undefined when it lacks the key that it needs. */
export function targetOf(provider: RemoteProvider, loaded: LoadedRouting, env: Env): RemoteTarget | undefined {
  const { settings, plugin } = loaded;
  const { keyVariable, endpointVariable } = VENDORS[provider];
  const names = settings.variables[provider];
  const endpoint = env[names.endpoint_env]?.trim();
  if (endpoint && plugin.config.projectVariables?.includes(names.endpoint_env)) return undefined;
  const key = env[names.api_key_env];
  // No other key stands in for one that the user has named.
  if (names.api_key_env !== keyVariable && !key?.trim()) return undefined;
  // For a server that takes no key, the variable is set, but empty.
  if (endpoint && key === undefined) return undefined;
  const isWithheld = Boolean(endpoint && key) && settings.redirected.includes(provider);
  const entry = plugin.config.provider[provider];
  // The plugin's key was meant for the plugin's endpoint, so an endpoint named for the layer replaces both.
  const own = endpoint ? { model: entry.model, apiKey: "" } : entry;
  const target = resolveTarget(
    { ...plugin.config, provider: { ...plugin.config.provider, selected: provider, [provider]: own } },
    { [keyVariable]: isWithheld ? "" : key, [endpointVariable]: endpoint || env[endpointVariable] },
  );
  if (target.kind !== "remote") return undefined;
  const model = modelOf(provider, loaded, env);
  return {
    ...target,
    dialect: spanDialect(model) ?? "jev",
    model,
    endpoint: fullUrl(endpoint) ?? target.endpoint,
    keySource: isWithheld
      ? withheldKeySource(names.api_key_env)
      : target.keySource.replace(keyVariable, names.api_key_env),
    timeoutMs: settings.timeoutMs ?? DEFAULTS[provider].timeoutMs,
    headers: provider === "respan-ai" ? appHeaders(env) : {},
    mends: {
      timeout: "If it is only slow, raise JEV_LAYER_TIMEOUT_S.",
      noKey: `Set ${names.api_key_env}.`,
      credit: "Add credit, or use the provider demo.",
      rateLimit: "If this recurs, ask less often.",
      tooLarge: "Send less context, or fewer capabilities.",
    },
  };
}

/** The provider as a receipt names it. OpenRouter serves many models, so the contract adds which. */
export function receiptName(provider: Provider, loaded: LoadedRouting, env: Env): string {
  const name = ROUTER_SPELLING[provider];
  return provider === "respan-ai" ? `${name}:${modelOf(provider, loaded, env)}` : name;
}

function modelOf(provider: RemoteProvider, { settings, plugin }: LoadedRouting, env: Env): string {
  const names = settings.variables[provider];
  const entry = plugin.config.provider[provider];
  // A server that the plugin was set up for may know only the model named there.
  const isPlugins = entry.endpoint && !env[names.endpoint_env]?.trim();
  return env[names.model_env]?.trim() || (isPlugins ? entry.model : DEFAULTS[provider].model);
}

/** The layer's endpoints are dialled as written. Only a base URL is completed, as the plugin's are. */
function fullUrl(written = ""): string | undefined {
  if (!/^https?:/i.test(written) || !URL.canParse(written)) return undefined;
  const { origin, pathname } = new URL(written);
  return /^\/(?:v1\/?)?$/.test(pathname) ? undefined : origin + pathname;
}

function appHeaders(env: Env): Record<string, string> {
  return Object.fromEntries(
    Object.entries(APP_HEADERS).flatMap(([header, variable]) => {
      // Anything but ASCII would make `fetch` refuse the whole request.
      const value = env[variable]?.trim().replace(/[^ -~]+/g, encodeURIComponent);
      return value ? [[header, value]] : [];
    }),
  );
}
