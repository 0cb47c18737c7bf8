import type { ClientFetch } from "./client.ts";
import type { Fetch, HttpReply } from "./proxy.ts";
import type { RemoteTarget } from "./target.ts";

/** A reply to a thousand questions is under 100 kB. */
const MAX_REPLY_BYTES = 2_000_000;
/** TypeSafe's firewall blocks some stock agents. */
export const USER_AGENT = { "user-agent": "omo-jev-plugin" };

/**
 * The `fetch` for a vendor's client. Left alone, both clients follow redirects, read replies without a bound, send
 * headers that describe this machine, and cannot do without a key.
 */
export function guardedFetch(target: RemoteTarget, fetch: Fetch): ClientFetch {
  const allowed = ["accept", "content-type", ...(target.key ? ["authorization"] : [])];
  return async (url, { headers, body, signal = null } = {}) => {
    const kept = [...new Headers(headers)].filter(([name]) => allowed.includes(name));
    const reply = await fetch(String(url), {
      method: "POST",
      headers: { ...target.headers, ...USER_AGENT, ...Object.fromEntries(kept) },
      body: String(body),
      redirect: "manual",
      signal,
    });
    return new Response(await boundedBody(reply), { status: reply.status, headers: [...reply.headers] });
  };
}

/** Null for a body that is empty or too long. */
async function boundedBody({ body }: HttpReply): Promise<Buffer<ArrayBuffer> | null> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) return null;
    chunks.push(chunk);
  }
  return bytes === 0 ? null : Buffer.concat(chunks);
}
