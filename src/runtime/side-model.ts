import * as z from "zod";
import type { Complete, HostContext, HostModel } from "../adapters/pi/api.ts";
import { parseMessage } from "../adapters/pi/messages.ts";
import { nameOf } from "../adapters/pi/models.ts";
import { createClear } from "../judge/gate.ts";
import { errorMessage } from "../lib/text/error.ts";
import { quoteLine } from "../lib/text/quote.ts";
import { waitFor } from "../lib/wait.ts";

/** About 4,000 tokens, which any model's window holds. */
const MAX_SENT_CHARS = 16_000;
/** Room for a reasoning model to think before a short answer. */
const MAX_TOKENS = 2048;
const TIMEOUT_MS = 30_000;
const MAX_REASON_CHARS = 200;

/** omp serves its own copy under this name. In a variable, so that neither the bundler nor a host's loader follows it. */
const OMP_MODELS = ["@oh-my-pi", "pi-ai"].join("/");

interface OmpModels {
  completeSimple(model: HostModel, request: object, options: object): Promise<unknown>;
}

const faultSchema = z.object({ errorMessage: z.string() });

interface SideQuestion {
  /** A bare or full id. Undefined means the session's model. */
  readonly model: string | undefined;
  /** Fixed words of ours. */
  readonly instructions: string;
  /** Redacted and cut here. */
  readonly text: string;
  readonly redact: (text: string) => string;
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

/** `text` is a model's and must be made inert before it is shown. `reason` is safe to print. */
type SideAnswer =
  | { readonly ok: true; readonly text: string; readonly model: string }
  | { readonly ok: false; readonly reason: string };

/** One question to a model of the host's, outside the conversation and its cache. Never rejects. */
export async function askSideModel(context: HostContext, question: SideQuestion): Promise<SideAnswer> {
  const { signal, redact, timeoutMs = TIMEOUT_MS } = question;
  const stop = new AbortController();
  const asked = complete(context, question, stop.signal).catch((error: unknown) => failure(error, redact));
  const ended = await waitFor(asked, timeoutMs, signal);
  if (ended === "done") return asked;
  stop.abort();
  return { ok: false, reason: ended === "late" ? `no answer came in ${timeoutMs / 1000} s` : "it was cancelled" };
}

async function complete(context: HostContext, question: SideQuestion, signal: AbortSignal): Promise<SideAnswer> {
  question.signal?.throwIfAborted();
  const model = findModel(context, question.model);
  const text = createClear(question.redact, MAX_SENT_CHARS)(question.text);
  const messages = [{ role: "user", content: [{ type: "text", text }], timestamp: Date.now() }];
  const request = { systemPrompt: question.instructions, messages };
  const reply = await send(context, model, request, { maxTokens: MAX_TOKENS, signal });
  const parsed = parseMessage(reply);
  if (parsed?.role !== "assistant" || parsed.interrupted || parsed.text.trim() === "") {
    throw new Error(`${nameOf(model)}: ${faultSchema.safeParse(reply).data?.errorMessage ?? "the answer was empty"}`);
  }
  return { ok: true, text: parsed.text.trim(), model: nameOf(model) };
}

async function send(context: HostContext, ...[model, request, options]: Parameters<Complete>): Promise<unknown> {
  const { modelRegistry } = context;
  if (modelRegistry.complete) return modelRegistry.complete(model, request, options);
  // Known by a member of its own: on another host, Bun could answer the import by downloading that package.
  const isOmp = "getAsyncJobSnapshot" in context;
  const auth = isOmp ? await modelRegistry.getApiKeyAndHeaders?.(model) : undefined;
  if (auth === undefined) throw new Error("this host lets no extension ask a model");
  if (!auth.ok) throw new Error(auth.error);
  const library: OmpModels = await import(OMP_MODELS);
  const { apiKey, headers } = auth;
  return library.completeSimple(
    model,
    { ...request, systemPrompt: [request.systemPrompt] },
    { ...options, apiKey, headers },
  );
}

/** Never falls back on another model: the choice says who may receive the text. */
function findModel({ model: current, modelRegistry }: HostContext, wanted: string | undefined): HostModel {
  if (wanted === undefined) {
    if (current === undefined) throw new Error("the session has no model");
    return current;
  }
  const available = modelRegistry.getAvailable();
  // A bare id may hold a slash too, as OpenRouter's do.
  const bare = available.filter(({ id }) => id === wanted);
  const found =
    available.find((model) => nameOf(model) === wanted) ??
    bare.find(({ provider }) => provider === current?.provider) ??
    (bare.length === 1 ? bare[0] : undefined);
  if (found) return found;
  if (bare.length > 1) throw new Error(`"${wanted}" could be ${bare.map(nameOf).join(" or ")}; give the full id`);
  throw new Error(`the host has no model "${wanted}" with credentials; give an id from /model`);
}

function failure(error: unknown, redact: (text: string) => string): SideAnswer {
  try {
    return { ok: false, reason: quoteLine(errorMessage(error), redact, MAX_REASON_CHARS) };
  } catch {
    return { ok: false, reason: "its error could not be redacted" };
  }
}
