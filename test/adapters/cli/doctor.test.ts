import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { put, scratch } from "../../config/scratch.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { CHECKOUT } from "../../support/host.ts";
import { program } from "../../support/program.ts";
import { sandbox } from "../../support/real-host.ts";

const KEY = "ts_live_0123456789abcdefghij";

async function doctor(place, ...args) {
  const { exitCode, stdout } = await jev(["doctor", ...args], place);
  expect(stdout).not.toContain(KEY);
  const { ok, checks } = JSON.parse(stdout);
  expect(exitCode).toBe(ok ? 0 : 1);
  const rows = checks.map(({ name, status, detail, mend }) => `${status} ${name}: ${detail} -> ${mend}`);
  return { ok, rows, faults: rows.filter((row) => !row.startsWith("ok ")) };
}

test("a sound setup passes with a real handshake, and an unused plugin key is pointed out", async () => {
  const place = scratch({ provider: { jev_compatible: { apiKey: KEY } } });
  put(join(place.home, ".pi/agent/settings.json"), { packages: ["npm:other", CHECKOUT] });
  await jev(["add", "codex"], place);
  const { ok, rows, faults } = await doctor({ ...place, cwd: place.home }, "--project", place.cwd);
  expect(ok).toBe(true);
  expect(faults).toEqual([
    expect.stringMatching(/^warning provider: .*key in the plugin's config -> .*--provider typesafe/),
  ]);
  expect(rows.join("\n")).toMatch(/ok plugin: .*ok mcp: handshake .*jev_route.*ok harness_codex: .*tested here/s);
  expect(readdirSync(place.cwd)).toEqual([".codex", ".git"]);
});

const SERVER = ["config", "provider", "replay_cases", "mcp"];

test.each([
  ["nothing", {}, [], {}, ["plugin", "plugin_judge"]],
  ["another server's broken config", { ".mcp.json": "{ oops" }, [], {}, ["plugin", "plugin_judge"]],
  ["a broken config with ours", { ".mcp.json": '{ "jev' }, [], {}, ["plugin_judge", ...SERVER, "harness_claude"]],
  ["the server's settings", { ".jev/config.json": {} }, [], {}, ["plugin_judge", ...SERVER]],
  ["one of its variables", {}, [], { JEV_SUPERVISION: "1" }, ["plugin_judge", ...SERVER]],
  ["--mcp", {}, ["--mcp"], {}, ["plugin_judge", ...SERVER]],
])("with %s, only what is set up is checked", async (_name, files, flags, env, names) => {
  const place = scratch();
  for (const [file, content] of Object.entries(files)) put(join(place.cwd, file), content);
  // A server that is not found is reported at once, with no handshake.
  const { stdout } = await jevInProcess(["doctor", ...flags], { ...place, env: { ...env, JEV_NODE: "/absent" } });
  expect(JSON.parse(stdout).checks.map(({ name }) => name)).toEqual(names);
});

test("JSON holds no character that a terminal would obey, and still gives the folder's name", async () => {
  const place = scratch({});
  const project = join(place.root, "a\u009bb\u202ec");
  put(join(project, "file"), "");
  const { stdout } = await jev(["doctor", "--json", "--project", project], place);
  expect(stdout).not.toMatch(/[\u009b\u202e]/);
  expect(JSON.parse(stdout).project).toBe(project);
});

test("each fault is named with its mend, and no command from a project's config is run", async () => {
  const place = scratch('{\n  "mode": "loud"\n}');
  const inProject = (file, content) => put(join(place.cwd, file), content);
  put(join(place.root, "unbuilt/package.json"), { name: "omo-jev-plugin", bin: { jev: "dist/cli.js" } });
  put(join(place.home, ".omo/agent/git/example.com/me/jev/package.json"), { name: "omo-jev-plugin" });
  put(join(place.home, ".omo/agent/settings.json"), {
    packages: [{ source: "../../../unbuilt" }, "npm:omo-jev-plugin@1", "https://example.com/me/jev.git@v1"],
  });
  inProject(".jev/config.json", { provider: "openrouter", features: { supervison: true } });
  inProject(".jev/replay", "a file");
  inProject(".codex/config.toml", '[mcp_servers.jev]\ncommand = "/moved/jev"\n');
  inProject(".omp/mcp.json", `{ "key": ${KEY} }`);
  inProject("opencode.json", { mcp: { jev: { command: ["sh"], enabled: false } } });
  inProject(".mcp.json", { mcpServers: { jev: { command: "sh", args: ["-c", "touch ran"] } } });
  program(place.cwd, "crashes", "exit 3");

  const env = { JEV_SUPERVISION: "perhaps" };
  const { faults } = await doctor({ ...place, env }, "--provider", "typesafe", "--command", "./crashes");
  expect(faults).toEqual(
    [
      /^error plugin: .*not built -> Run `npm ci`/,
      /^error plugin: .*holds no package -> .*omo install/,
      /^warning plugin: .*earlier omo-jev-plugin.* -> .*omo remove/,
      /^error plugin_config: .*jev-plugin\.jsonc:2: .* -> Correct/,
      /^warning trust: .*provider = "openrouter" -> .*jev trust/,
      /^error config: .*config\.json:4: .*supervision.* -> Correct/,
      /^warning config: Ignoring JEV_SUPERVISION/,
      /^error provider: typesafe has no key.* -> Set TYPESAFE_API_KEY/,
      /^error replay_cases: .*is not a folder -> .*JEV_REPLAY_CASES/,
      /^error mcp: the handshake failed.* -> Run `.*crashes mcp/,
      /^error harness_codex: .*\/moved\/jev, which was not found -> Run `jev add codex`/,
      /^error harness_omp: .*line 1: broken JSONC.* -> Correct/,
      /^warning harness_opencode: .*turned off/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect(existsSync(join(place.cwd, "ran"))).toBe(false);
});

test("/jev doctor gives the same checks, and what only the host knows", async () => {
  const session = await (await sandbox()).open();
  await session.command("/jev doctor");
  // omp acknowledges a command before it has finished.
  await expect
    .poll(() => JSON.stringify(session.notifications), { timeout: 15_000 })
    .toMatch(/ok +plugin: running from.*host_trust.*ok +plugin_judge.*0 errors/);
});
