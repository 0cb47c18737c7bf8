import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { parse } from "jsonc-parser";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { answerOptions, planOf } from "../../../src/adapters/cli/init/flags.ts";
import { completePlan } from "../../../src/adapters/cli/init/wizard.ts";
import { HOSTS } from "../../../src/adapters/cli/installers.ts";
import { carryOut, stepsOf } from "../../../src/setup/init/steps.ts";
import { put, scratch } from "../../config/scratch.ts";
import { vendorsOnLoopback } from "../../judge/connect.ts";
import { jev } from "../../support/cli.ts";
import { startJudgeServer } from "../../support/judge-server.ts";
import { program } from "../../support/program.ts";

const KEY = "sk-or-v1-0123456789abcdefghij";
const PRESETS = ".contexty/permissions.json";

/** Answers by the start of a question, presses Enter at the others, and cancels at question number `cancelAt`. */
const user = vi.hoisted(() => ({ answers: {}, cancelAt: -1, asked: [], shown: [] }));

// Test files share loaded modules, so this one starts without the others' and leaves none of its own.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock("@clack/prompts");
  vi.resetModules();
});
vi.mock("@clack/prompts", () => {
  const prompt = (onEnter) => async (question) => {
    if (user.asked.push(question.message) === user.cancelAt) return Symbol("cancel");
    const given = Object.entries(user.answers).find(([start]) => question.message.startsWith(start))?.[1];
    const value = (typeof given === "function" ? given(question) : given) ?? onEnter(question);
    expect(question.validate?.(value)).toBeUndefined();
    return value;
  };
  const show = (text) => user.shown.push(text);
  return {
    select: prompt(({ options }) => options[0].value),
    multiselect: prompt(({ initialValues = [] }) => initialValues),
    confirm: prompt(({ initialValue = true }) => initialValue),
    text: prompt(({ initialValue = "" }) => initialValue),
    password: prompt(() => ""),
    isCancel: (value) => typeof value === "symbol",
    log: { step: show, message: show, warn: show, info: show },
    intro: show,
    outro: show,
    cancel: show,
  };
});

function planFrom(line: string[], env = {}) {
  const command = new Command().exitOverride().configureOutput({ writeErr() {} });
  for (const option of answerOptions()) command.addOption(option);
  return planOf(command.parse(line, { from: "user" }).opts(), { env }, command);
}

/** A project, an editor that does nothing, and a loopback server in OpenRouter's place. */
async function machine() {
  const { root, cwd, home, globalFile } = scratch();
  const server = await startJudgeServer(({ headers }) =>
    headers.authorization === `Bearer ${KEY}` ? {} : { status: 401 },
  );
  onTestFinished(() => server.close());
  const env = { PATH: join(root, "bin"), OPENROUTER_DECISIONS_ENDPOINT: `${server.url}/decisions` };
  program(env.PATH, "code");
  const around = { cwd, home, env };
  async function apply(plan) {
    const rows = [];
    for await (const row of carryOut(await stepsOf(plan, HOSTS, around), "jev init")) rows.push(row);
    user.shown.push(rows);
    return rows.flatMap(({ status, detail }) => (status === "error" ? detail : []));
  }
  return {
    ...around,
    server,
    globalFile,
    config: () => parse(readFileSync(globalFile, "utf8")),
    presets: () => parse(readFileSync(join(cwd, PRESETS), "utf8")),
    disk: () =>
      readdirSync(root, { recursive: true, encoding: "utf8" })
        .map((name) => join(root, name))
        .map((path) => [path, statSync(path).isFile() && readFileSync(path, "utf8")]),
    /** Each gives the errors of the run; a cancelled wizard gives undefined. */
    flags: async (line: string, more = {}) => apply(await planFrom(line.split(" "), more)),
    async wizard(answers, cancelAt = -1) {
      Object.assign(user, { answers, cancelAt, asked: [], shown: [] });
      const plan = await completePlan(await planFrom([]), around);
      return plan && apply(plan);
    },
  };
}

const EVERYTHING = {
  "Which judge": "respan-ai",
  "API key": KEY,
  "Which context": ["dcp.enabled"],
  "A permission preset": "no-secrets",
  "Keep the agent": true,
  "Paths that it may not": "data, *.{db,sqlite}",
  "Paths that it may only": "vendor",
  "Tools to turn off": ["web"],
  "Set up this project": true,
};

test("cancelling at any question, or saying no at the end, changes nothing", async () => {
  const { wizard, disk } = await machine();
  const before = disk();
  expect(await wizard({ ...EVERYTHING, "Go ahead": false })).toBeUndefined();
  const questions = user.asked;
  expect(questions).toHaveLength(11);
  for (const [at, question] of questions.entries()) {
    expect(await wizard(EVERYTHING, at + 1), question).toBeUndefined();
    expect(user.asked.at(-1)).toBe(question);
  }
  expect(disk()).toEqual(before);
});

test("the answers are saved, a refused key is asked for again, and Enter on a second run keeps it all", async () => {
  const { wizard, disk, config, presets, server } = await machine();
  const keys = [`${KEY}x`, KEY];
  expect(await wizard({ ...EVERYTHING, "API key": () => keys.shift() })).toEqual([]);
  expect(server.requests.map(({ path }) => path)).toEqual(Array(3).fill("/decisions"));
  expect(JSON.stringify(user.shown)).not.toContain(KEY);
  expect(config()).toMatchObject({
    provider: { selected: "respan-ai", "respan-ai": { apiKey: KEY } },
    dcp: { enabled: true },
  });
  const { activePreset, presets: list } = presets();
  expect([activePreset, list[0].toolPermissions]).toEqual(["no-secrets", [{ category: "web", enabled: false }]]);
  expect(list[0].folderPermissions.map(({ path, access }) => `${path} ${access}`)).toEqual(
    expect.arrayContaining(["*.pem denied", "data denied", "*.{db,sqlite} denied", "vendor read-only"]),
  );

  const first = disk();
  expect(await wizard({})).toEqual([]);
  expect(disk()).toEqual(first);
  expect(server.requests).toHaveLength(3);
});

test.each(["wizard", "flags"])("Embedded, chosen by %s, holds when a key turns up later", async (way) => {
  const { wizard, flags, config, cwd, home, server } = await machine();
  await (way === "wizard" ? wizard({ "Which judge": "local" }) : flags("--judge local"));
  expect(config().provider.selected).toBe("local");
  const env = { TYPESAFE_API_KEY: KEY, TYPESAFE_BASE_URL: server.url };
  expect((await jev(["doctor", "--live"], { cwd, home, env })).stdout).toContain("embedded (selected)");
  expect(server.requests).toEqual([]);
});

test("limits make a preset where there is none, and otherwise join the active one, once", async () => {
  const { flags, presets, cwd, env, disk } = await machine();
  expect(await flags("--deny data --deny logs --read-only data")).toEqual([]);
  const denied = (path) => ({ path, access: "denied" });
  expect(presets()).toMatchObject({
    activePreset: "custom",
    presets: [{ folderPermissions: [denied("data"), denied("logs")] }],
  });

  const mine = '{"name": "mine", "toolPermissions": [{"category": "web", "enabled": true}]}';
  put(join(cwd, PRESETS), `\uFEFF{\r\n  // ours\r\n  "presets": [${mine},],\r\n}`);
  for (const _ of [1, 2]) expect(await flags("--deny data --tools-off web")).toEqual([]);
  expect(readFileSync(join(cwd, PRESETS), "utf8")).toContain("// ours\r\n");
  expect(presets().presets).toEqual([
    { name: "mine", folderPermissions: [denied("data")], toolPermissions: [{ category: "web", enabled: false }] },
  ]);

  const before = disk();
  Object.assign(env, { JEV_ACPM_PARENT: JSON.stringify({ pid: 0, file: join(cwd, PRESETS), preset: "mine" }) });
  const refusal = expect.stringContaining("started from a session");
  expect(await flags("--preset open")).toEqual([refusal]);
  expect(await flags("--read-only data")).toEqual([refusal]);
  expect(disk()).toEqual(before);
});

test("a refused key is not saved, and a saved one does not follow a new endpoint", async () => {
  const { flags, config, server, home } = await machine();
  const other = await startJudgeServer();
  onTestFinished(() => other.close());
  const line = `--endpoint ${server.url} --key-env K`;
  expect(await flags(line, { K: `${KEY}x` })).toEqual(["the judge did not answer"]);
  expect(JSON.stringify(config())).not.toContain(KEY);
  expect(await flags(line, { K: KEY })).toEqual([]);
  expect(config().provider.jev_compatible.apiKey).toBe(KEY);

  await flags(`--endpoint ${other.url}`);
  expect(other.requests).toHaveLength(2);
  expect(JSON.stringify([other.requests, config(), user.shown])).not.toContain(KEY);
  expect(readdirSync(join(home, ".omo")).filter((name) => name.includes(".bak."))).toHaveLength(1);
});

test.each([
  ["--prune --prune-permission ask --prune-max-context 9000", "--dcp --dcp-permission ask --dcp-max-context 9000", 3],
  ["--no-prune", "--no-dcp", 1],
  ["--review --review-model a/b", "--aasm-mode active --model a/b", 2],
  ["--no-review", "--aasm-mode passive", 1],
])("%s means %s", async (line, other, count) => {
  const { settings } = await planFrom(line.split(" "));
  expect(Object.values(settings).filter((value) => value !== undefined)).toHaveLength(count);
  expect((await planFrom(other.split(" "))).settings).toEqual(settings);
});

test("a broken config is named and left", async () => {
  const { flags, globalFile } = await machine();
  put(globalFile, '{\n  "mode": advise\n}');
  expect(await flags("--dcp --no-mcp")).toEqual([expect.stringContaining("jev-plugin.jsonc:2")]);
  expect(readFileSync(globalFile, "utf8")).toBe('{\n  "mode": advise\n}');
});

test.each([
  `--judge jev_compatible --key-env ${KEY}`,
  `--judge jev_compatible --key-stdin ${KEY}`,
  `--endpoint http://me:${KEY}@127.0.0.1:1`,
  "--ide emacs",
  "--dcp-max-context lots",
  "--deny ,",
  "--read-only --dcp",
  "--read-only !a",
  "--tools-off network",
])("%s is refused, and no key is echoed", async (line) => {
  const error = await (async () => planFrom(line.split(" ")))().catch((thrown) => thrown);
  expect(error.code).toMatch(/^commander\./);
  expect(error.message).not.toContain(KEY);
});

test("a host's login is offered, is not what Enter picks, and needs no key", async () => {
  const { wizard, home, env, config, globalFile } = await machine();
  env.OPENROUTER_DECISIONS_ENDPOINT = "";
  put(join(home, ".omo/agent/auth.json"), { openrouter: { type: "api_key", key: KEY } });
  const vendor = await vendorsOnLoopback();
  expect(await wizard({})).toEqual([]);
  expect([config().provider.hostLogin, vendor.requests]).toEqual(["none", []]);

  const login = ({ options }) => options.find(({ label }) => label.includes("OpenRouter login in omo")).value;
  expect(await wizard({ "Which judge": login })).toEqual([]);
  expect(user.asked.join()).not.toContain("API key");
  expect(vendor.requests.map(({ headers }) => headers.authorization)).toEqual(Array(2).fill(`Bearer ${KEY}`));
  expect(await wizard({})).toEqual([]);
  expect(config().provider).toMatchObject({ selected: "respan-ai", hostLogin: "openrouter" });
  expect(readFileSync(globalFile, "utf8") + JSON.stringify(user.shown)).not.toContain(KEY);
});
