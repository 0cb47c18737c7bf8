import OpenAI from "openai";
import type { Post } from "./post.ts";

// `openai` is slow to import, so this file is a bundle of its own. Import it only with `await import`.

export const post: Post = async ({ endpoint, body, fetch, signal, timeoutMs }) => {
  // Headers that the client takes from OPENAI_* variables go nowhere: `fetch` writes its own.
  const client = new OpenAI({
    apiKey: "set by fetch",
    baseURL: new URL(endpoint).origin,
    organization: null,
    project: null,
    logLevel: "off",
    maxRetries: 0,
    timeout: timeoutMs,
    fetch,
  });
  await client.post(endpoint, { body, signal }).asResponse();
};
