import * as z from "zod";
import type { ModelQuestion } from "../../runtime/harness.ts";
import type { Complete, HostContext, HostModel } from "./api.ts";
import { parseMessage } from "./messages.ts";
import { nameOf } from "./models.ts";

/** Room for a reasoning model to think before a short answer. */
const MAX_TOKENS = 2048;
/** omp serves its own copy under this name. In a variable, so that neither the bundler nor a host's loader follows it. */
const OMP_MODELS = ["@oh-my-pi", "pi-ai"].join("/");

interface OmpModels {
  completeSimple(model: HostModel, request: object, options: object): Promise<unknown>;
}

const faultSchema = z.object({ errorMessage: z.string() });

export async function askHostModel(
  context: HostContext,
  question: ModelQuestion,
): Promise<{ text: string; model: string }> {
  const { instructions: systemPrompt, text, signal } = question;
  const model = findModel(context, question.model);
  const messages = [{ role: "user", content: [{ type: "text", text }], timestamp: Date.now() }];
  const reply = await send(context, model, { systemPrompt, messages }, { maxTokens: MAX_TOKENS, signal });
  const parsed = parseMessage(reply);
  if (parsed?.role !== "assistant" || parsed.interrupted || parsed.text.trim() === "") {
    throw new Error(`${nameOf(model)}: ${faultSchema.safeParse(reply).data?.errorMessage ?? "the answer was empty"}`);
  }
  return { text: parsed.text.trim(), model: nameOf(model) };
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
