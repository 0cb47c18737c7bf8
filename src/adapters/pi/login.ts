import type { HostLogin } from "../../config/login.ts";
import { type RemoteProvider, sameOrigin, VENDORS } from "../../config/providers.ts";
import type { HostContext } from "./api.ts";

/** What omp gives for a provider that takes no key. */
const NO_AUTH = "N/A";

/** A provider can be pointed at a gateway. Its key is then the gateway's, and must not go to the vendor. */
export function isRedirected(provider: RemoteProvider, baseUrls: readonly (string | undefined)[]): boolean {
  return baseUrls.some((url) => url && !sameOrigin(url, VENDORS[provider].endpoint));
}

/** The login that the running host would use for this vendor now. */
export async function hostLogin(
  host: string,
  { modelRegistry: registry }: HostContext,
  provider: RemoteProvider,
): Promise<HostLogin> {
  const id = VENDORS[provider].login;
  const baseUrls = [
    registry.getProvider?.(id)?.baseUrl,
    registry.getProviderBaseUrl?.(id),
    ...registry.getAvailable().map((model) => (model.provider === id ? model.baseUrl : undefined)),
  ];
  const key = isRedirected(provider, baseUrls) ? undefined : (await registry.getApiKeyForProvider?.(id))?.trim();
  // With no login, a host falls back on the vendor's variable.
  const isStored =
    registry.getProviderAuthStatus?.(id).source === "stored" || registry.authStorage?.hasNonEnvCredential?.(id);
  const isVariable = !isStored && key === process.env[VENDORS[provider].keyVariable]?.trim();
  return key && key !== NO_AUTH && !isVariable ? { host, isSignedIn: true, key } : { host, isSignedIn: false };
}
