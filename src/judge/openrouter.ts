import OpenAI, { APIError, type ClientOptions } from "openai";
import { parseJson } from "../lib/files/parse.ts";
import type { Post } from "./client.ts";

// `openai` is slow to import, so this file is a bundle of its own. Import it only with `await import`.

class DecisionsClient extends OpenAI {
  constructor(options: ClientOptions) {
    super(options);
    // No option turns off OPENAI_CUSTOM_HEADERS, which could replace the key.
    this._options.defaultHeaders = undefined;
  }

  /** Keeps an error's whole body. The SDK keeps its `error` field alone, and other servers give the cause beside it. */
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return new APIError(status, body, text, headers);
  }
}

export const post: Post = async ({ endpoint, apiKey, body, fetch, signal, timeoutMs }) => {
  // Every option is given, because the SDK fills gaps from OPENAI_* variables.
  const client = new DecisionsClient({
    apiKey,
    adminAPIKey: null,
    baseURL: new URL(endpoint).origin,
    organization: null,
    project: null,
    logLevel: "off",
    maxRetries: 0,
    timeout: timeoutMs,
    fetch,
  });
  try {
    const pending = client.post<unknown>(endpoint, { body, signal });
    const { status, headers } = await pending.asResponse();
    // The SDK throws on broken JSON, and leaves as text any JSON that the server did not label.
    const data = await pending.catch(() => undefined);
    return { status, headers, body: typeof data === "string" ? parseJson(data) : data };
  } catch (error) {
    if (!(error instanceof APIError) || error.status === undefined) throw error;
    return { status: error.status, headers: error.headers, body: error.error };
  }
};
