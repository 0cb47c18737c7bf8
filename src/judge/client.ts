import type { WireBody } from "./dialects.ts";

export type ClientFetch = (url: string | URL | Request, init?: RequestInit) => Promise<Response>;

/** Plain data, since each vendor's client is a bundle of its own and shares no class with the caller. */
export interface ClientReply {
  readonly status: number;
  readonly headers: Headers;
  /** The parsed body, or its text if it is not JSON. It may echo the request or the key. */
  readonly body: unknown;
}

/** Makes one request through a vendor's client. Resolves whatever the status, and rejects when no reply came. */
export type Post = (call: {
  readonly endpoint: string;
  readonly apiKey: string;
  readonly body: WireBody;
  readonly fetch: ClientFetch;
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
}) => Promise<ClientReply>;
