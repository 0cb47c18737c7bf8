import { EnvHttpProxyAgent, fetch } from "undici";

// `undici` is slow to import, so this file is a bundle of its own. Import it only with `await import`.

export function proxiedFetch(url: string, noProxy: string): typeof fetch {
  // Plain HTTP is forwarded, since most proxies open tunnels only to port 443.
  const dispatcher = new EnvHttpProxyAgent({ httpProxy: url, httpsProxy: url, noProxy, proxyTunnel: false });
  return (endpoint, init) => fetch(endpoint, { ...init, dispatcher });
}
