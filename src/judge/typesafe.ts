import { APIError, TypeSafeClient } from "@typesafe-ai/sdk";
import type { Post } from "./client.ts";

// This file is a bundle of its own. Import it only with `await import`.

export const post: Post = async ({ endpoint, apiKey, body, fetch, signal, timeoutMs }) => {
  // Every option is given, because the SDK fills gaps from TYPESAFE_* variables.
  const client = new TypeSafeClient({
    apiKey,
    // The SDK appends /v1/systemone again.
    baseURL: new URL("..", endpoint).href,
    defaultModel: body.model,
    logLevel: "off",
    compression: false,
    retry: { maxRetries: 0 },
    timeout: timeoutMs,
    fetch,
  });
  try {
    // The SDK's types want mutable arrays and no undefined fields, which JSON does not tell apart.
    const request = body as Parameters<TypeSafeClient["systemOne"]>[0];
    const { data, response } = await client.systemOne(request, { signal }).withResponse();
    return { status: response.status, headers: response.headers, body: data };
  } catch (error) {
    if (!(error instanceof APIError)) throw error;
    return { status: error.status, headers: error.headers, body: error.body };
  }
};
