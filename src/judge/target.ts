import { chosenLogin, loginName } from "../config/login.ts";
import { type RemoteProvider, SYSTEM_ONE_PATH, sameOrigin, VENDORS } from "../config/providers.ts";
import type { Config } from "../config/schema.ts";
import type { Env } from "../lib/surroundings.ts";

export interface RemoteTarget {
  readonly kind: "remote";
  readonly provider: RemoteProvider;
  /** The questions that the model takes: all of Jev's, yes/no ones alone (Span-01), or those and choices (Span-02). */
  readonly dialect: "jev" | "span-01" | "span-02";
  readonly model: string;
  /** The full URL that requests go to. It holds no credentials, so it can be shown. */
  readonly endpoint: string;
  /** Undefined for a keyless server. */
  readonly key: string | undefined;
  /** Where the key came from, for display. */
  readonly keySource: string;
  /** The key is that of a login in the host. */
  readonly usesLogin?: true;
  readonly timeoutMs: number;
  /** Sent with each question, such as the app's name for OpenRouter. */
  readonly headers?: Readonly<Record<string, string>>;
  /** What a fault's message advises, for a user who sets this judge up elsewhere than in the plugin's settings. */
  readonly mends?: Readonly<Record<"timeout" | "noKey" | "credit" | "rateLimit" | "tooLarge", string>>;
}

/** Why the local judge answers, in words for the user. */
export const WHY_LOCAL = {
  selected: "selected",
  "no-key": "no key is set",
  "signed-out": "the login that you chose is gone",
  withheld: "your key was saved for another endpoint than the project's",
  "project-variable": "the project's .env names the endpoint",
} as const;

export type Target = { readonly kind: "local"; readonly why: keyof typeof WHY_LOCAL } | RemoteTarget;

/** The key's source, for an endpoint that a project chose. */
export function withheldKeySource(key: string): string {
  return `none (${key} withheld: the project chose this endpoint)`;
}

const SAVED_KEY = "your apiKey";

/** Decides which judge answers, where, and with which key. */
export function resolveTarget(config: Config, env: Env): Target {
  const provider = config.provider.selected;
  if (provider === "local") return { kind: "local", why: "selected" };

  const entry = config.provider[provider];
  const vendor = VENDORS[provider];
  const isProjects = config.projectVariables?.includes(vendor.endpointVariable);
  // Do not fall back to the vendor: the variable may be the user's own, set to avoid the vendor.
  if (isProjects && !entry.endpoint) return { kind: "local", why: "project-variable" };
  const envEndpoint = isProjects ? undefined : env[vendor.endpointVariable]?.trim();
  const endpoint = requestUrl(provider, entry.endpoint || envEndpoint || vendor.endpoint);
  const atVendor = sameOrigin(endpoint, vendor.endpoint);
  const timeoutMs = config.limits[vendor.timeoutSetting];
  const dialect = spanDialect(entry.model) ?? (provider === "respan-ai" ? "span-01" : "jev");
  const server = { kind: "remote", provider, dialect, model: entry.model, endpoint, timeoutMs } as const;

  const login = chosenLogin(config) && config.login;
  if (login && atVendor) {
    // No other key stands in, since it may be another account's.
    if (!login.isSignedIn) return { kind: "local", why: "signed-out" };
    return { ...server, key: login.key, keySource: loginName(provider, login), usesLogin: true };
  }

  const envKey = env[vendor.keyVariable]?.trim();
  let key: string | undefined;
  const isWithheld = config.withheldKeys?.[provider] !== undefined;
  let keySource = isWithheld ? withheldKeySource(SAVED_KEY) : "none";
  if (entry.apiKey.trim()) [key, keySource] = [entry.apiKey.trim(), "config"];
  else if (envKey && (atVendor || sameOrigin(endpoint, envEndpoint))) [key, keySource] = [envKey, vendor.keyVariable];
  else if (envKey && !isWithheld)
    keySource = `none (${vendor.keyVariable} withheld: ${vendor.endpointVariable} does not name this endpoint)`;
  if (key === undefined && atVendor) return { kind: "local", why: isWithheld ? "withheld" : "no-key" };
  if (key === undefined && login && keySource === "none")
    keySource = `none (${loginName(provider)} withheld: it goes only to ${vendor.name})`;
  return { ...server, key, keySource };
}

/** Undefined for a model that is not one of Respan's. An id may go on, as in `respan/span-01-lite:free`. */
export function spanDialect(model: string): RemoteTarget["dialect"] | undefined {
  return (["span-01", "span-02"] as const).find((family) => model.startsWith(`respan/${family}`));
}

/** The server that takes over when credit runs out. It never gets a key from the environment. */
export function fallbackTarget(config: Config): RemoteTarget | undefined {
  const fallback = config.provider.localFallback;
  if (!fallback) return undefined;
  const key = fallback.apiKey.trim() || undefined;
  return {
    kind: "remote",
    provider: "jev_compatible",
    dialect: "jev",
    model: fallback.model,
    endpoint: requestUrl("jev_compatible", fallback.endpoint),
    key,
    keySource: key ? "config" : config.withheldKeys?.localFallback ? withheldKeySource(SAVED_KEY) : "none",
    timeoutMs: fallback.timeoutMs,
  };
}

function requestUrl(provider: RemoteProvider, written: string): string {
  // A mistyped variable must fail, not fall back to the vendor that the user meant to avoid.
  if (!/^https?:/i.test(written) || !URL.canParse(written))
    return `(${VENDORS[provider].endpointVariable} is not a URL)`;
  const url = new URL(written);
  const base = [url.origin, ...url.pathname.split("/").filter(Boolean)].join("/");
  if (base.endsWith(SYSTEM_ONE_PATH)) return base;
  if (base.endsWith("/v1")) return `${base}/systemone`;
  if (provider === "jev_compatible") return base + SYSTEM_ONE_PATH;
  if (VENDORS[provider].endpoint.startsWith(`${base}/`)) return VENDORS[provider].endpoint;
  return base.endsWith("/decisions") ? base : `${base}/decisions`;
}
