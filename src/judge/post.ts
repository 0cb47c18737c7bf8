import type { WireBody } from "./dialects.ts";

/** Sends one request through a vendor's client. The `fetch` it is given dials the endpoint, adds the key and keeps the reply. */
export type Post = (call: {
  readonly endpoint: string;
  readonly body: WireBody;
  readonly fetch: (url: string | URL | Request, init?: RequestInit) => Promise<Response>;
  readonly signal: AbortSignal;
  readonly timeoutMs: number;
}) => Promise<void>;
