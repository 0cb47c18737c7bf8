import { onTestFinished, vi } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { connectJudge } from "../../src/judge/remote.ts";
import { resolveTarget } from "../../src/judge/target.ts";
import { type JudgeHandler, startJudgeServer } from "../support/judge-server.ts";

export const KEY = "loopback-" + "credential";
export const NOUL = { type: "noul", instructions: "Stuck?", criteria: { true: "Yes", false: "No" } };

export const choice = (options, query = "") => ({
  type: "choice",
  instructions: "Which?",
  fitInstructions: "Any?",
  query,
  options: options.map((option) => (typeof option === "string" ? { name: option, description: "About it" } : option)),
});

export async function serve(handler?: JudgeHandler) {
  const server = await startJudgeServer(handler);
  onTestFinished(() => server.close());
  return server;
}

/** In this process, a scripted server gets whatever is meant for a vendor. The header `x-meant-for` says which. */
export async function vendorsOnLoopback(handler?: JudgeHandler) {
  const server = await serve(handler);
  const real = fetch;
  const spy = vi.spyOn(globalThis, "fetch").mockImplementation((url, init) => {
    const { origin, pathname } = new URL(url);
    return real(server.url + pathname, { ...init, headers: { ...init.headers, "x-meant-for": origin } });
  });
  onTestFinished(() => spy.mockRestore());
  return server;
}

/** The real client against a scripted server. */
export async function connect(handler?: JudgeHandler, settings = {}) {
  const { selected = "jev_compatible", apiKey = KEY, model, localFallback, env = {}, ...rest } = settings;
  const server = await serve(handler);
  const provider = { selected, localFallback, [selected]: { endpoint: server.url, apiKey, model } };
  const config = configSchema.parse({ provider, ...rest });
  const exchanges = [];
  const warnings = [];
  const judge = connectJudge({
    config,
    env,
    target: resolveTarget(config, env),
    onExchange: (exchange) => exchanges.push(exchange),
    onWarning: (message) => warnings.push(message),
  });
  onTestFinished(() => judge.close());
  const ask = (questions = { q: NOUL }, state = { request: "hi" }, signal = new AbortController().signal) =>
    judge.ask(state, questions, signal);
  return { judge, ask, server, requests: server.requests, exchanges, warnings };
}
