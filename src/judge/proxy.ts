import type { Env } from "../lib/surroundings.ts";

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\]|0\.0\.0\.0)$/;

export type Fetch = (
  url: string,
  init: Pick<RequestInit, "method" | "redirect" | "signal"> & Message,
) => Promise<HttpReply>;
type Message = { readonly headers: Record<string, string>; readonly body?: string };
/** As much of a `Response` as is read. */
export interface HttpReply {
  readonly status: number;
  readonly headers: Iterable<[string, string]>;
  readonly body: AsyncIterable<Uint8Array> | null;
}

export interface ProxySetting {
  /** The variable that names it. Messages give this, never the address, which may hold a password. */
  readonly variable: string;
  readonly url: string;
  readonly noProxy: string;
}

/** The proxy that the environment names for an endpoint's scheme. Lower case outranks upper, as in curl. */
export function proxyFor(endpoint: string, env: Env): ProxySetting | undefined {
  if (!URL.canParse(endpoint)) return undefined;
  const { protocol, hostname } = new URL(endpoint);
  const names = [...(protocol === "https:" ? ["https_proxy", "HTTPS_PROXY"] : []), "http_proxy", "HTTP_PROXY"];
  const variable = names.find((name) => env[name]?.trim());
  if (variable === undefined) return undefined;
  const written = env[variable]?.trim() ?? "";
  const url = written.includes("://") ? written : `http://${written}`;
  // A proxy on another machine cannot reach a judge on this one, and must not see its traffic.
  if (LOOPBACK.test(hostname) && !(URL.canParse(url) && LOOPBACK.test(new URL(url).hostname))) return undefined;
  return { variable, url, noProxy: env.no_proxy || env.NO_PROXY || "" };
}

/** Node's `fetch` ignores the proxy variables, and Bun's obeys them. */
export function fetchVia(proxy: ProxySetting | undefined): Fetch {
  if (proxy === undefined || process.versions.bun) return (url, init) => fetch(url, init);
  let loaded: Promise<Fetch> | undefined;
  return async (url, init) => {
    loaded ??= import("./proxied-fetch.ts").then(({ proxiedFetch }) => proxiedFetch(proxy.url, proxy.noProxy));
    return (await loaded)(url, init);
  };
}
