import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { startJudgeServer } from "../support/judge-server.ts";
import { CAPABILITIES, place, REQUEST } from "./place.ts";

const [read, web, deploy] = CAPABILITIES;
const withWeb = (fields) => ({ capabilities: [read, { ...web, ...fields }] });

async function judge(handler) {
  const server = await startJudgeServer(handler);
  onTestFinished(() => server.close());
  const env = {
    JEV_LAYER_PROVIDER: "typesafe",
    TYPESAFE_ENDPOINT: `${server.url}/v1/systemone`,
    TYPESAFE_API_KEY: "k-layer-1234",
  };
  return { ...server, env };
}

test.each([
  ["a clear match", {}, "selected", "web"],
  ["the alias of intent", { intent: undefined, request: REQUEST.intent }, "selected", "web"],
  ["null for unset", { provider: null, context: null, policy: { min_confidence: null } }, "selected", "web"],
  ["no stated risk", withWeb({ risk: undefined }), "needs_confirmation", "web"],
  ["a risk object", withWeb({ risk: { level: "high" } }), "needs_confirmation", "web"],
  ["its own policy", withWeb({ policy: { requires_confirmation: true } }), "needs_confirmation", "web"],
  ["a waived level", { ...withWeb({ risk: "medium" }), policy: { confirmation_risk_levels: [] } }, "selected", "web"],
  [
    "an allowed critical risk",
    { ...withWeb({ risk: "critical" }), policy: { max_risk: "critical" } },
    "needs_confirmation",
    "web",
  ],
  ["a critical risk", withWeb({ risk: "critical" }), "fallback", null],
  ["an unavailable match", withWeb({ availability: { available: false } }), "fallback", null],
  ["a missing permission", { ...withWeb({ permissions: ["net"] }), actor_permissions: [] }, "fallback", null],
  ["a held permission", { ...withWeb({ permissions: ["net"] }), actor_permissions: ["net"] }, "selected", "web"],
  ["nothing left", { capabilities: [deploy], policy: { max_risk: "low" } }, "no_decision", null],
  ["nothing offered", { capabilities: [] }, "no_decision", null],
  [
    "a high bar",
    { policy: { min_confidence: 1 }, intent: "search the web for a documentation file" },
    "fallback",
    "web",
  ],
  ["a named capability", { policy: { deterministic: true, deterministic_capability_id: "read" } }, "selected", "read"],
  [
    "a preferred kind",
    { ...withWeb({ type: "mcp_tool" }), intent: "x", policy: { deterministic: true, prefer_kind: "mcp" } },
    "selected",
    "web",
  ],
])("%s", async (_, request, status, selected) => {
  expect(await (await place().open()).route(request)).toMatchObject({
    status,
    selected,
    execution: { enabled: false },
  });
});

test("abstaining still fills the probabilities", async () => {
  const { fallback, probabilities } = await (await place().open()).route({ intent: "bake a cake" });
  expect(fallback.type).toBe("low_confidence");
  expect(probabilities).toEqual({ read: 0.333333, web: 0.333333, deploy: 0.333333 });
});

test("never names a capability that was filtered or not offered", async () => {
  const { route } = await place().open();
  const word = fc.constantFrom("search web", "read file", "deploy", "__proto__", "__none__", "1");
  const capability = fc.record({
    id: word,
    name: word,
    description: word,
    available: fc.boolean(),
    risk: fc.constantFrom("low", "high", "critical"),
    permissions: fc.subarray(["held", "lacking"]),
  });
  const policy = fc.record({
    deterministic: fc.boolean(),
    deterministic_capability_id: word,
    min_confidence: fc.constant(0),
  });
  const offers = fc.uniqueArray(capability, { selector: ({ id }) => id });
  const property = fc.asyncProperty(word, offers, policy, async (intent, capabilities, policy) => {
    const decision = await route({ intent, capabilities, policy, actor_permissions: ["held"] });
    const allowed = capabilities.filter(
      (c) => c.available && c.risk !== "critical" && !c.permissions.includes("lacking"),
    );
    for (const id of [decision.selected ?? [], Object.keys(decision.probabilities)].flat()) {
      expect(allowed.map((one) => one.id)).toContain(id);
    }
    expect(decision.status === "no_decision").toBe(allowed.length === 0);
  });
  await fc.assert(property, { seed: 6, numRuns: 75 });
});

const answering = (capability) => ({ body: { answers: { capability, capability_fits: { noul: 1 } } } });

test.each([
  [{ answers: { capability: "read" } }, "selected", "read", undefined],
  [{ answers: { capability: { read: 0.5, web: 0.4, deploy: 0.1 } } }, "fallback", "read", "low_confidence"],
  [{ answers: { capability: "read", capability_fits: 0.1 } }, "fallback", "read", "low_confidence"],
  [{ answers: { capability: "__none__" } }, "fallback", null, "low_confidence"],
  [answering({ choice: "rm", probabilities: { rm: 1 } }), "fallback", null, "invalid_selection"],
  [answering({ choice: "read", probabilities: { read: 7 } }), "fallback", null, "malformed_response"],
  [{ body: "<html>" }, "fallback", null, "malformed_response"],
  [{ status: 500 }, "fallback", null, "provider_error"],
  [{ fail: "reset" }, "fallback", null, "provider_error"],
])("a remote reply of %j", async (reply, status, selected, type) => {
  const decision = await (await place().open((await judge(() => reply)).env)).route();
  expect([decision.status, decision.selected, decision.fallback?.type]).toEqual([status, selected, type]);
});

test("a hanging judge costs three waits, and a cancelled request none", async () => {
  const server = await judge(() => ({ fail: "hang" }));
  const { route } = await place().open({ ...server.env, JEV_LAYER_TIMEOUT_S: "0.2" });
  expect((await route({}, AbortSignal.abort())).reason).toContain("cancelled");
  for (let call = 0; call < 3; call++) expect((await route()).reason).toContain("JEV_LAYER_TIMEOUT_S");
  expect((await route()).reason).toContain("outage");
});

test("concurrent requests each pay for their own question", async () => {
  const { env } = await judge(({ body }) => ({
    delayMs: 40 - 10 * Number(body.state.intent),
    body: { answers: { capability_fits: { noul: 1 } }, usage: { input_tokens: 1, cost: Number(body.state.intent) } },
  }));
  const { route } = await place().open(env);
  const decisions = await Promise.all(["1", "2", "3"].map((intent) => route({ intent })));
  expect(decisions.map(({ receipt }) => receipt.cost_usd)).toEqual([1, 2, 3]);
});

test("openrouter is asked Jev's own question at the full URL, with its model and app headers", async () => {
  const server = await judge(() => ({ answers: { capability: "web" } }));
  const { route } = await place().open({
    OPENROUTER_DECISIONS_ENDPOINT: `${server.url}/api/v1/systemone`,
    OPENROUTER_API_KEY: "k-router-1234",
    OPENROUTER_APP_TITLE: "My app",
  });
  expect(await route({ provider: "openrouter" })).toMatchObject({
    selected: "web",
    receipt: { provider: "openrouter:typesafe/jev-1.13" },
  });
  expect(server.requests).toMatchObject([
    {
      path: "/api/v1/systemone",
      body: { model: "typesafe/jev-1.13" },
      headers: { authorization: "Bearer k-router-1234", "x-title": "My app" },
    },
  ]);
});

test.each([
  ["the vendor's", {}, { TYPESAFE_API_KEY: undefined }],
  ["one of the user's naming", { "~/.jev/config.json": { providers: { typesafe: { api_key_env: "MY_KEY" } } } }, {}],
])("nothing is sent while the key variable, %s, is unset", async (_, files, env) => {
  const server = await judge(() => ({ answers: { capability: "web" } }));
  const { fallback } = await (await place(files).open({ ...server.env, ...env })).route();
  expect(fallback).toEqual({ type: "provider_error", reason: expect.stringContaining("has no key") });
  expect(server.requests).toEqual([]);
});

test("the shipped example is selected", async () => {
  const example = JSON.parse(readFileSync(new URL("../../examples/route-request.json", import.meta.url), "utf8"));
  expect(await (await place().open()).route(example)).toMatchObject({ status: "selected", selected: "repo_search" });
});

test("no secret and no filtered capability is sent, and no secret is stored", async () => {
  const server = await judge(() => ({ answers: { capability: "read" } }));
  const here = place({ ".omo/jev-plugin.jsonc": { redactValues: ["codename-heron"] } });
  const { route, call } = await here.open(server.env);
  const token = `ghp_${"a1B2".repeat(9)}`;
  const text = `${token} k-layer-1234 codename-heron`;
  const { correlation_id } = await route({
    intent: text,
    harness: text,
    context: { note: `${"x ".repeat(990)}${token}`, nested: { sessionId: "plain-word" }, [token]: 1 },
    actor_permissions: [text],
    capabilities: [
      { ...read, description: text, source: text, metadata: { cookie: "plain-word", text } },
      { ...web, id: text, name: text },
      { ...deploy, availability: { available: false, reason: text } },
    ],
  });
  await call("jev_record_execution", {
    correlation_id,
    status: "failed",
    error: text,
    result: { password: "plain-word" },
  });
  expect(here.records()).toHaveLength(2);
  expect(server.requests[0].raw).not.toContain("deploy");
  expect(server.requests[0].raw + here.casesText()).not.toMatch(/ghp_|k-layer|heron|plain-word/);
});

test("a long context is trimmed to its newest messages", async () => {
  const here = place();
  const messages = Array.from({ length: 500 }, (_, index) => `message number ${index} says little`);
  const { receipt } = await (await here.open()).route({ context: { messages } });
  expect(receipt.context_bytes).toBeLessThanOrEqual(6000);
  expect(here.records()[0].request.context.messages.at(-1)).toBe(messages.at(-1));
});

test.each([
  [{ JEV_LAYER_ENABLED: "0" }, {}, "disabled", "JEV_LAYER_ENABLED"],
  [{ JEV_LAYER_PROVIDER: "typesafe" }, {}, "provider_error", "Set TYPESAFE_API_KEY"],
  [
    { JEV_LAYER_PROVIDER: "typesafe" },
    { "~/.omo/jev-plugin.jsonc": '{"redactValues": [' },
    "provider_error",
    "broken JSONC",
  ],
])("%j with %j hands control back", async (env, files, type, reason) => {
  const { fallback } = await (await place(files).open(env)).route();
  expect(fallback).toEqual({ type, reason: expect.stringContaining(reason) });
});

test("a case that cannot be stored costs one warning, and not the decision", async () => {
  const here = place({ ".jev/replay": "a file" });
  const { route } = await here.open();
  await route();
  expect(await route()).toMatchObject({ selected: "web", receipt: { replay_persisted: false } });
  expect(here.warnings).toEqual([expect.stringContaining(here.casesFile)]);
});

test("an execution is recorded once, by whichever server, and only for a known decision", async () => {
  const here = place();
  const first = await here.open();
  const { correlation_id } = await first.route({ harness: "codex" });
  await first.route({ context: { after: correlation_id } });
  const execution = { correlation_id, status: "completed", result: "y".repeat(9000), exit_status: 0 };
  const servers = await Promise.all([here.open(), here.open(), here.open()]);
  const results = await Promise.allSettled(servers.map(({ call }) => call("jev_record_execution", execution)));
  expect(results.flatMap(({ reason }) => reason?.code ?? [])).toEqual([-32004, -32004]);
  const receipt = here.records()[2];
  expect(results.flatMap(({ value }) => value ?? [])).toEqual([receipt]);
  expect(receipt).toMatchObject({
    receipt_id: `${correlation_id}:execution`,
    harness: "codex",
    jev: { provider: "demo", status: "selected" },
    host: { status: "completed", capability_id: "web", exit_status: 0 },
  });
  expect(receipt.host.result).toHaveLength(8000);
  expect(Object.keys(receipt)).toEqual(Object.keys(receipt).sort());
  const unknown = first.call("jev_record_execution", { ...execution, correlation_id: "web" });
  await expect(unknown).rejects.toMatchObject({ code: -32004 });
});

test("a model is recommended only when the route is sure", async () => {
  const { call } = await place().open();
  const models = [
    { id: "small", description: "Quick renames and formatting" },
    { id: "large", description: "Debugging concurrency deadlocks" },
  ];
  const sure = await call("jev_model_route", { intent: "debug a concurrency deadlock", models });
  expect(sure).toMatchObject({ route_mode: "shadow", recommended_model: models[1] });
  expect(await call("jev_model_route", { intent: "hello", models, provider: "demo" })).toMatchObject({
    recommended_model: null,
    receipt: { provider: "demo" },
  });
});

test("a layer that is off records no outcome, and does not fail the harness", async () => {
  const here = place();
  const { route, call } = await here.open({ JEV_LAYER_ENABLED: "0" });
  const { correlation_id, fallback } = await route();
  expect(await call("jev_record_execution", { correlation_id, status: "completed" })).toMatchObject({ fallback });
  expect(here.casesText).toThrow("ENOENT");
});

test("a decision can be printed however deep the metadata", async () => {
  const metadata = { deep: JSON.parse(`${"[".repeat(50_000)}${"]".repeat(50_000)}`) };
  expect(JSON.stringify(await (await place().open()).route(withWeb({ metadata })))).toContain("[TRUNCATED]");
});

test.each([
  [401, "Set TYPESAFE_API_KEY."],
  [402, "use the provider demo."],
  [413, "fewer capabilities."],
  [429, "ask less often."],
  [504, "raise JEV_LAYER_TIMEOUT_S."],
])("the mend for HTTP %i is one that the layer's user has", async (status, mend) => {
  const { env } = await judge(() => ({ status }));
  const { fallback } = await (await place().open({ ...env, TYPESAFE_API_KEY: "" })).route();
  expect(fallback.reason).toContain(mend);
});
