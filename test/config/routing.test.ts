import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { trustProject } from "../../src/features/settings/trust-project.ts";
import { place } from "../router/place.ts";

const FILE = ".jev/config.json";
const PLUGIN_KEY = { "~/.omo/jev-plugin.jsonc": { provider: { jev_compatible: { apiKey: "k-plugin-1234" } } } };

test.each([
  [{}, {}, { enabled: true, provider: "local", supervision: false, browserFastPath: false, contextFilter: "off" }],
  [
    {},
    { JEV_SUPERVISION: "1", JEV_BROWSER_FAST_PATH: "true", JEV_CONTEXT_FILTER: "Conservative" },
    { supervision: true, browserFastPath: true, contextFilter: "conservative" },
  ],
  [{ [FILE]: { features: { supervision: true } } }, { JEV_SUPERVISION: "0" }, { supervision: false }],
  [{ [FILE]: '\ufeff{\r\n// on\r\n"features": {"context_filter": true,},\r\n}' }, {}, { contextFilter: "shadow" }],
  [{ [FILE]: { provider: "typesafe" }, ...PLUGIN_KEY }, {}, { provider: "jev_compatible" }],
  [{ [FILE]: { provider: "demo" } }, { JEV_LAYER_PROVIDER: "openrouter" }, { provider: "respan-ai" }],
  [{ [`~/${FILE}`]: { provider: "openrouter" } }, {}, { provider: "respan-ai" }],
  [{ "mine.json": { provider: "openrouter" } }, { JEV_CONFIG: "mine.json" }, { provider: "respan-ai" }],
])("%j with %j", async (files, env, expected) => {
  expect((await place(files).open(env)).layer).toMatchObject({ settings: expected, notices: [] });
});

test.each([
  [{ provider: "typsafe", features: { supervision: true } }, {}, 'config.json:1: "provider"'],
  [{ model: "x", features: { supervision: true } }, {}, 'unknown key "model"'],
  [{ providers: { typesafe: { api_key_env: "sk-pasted" } }, features: { supervision: true } }, {}, "not its value"],
  [{ features: { supervision: true } }, { JEV_SUPERVISION: "maybe" }, "Ignoring JEV_SUPERVISION"],
  [{ features: { supervision: true } }, { JEV_CONFIG: "gone.json" }, "gone.json, which does not exist"],
])("the fault in %j with %j costs only itself", async (config, env, notice) => {
  const { settings, notices } = (await place({ [FILE]: config }).open(env)).layer;
  expect(settings).toMatchObject({ provider: "local", supervision: true });
  expect(notices).toEqual([expect.stringContaining(notice)]);
  expect(notices[0]).not.toContain("sk-pasted");
});

test.each([
  { provider: "typesafe" },
  { providers: { typesafe: { api_key_env: "GITHUB_TOKEN" } } },
  { replay_cases: ".jev/../../outside.jsonl" },
])("a project's %j waits for consent, which can be withdrawn", async (config) => {
  const here = place({ [FILE]: config, ".omo/jev-plugin.jsonc": { includeToolOutput: true } });
  const before = (await here.open()).layer;
  expect(before.settings).toMatchObject({
    provider: "local",
    casesFile: here.casesFile,
    variables: { jev_compatible: { api_key_env: "TYPESAFE_API_KEY" } },
  });
  expect(before.notices.at(-1)).toMatch(/config\.json: Ignoring .*jev trust/);

  await trustProject({ ...here, revoke: false, confirm: async () => true });
  const after = (await here.open()).layer;
  expect(after.notices).toEqual([]);
  expect(after.settings).not.toEqual(before.settings);
  await trustProject({ ...here, revoke: true, confirm: undefined });
  expect((await here.open()).layer.notices).toEqual(before.notices);
});

test("a subfolder shares the project's cases", async () => {
  const here = place();
  mkdirSync(join(here.cwd, "src"));
  expect((await here.open({}, join(here.cwd, "src"))).layer.settings.casesFile).toBe(here.casesFile);
});

test("the plugin's key serves the layer, but not at the layer's own endpoint", async () => {
  const here = place(PLUGIN_KEY);
  expect((await here.open()).layer.judge("jev_compatible").target.key).toBe("k-plugin-1234");
  const env = { TYPESAFE_ENDPOINT: "http://127.0.0.1:9/judge" };
  expect((await here.open(env)).layer.judge("jev_compatible")?.target).toBeUndefined();
  const { layer } = await here.open({ ...env, TYPESAFE_API_KEY: "" });
  expect(layer.judge("jev_compatible").target).toMatchObject({ endpoint: "http://127.0.0.1:9/judge", key: undefined });
});

test("a key in a renamed variable is used, and redacted", async () => {
  const here = place({ [`~/${FILE}`]: { providers: { typesafe: { api_key_env: "MINE" } } } });
  const { layer } = await here.open({ MINE: "plainvalue" });
  expect(layer.judge("jev_compatible").target).toMatchObject({ key: "plainvalue", keySource: "MINE" });
  expect(layer.redact("it is plainvalue")).not.toContain("plainvalue");
});
