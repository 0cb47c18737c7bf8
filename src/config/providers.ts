import * as z from "zod";

/** The judges, by the names that the plugin's config gives them. The code uses these names and no others. */
export const REMOTE_PROVIDERS = ["jev_compatible", "respan-ai"] as const;
export const PROVIDERS = [...REMOTE_PROVIDERS, "local"] as const;
export type RemoteProvider = (typeof REMOTE_PROVIDERS)[number];
export type Provider = (typeof PROVIDERS)[number];

/** How the router's files, variables, flags, requests and receipts spell each provider. */
export const ROUTER_SPELLING = { local: "demo", jev_compatible: "typesafe", "respan-ai": "openrouter" } as const;
export const ROUTER_SPELLINGS = Object.values(ROUTER_SPELLING);
export type RouterSpelling = (typeof ROUTER_SPELLING)[Provider];

/** Reads the router's spelling of a provider. */
export function providerSpelt(spelling: RouterSpelling): Provider {
  return REMOTE_PROVIDERS.find((provider) => ROUTER_SPELLING[provider] === spelling) ?? "local";
}

export const routerProviderSchema = z.enum(ROUTER_SPELLINGS).transform(providerSpelt);

export const SYSTEM_ONE_PATH = "/v1/systemone";

/** `login` is the hosts' id for the vendor, and its word in `provider.hostLogin`. */
export const VENDORS = {
  jev_compatible: {
    name: "TypeSafe",
    login: "typesafe",
    endpoint: `https://api.typesafe.ai${SYSTEM_ONE_PATH}`,
    keyVariable: "TYPESAFE_API_KEY",
    endpointVariable: "TYPESAFE_BASE_URL",
    timeoutSetting: "timeoutMs",
  },
  "respan-ai": {
    name: "OpenRouter",
    login: "openrouter",
    endpoint: "https://openrouter.ai/api/alpha/decisions",
    keyVariable: "OPENROUTER_API_KEY",
    endpointVariable: "OPENROUTER_DECISIONS_ENDPOINT",
    timeoutSetting: "spanTimeoutMs",
  },
} as const;

export const LOGINS = REMOTE_PROVIDERS.map((provider) => VENDORS[provider].login);

/** A key goes only to the origin that it was given for. */
export function sameOrigin(url: string, other: string | undefined): boolean {
  if (other === undefined || !URL.canParse(url) || !URL.canParse(other)) return false;
  return new URL(url).origin === new URL(other).origin;
}
