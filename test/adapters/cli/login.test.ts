import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { grantConsent } from "../../../src/config/grants.ts";
import { reviewProject } from "../../../src/features/settings/review-project.ts";
import { put, scratch } from "../../config/scratch.ts";
import { vendorsOnLoopback } from "../../judge/connect.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";

const LOGIN = "made-up-plain-words";
const SIGNED_IN = { ".pi/agent/auth.json": { openrouter: { type: "oauth", access: LOGIN } } };
const CHOSEN = { provider: { selected: "respan-ai", hostLogin: "openrouter" } };
const ELSEWHERE = "http://127.0.0.1:9";

async function machine(global, files = SIGNED_IN, project = undefined) {
  const place = scratch(global, project);
  const { cwd, home, globalFile } = place;
  for (const [name, content] of Object.entries(files)) put(join(home, name), content);
  const vendor = await vendorsOnLoopback();
  async function run(line, env = {}) {
    const { stdout, stderr } = await jevInProcess(line.split(" "), { cwd, home, env: { PATH: "", ...env } });
    expect(stdout + stderr).not.toContain(LOGIN);
    return stdout + stderr;
  }
  return {
    ...place,
    init: (flags, env) => run(`init --no-tui --no-mcp --host none ${flags}`, env),
    doctor: (env) => run("doctor --live --no-json", env),
    saved: () => readFileSync(globalFile, "utf8"),
    sent: () => [
      ...new Set(vendor.requests.map(({ headers }) => `${headers["x-meant-for"]} ${headers.authorization}`)),
    ],
  };
}

test("--login tries the login and saves the choice, which a new model keeps and another judge ends", async () => {
  const { init, saved, sent } = await machine('{\n  // Mine.\n  "mode": "advise"\n}\n');
  expect(await init("--login openrouter")).toContain("key: your OpenRouter login in pi");
  expect(sent()).toEqual([`https://openrouter.ai Bearer ${LOGIN}`]);
  expect(saved()).toContain("// Mine.");
  expect(parse(saved())).toEqual({ mode: "advise", ...CHOSEN });
  await init("--judge respan-ai --judge-model respan/span-02");
  expect(parse(saved()).provider).toEqual({ ...CHOSEN.provider, "respan-ai": { model: "respan/span-02" } });
  await init("--judge respan-ai --key-env MINE", { MINE: "my-own-key" });
  expect(parse(saved()).provider.hostLogin).toBe("none");
});

test.each([
  ["--login typesafe", {}, "/login"],
  ["--login openrouter --judge jev_compatible", {}, "goes with --judge respan-ai"],
  ["--login openrouter", { OPENROUTER_DECISIONS_ENDPOINT: ELSEWHERE }, "goes only to OpenRouter"],
])("%s with %j saves and sends nothing", async (flags, env, said) => {
  const { init, saved, sent } = await machine({ mode: "advise" });
  expect(await init(flags, env)).toContain(said);
  expect([parse(saved()), sent()]).toEqual([{ mode: "advise" }, []]);
});

const keyed = (key) => ({ ".omo/agent/auth.json": { openrouter: { type: "api_key", key } } });
const gateway = { ".pi/agent/models.json": { providers: { openrouter: { baseUrl: ELSEWHERE } } } };

test.each([
  ["not chosen", { provider: { selected: "respan-ai" } }, SIGNED_IN, "no key is set"],
  ["of another judge", { provider: { hostLogin: "openrouter" } }, SIGNED_IN, "no key is set"],
  ["gone", CHOSEN, {}, "there is no OpenRouter login"],
  ["in a broken file", CHOSEN, { ".pi/agent/auth.json": `{"openrouter": ${LOGIN}` }, "there is no OpenRouter login"],
  ["a gateway's", CHOSEN, { ...SIGNED_IN, ...gateway }, "there is no OpenRouter login"],
  ["a command", CHOSEN, keyed("!pass show openrouter"), "which only the host reads"],
  ["a variable", CHOSEN, keyed("$MY_KEY"), "which only the host reads"],
])("doctor --live sends nothing when the login is %s", async (_, global, files, said) => {
  const { doctor, sent } = await machine(global, files);
  expect(await doctor()).toContain(said);
  expect(sent()).toEqual([]);
});

test("doctor --live tries each host's login, and no other key", async () => {
  const { doctor, sent } = await machine(CHOSEN, { ...SIGNED_IN, ...keyed("second-login") });
  expect(await doctor({ OPENROUTER_API_KEY: "other" })).toMatch(/live_judge.*login in omo.*live_judge.*login in pi/s);
  expect(sent().sort()).toEqual([LOGIN, "second-login"].map((key) => `https://openrouter.ai Bearer ${key}`));
});

test.each([
  ["names the login", { provider: { selected: "respan-ai" } }, CHOSEN, []],
  [
    "picks its judge",
    { provider: { selected: "local", hostLogin: "openrouter" } },
    { provider: { selected: "respan-ai" } },
    [],
  ],
  ["names a server", CHOSEN, { provider: { "respan-ai": { endpoint: ELSEWHERE } } }, [`${ELSEWHERE} undefined`]],
])("a project that %s gets no login, even with consent", async (_, global, project, requests) => {
  const { doctor, sent, cwd, home } = await machine(global, SIGNED_IN, project);
  await grantConsent(await reviewProject({ cwd, home, env: {} }));
  expect(await doctor()).not.toContain("until you confirm");
  expect(sent()).toEqual(requests);
});
