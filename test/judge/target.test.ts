import { expect, test } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { resolveTarget } from "../../src/judge/target.ts";

const resolve = (provider, env = {}) => resolveTarget(configSchema.parse({ provider }), env);
const OWN = "http://127.0.0.1:8080";

test.each([
  [{}, {}, "no-key"],
  [{}, { TYPESAFE_API_KEY: " ", OPENROUTER_API_KEY: "other" }, "no-key"],
  [{ jev_compatible: { endpoint: "https://api.typesafe.ai/v1/" } }, {}, "no-key"],
  [{ selected: "local" }, { TYPESAFE_API_KEY: "key" }, "selected"],
])("%j with %j is local", (provider, env, why) => {
  expect(resolve(provider, env)).toEqual({ kind: "local", why });
});

test.each([
  [{ apiKey: "mine" }, {}, "mine", "config"],
  [{}, {}, "env", "TYPESAFE_API_KEY"],
  [{}, { TYPESAFE_BASE_URL: OWN }, "env", "TYPESAFE_API_KEY"],
  [{ endpoint: `${OWN}/v1` }, { TYPESAFE_BASE_URL: OWN }, "env", "TYPESAFE_API_KEY"],
  [{ endpoint: OWN }, {}, undefined, "withheld"],
  [{ endpoint: "http://api.typesafe.ai" }, {}, undefined, "withheld"],
  [{ endpoint: "https://api.typesafe.ai@example.test" }, {}, undefined, "withheld"],
  [{}, { TYPESAFE_BASE_URL: "localhost:8080" }, undefined, "withheld"],
])("%j with %j uses the key %s", (entry, env, key, source) => {
  const target = resolve({ jev_compatible: entry }, { TYPESAFE_API_KEY: " env\n", ...env });
  expect(target).toMatchObject({ kind: "remote", key, keySource: expect.stringContaining(source) });
});

test.each([
  ["jev_compatible", `${OWN}//`, `${OWN}/v1/systemone`],
  ["jev_compatible", `${OWN}/v1/`, `${OWN}/v1/systemone`],
  ["jev_compatible", `${OWN}/x/v1/systemone/`, `${OWN}/x/v1/systemone`],
  ["jev_compatible", "http://me:pw@127.0.0.1:8080?k=v", `${OWN}/v1/systemone`],
  ["respan-ai", "", "https://openrouter.ai/api/alpha/decisions"],
  ["respan-ai", "https://openrouter.ai/api", "https://openrouter.ai/api/alpha/decisions"],
  ["respan-ai", "https://openrouter.ai/api/v1", "https://openrouter.ai/api/v1/systemone"],
  ["respan-ai", `${OWN}/api/alpha`, `${OWN}/api/alpha/decisions`],
  ["respan-ai", `${OWN}/decisions/`, `${OWN}/decisions`],
])("%s at %s posts to %s", (selected, endpoint, url) => {
  const timeoutMs = selected === "respan-ai" ? 10_000 : 1000;
  expect(resolve({ selected, [selected]: { endpoint, apiKey: "key" } })).toMatchObject({ endpoint: url, timeoutMs });
});
