import { execFile } from "node:child_process";
import { chmodSync, cpSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { parse } from "jsonc-parser";
import { expect, onTestFinished, test } from "vitest";
import { newFileText } from "../../../src/config/template.ts";
import { put, scratch } from "../../config/scratch.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { CHECKOUT, host } from "../../support/host.ts";
import { startJudgeServer } from "../../support/judge-server.ts";
import { expectMode } from "../../support/platform.ts";
import { program } from "../../support/program.ts";
import { sandbox } from "../../support/real-host.ts";

const KEY = "ts_live_0123456789abcdefghij";
const CONFIG = ".omo/jev-plugin.jsonc";

/** Only the programs that a test puts in `bin` can be found, so no host or editor of the developer's is touched. */
function machine() {
  const { cwd, home, root } = scratch();
  const bin = join(root, "bin");
  return {
    cwd,
    home,
    bin,
    file: join(home, CONFIG),
    text: () => readFileSync(join(home, CONFIG), "utf8"),
    run: (args, { env = {}, stdin = "" } = {}) => jev(args, { cwd, home, env: { PATH: bin, ...env }, stdin }),
  };
}

async function judge(handler = knowing) {
  const server = await startJudgeServer(handler);
  onTestFinished(() => server.close());
  return server;
}

function knowing({ raw, headers }) {
  if (headers.authorization !== `Bearer ${KEY}`) return { status: 401, body: { detail: `${headers.authorization}?` } };
  return raw.includes("12 passed")
    ? { answers: { passed: 0.97, skill: "pdf-forms", progress: 2 } }
    : { answers: { passed: 0.02, skill: "sql-migrations", progress: 0 } };
}

test("a copy in npx's cache is registered once, in place of the earlier plugin, and loads after the cache is gone", async () => {
  const box = await sandbox({ plugin: false, skills: { "pdf-forms": "Fill in PDF forms" }, replies: ["Done."] });
  const bin = join(box.root, "bin");
  program(bin, host.name, `PATH='${process.env.PATH}' exec ${host.command.map((part) => `'${part}'`).join(" ")} "$@"`);
  const cached = join(box.root, "_npx/1f/node_modules/omo-jev-plugin");
  for (const name of ["package.json", "index.js", "dist"])
    cpSync(join(CHECKOUT, name), join(cached, name), { recursive: true });
  const run = (command, ...args) =>
    promisify(execFile)(command, args, { cwd: box.project, env: { ...box.env, PATH: bin } }).catch((error) => error);
  const init = (...args) => run(process.execPath, join(cached, "dist/cli.js"), "init", ...args);
  const earlier = join(box.root, "earlier");
  put(join(earlier, "package.json"), '{"name":"omo-jev-plugin","version":"0.0.1","pi":{"extensions":["./a.js"]}}');
  put(join(earlier, "a.js"), "export default () => {};");
  await run(...host.command, "install", earlier);

  expect(await init()).toMatchObject({ code: 1, stdout: expect.stringMatching(/lists the earlier.*\n.*--replace/) });
  const lasting = join(box.home, ".omo/packages/omo-jev-plugin");
  expect((await init("--replace")).stdout).toContain(`${host.name} now loads ${lasting}, in place of the earlier`);
  const { stdout } = await init();
  expect(stdout).toContain(`${host.name} already loads`);
  expect(stdout.match(/ plugin: /g)).toHaveLength(1);
  expect(readdirSync(dirname(lasting))).toEqual(["omo-jev-plugin"]);

  rmSync(join(box.root, "_npx"), { recursive: true });
  await box.run("Fill in this PDF form");
  expect(JSON.stringify(box.model.requests)).toMatch(/\[jev\].{0,10}pdf-forms/);

  const removed = await run(process.execPath, join(lasting, "dist/cli.js"), "remove");
  if (host.name === "pi")
    expect(readFileSync(join(box.home, ".pi/agent/settings.json"), "utf8")).not.toContain("packages");
  expect(removed.stdout).toMatch(new RegExp(`${host.name} no longer loads.*deleted the copy`, "s"));
  expect(readdirSync(dirname(lasting))).toEqual([]);
});

test("answers that change nothing leave a new file as it is, and --project leaves the user alone", async () => {
  const { run, text, cwd, file } = machine();
  await run(["init", "--project", "app"]);
  expect(existsSync(file)).toBe(false);
  const result = await run(["init", "--no-tui", "--ide", "none", "--dcp", "false", "--aasm-mode", "passive"]);
  expect(result).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/is on PATH.*jev doctor.*0 errors/s) });
  expect(text()).toBe(newFileText());
  expect(readdirSync(cwd).filter((name) => name !== ".git")).toEqual(["app"]);
});

test("the MCP server's settings are written only when wanted, and then follow the judge", async () => {
  const { cwd, home, bin } = machine();
  const run = (...args) => jevInProcess(["init", ...args], { cwd, home, env: { PATH: bin } });
  const file = join(cwd, ".jev/config.json");
  await run("--judge", "local");
  await run("--project", ".", "--no-mcp");
  expect(existsSync(dirname(file))).toBe(false);
  put(file, { provider: "typesafe" });
  await run("--judge", "local");
  expect(parse(readFileSync(file, "utf8"))).toEqual({ provider: "demo" });
});

test("flags set each feature, comments stay, and failed steps stop no other", async () => {
  const { run, text, file, bin, cwd, home } = machine();
  put(file, '\uFEFF{\r\n  "mode": "shadow", // mine\r\n}\r\n');
  program(bin, "code", 'echo "$@" > "$HOME/code-arguments"');
  program(bin, "cursor", "echo 'disk full' >&2; exit 3");
  program(bin, "omo", "exit 0");
  const { exitCode, stdout } = await run(
    `init --dcp --dcp-permission ask --dcp-max-context 90000 --aasm-mode active --model a/b --code-search
     --shorten-results --preset read-only --deny data --ide vscode,cursor --ide windsurf --no-mcp`.split(/\s+/),
  );
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/omo reported no error.*in vscode.*exited with 3: disk full.*`windsurf`.*3 steps failed/s);
  expect(stdout).toMatch(/has denied: data.*presets: read-only/s);
  expect(text()).toContain('"mode": "shadow", // mine\r\n');
  expect(parse(text())).toEqual({
    mode: "shadow",
    experimentalCodeSearch: true,
    dcp: { enabled: true, compress: { permission: "ask", maxContextLimit: 90000 } },
    tls: { shortenResults: true },
    aasm: { mode: "active", model: "a/b" },
  });
  expect(readFileSync(join(home, "code-arguments"), "utf8")).toContain(join(CHECKOUT, "dist/context-explorer.vsix"));
  expect(existsSync(join(cwd, ".contexty/sessions"))).toBe(true);
  expect(existsSync(join(cwd, ".jev"))).toBe(false);
});

test("a piped key is checked, saved for the user alone, and never printed", async () => {
  const { run, text, file } = machine();
  const server = await judge();
  put(file, '{ "mode": "advise" }');
  chmodSync(file, 0o644);

  const init = ["init", "--no-mcp", "--endpoint", server.url];
  const saved = await run([...init, "--key-stdin"], { stdin: `\uFEFF${KEY}\r\n` });
  expect(saved).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/ms, then \d+ ms.*about \$0\.0000\d\d/) });
  expect(saved.stdout).not.toContain("expected");
  expect(parse(text()).provider).toEqual({ jev_compatible: { apiKey: KEY, endpoint: server.url } });
  expectMode(file, 0o600);
  expect(JSON.stringify(saved)).not.toContain(KEY);
});

test("doctor asks the judge only with --live, and finds out one that always says the same", async () => {
  const { run } = machine();
  const server = await judge(() => ({ answers: { passed: 1, skill: "pdf-forms", progress: 2 } }));
  const env = { TYPESAFE_BASE_URL: server.url };
  const live = async (...args) =>
    JSON.parse((await run(["doctor", ...args], { env })).stdout).checks.filter(({ name }) => name === "live_judge");
  expect(await live()).toEqual([]);
  expect(server.requests).toEqual([]);
  const rows = await live("--live");
  expect(rows.slice(0, 6).map(({ status }) => status)).toEqual(["ok", "ok", "ok", "warning", "warning", "warning"]);
  expect(rows[6].detail).toContain("cost unknown");
});

test("a wrong command line changes nothing, and echoes no key", async () => {
  const { file, cwd, home, bin } = machine();
  const run = (args) => jevInProcess(args, { cwd, home, env: { PATH: bin } });
  const lines = [[`--key=${KEY}`], ["--judge", "jev_compatible", "--key-stdin"]];
  for (const result of await Promise.all(lines.map((line) => run(["init", ...line])))) {
    expect(result).toMatchObject({ exitCode: 2, stdout: "" });
    expect(result.stderr).not.toContain(KEY);
  }
  expect([file, join(cwd, ".jev")].filter(existsSync)).toEqual([]);
});

test("remove takes out what add and init put in, keeps the user's own, and has nothing to do the second time", async () => {
  const { cwd, home, bin, run, text } = machine();
  const [calls, theirs] = [join(home, "calls"), '{\n  // mine\n  "mcpServers": {\n    "a": {}\n  }\n}\n'];
  const extensions = `if [ "$1" = --list-extensions ]; then [ -f '${calls}' ] || echo omo-jev-plugin.context-explorer;`;
  program(bin, "code", `${extensions} elif [ "$1" = --uninstall-extension ]; then echo "$@" > '${calls}'; fi`);
  put(join(cwd, ".mcp.json"), theirs);
  put(join(cwd, "opencode.json"), '{"mcp":{"jev":{"command":["my-own-server"]}}}');
  await run(["init", "--judge", "local", "--preset", "no-secrets", "--mcp"]);
  for (const name of ["claude", "codex", "hermes"]) await run(["add", name]);
  const settings = text();

  expect((await run(["remove"])).stdout).toContain("took the server out of");
  expect(readFileSync(join(cwd, ".mcp.json"), "utf8")).toBe(theirs);
  expect(readFileSync(join(cwd, "opencode.json"), "utf8")).toContain("my-own-server");
  expect(readFileSync(calls, "utf8")).toContain("omo-jev-plugin.context-explorer");
  const files = [".codex/config.toml", ".jev/adapters/hermes.yaml", ".jev/config.json", ".contexty/permissions.json"];
  expect(files.map((name) => existsSync(join(cwd, name)))).toEqual([false, false, true, true]);
  expect(text()).toBe(settings);
  expect((await run(["remove"])).stdout).toBe("Nothing to remove.\n");
});
