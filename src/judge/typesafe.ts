import { TypeSafeClient } from "@typesafe-ai/sdk";
import type { Post } from "./post.ts";

export const post: Post = async ({ endpoint, body, fetch, signal, timeoutMs }) => {
  // Every option is given, because the SDK fills gaps from TYPESAFE_* variables.
  const client = new TypeSafeClient({
    apiKey: "set by fetch",
    baseURL: new URL(endpoint).origin,
    defaultModel: body.model,
    logLevel: "off",
    compression: false,
    retry: { maxRetries: 0 },
    timeout: timeoutMs,
    fetch,
  });
  // The SDK's types want mutable arrays and no undefined fields, which JSON does not tell apart.
  await client.systemOne(body as Parameters<TypeSafeClient["systemOne"]>[0], { signal }).asResponse();
};
