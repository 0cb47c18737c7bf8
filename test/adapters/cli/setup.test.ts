import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import manifest from "../../../package.json" with { type: "json" };
import { commandsFor } from "../../../src/adapters/cli/commands.ts";
import { programWith } from "../../../src/adapters/cli/program.ts";
import { FEATURES } from "../../../src/features/registry.ts";
import { listCommands } from "../../../src/runtime/commands.ts";
import { put, scratch } from "../../config/scratch.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { CHECKOUT } from "../../support/host.ts";

const CLI = join(CHECKOUT, "dist/cli.js");
const KEY = "ts_live_0123456789abcdefghij";

function project(env = {}) {
  const { cwd, home, root } = scratch();
  return {
    cwd,
    root,
    run: (...args) => jev(args, { cwd, home, env }),
    runInProcess: (...args) => jevInProcess(args, { cwd, home, env }),
    read: (file) => readFileSync(join(cwd, file), "utf8"),
    write: (file, content) => put(join(cwd, file), content),
  };
}

test("help, version and a wrong command line have their own exit codes", async () => {
  const { run } = project();
  const [help, version, ...wrong] = await Promise.all([
    run("--help"),
    run("--version"),
    run("add", "emacs"),
    run("docter"),
  ]);
  expect(help).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/true\.\s+Start here:\s+init .*\n +audit .*MCP.*Exit codes/s),
  });
  expect(version).toEqual({ exitCode: 0, stdout: `${manifest.version}\n`, stderr: "" });
  expect(wrong).toEqual([
    { exitCode: 2, stdout: "", stderr: expect.stringContaining("generic, codex, omp, hermes, opencode, claude, mcp") },
    { exitCode: 2, stdout: "", stderr: expect.stringContaining("Did you mean doctor?") },
  ]);
});

test("the help fits 80 columns, with one line for each command", async () => {
  const { stdout } = await project().runInProcess("--help");
  expect(stdout.split("\n").filter((line) => line.length > 80 || line.startsWith("   "))).toEqual([]);
});

test("each word of /jev works in a terminal, or says where it does", async () => {
  const { runInProcess } = project();
  const program = await programWith(commandsFor(undefined));
  const words = listCommands(FEATURES).flatMap(({ name }) => (name === "help" ? [] : name.split(" ")[0]));
  expect(words).toContain("proof");
  expect(words.filter((word) => !program.commands.some((command) => command.name() === word))).toEqual([]);
  for (const line of ["context", "ctx add @a --project", "context --help"])
    expect(await runInProcess(...line.split(" "))).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("/jev context in the agent"),
    });
});

test("a reader that goes away is no fault", async () => {
  const child = spawn(process.execPath, [CLI, "--help"]);
  child.stdout.destroy();
  expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [0, null]]);
});

test("init and install keep settings, change only the provider, and reset only when forced", async () => {
  const { run, runInProcess, read, write, cwd } = project();
  expect(await run("init", "--project", "app")).toMatchObject({ exitCode: 0, stderr: "" });
  expect(JSON.parse(read("app/.jev/config.json"))).toMatchObject({
    provider: "demo",
    features: { supervision: false },
  });
  expect(read("app/.jev/.gitignore")).toContain("replay/");

  const own = '{\n  "provider": "demo", // mine\n  "features": { "supervision": true }\n}\n';
  write(".jev/config.json", own);
  expect((await runInProcess("install")).stdout).toContain("Kept");
  expect((await runInProcess("install", "--provider", "typesafe")).stderr).toContain("jev trust");
  expect(read(".jev/config.json")).toBe(own.replace("demo", "typesafe"));
  await run("install", "--force");
  expect(read(".jev/config.json")).toBe(read("app/.jev/config.json"));
  expect(readdirSync(join(cwd, ".jev")).filter((name) => name.includes(".bak."))).toHaveLength(1);
});

test("add merges into the config that exists, names this copy in full, and writes no key", async () => {
  const { run, read, write, cwd } = project({ PATH: "", TYPESAFE_API_KEY: KEY });
  write("opencode.jsonc", '\uFEFF{\r\n  "theme": "dark", // mine\r\n}\r\n');
  const results = await Promise.all([run("add", "opencode"), run("add", "codex"), run("add", "mcp")]);
  expect(results).toMatchObject(Array(3).fill({ exitCode: 0, stderr: "" }));
  const merged = read("opencode.jsonc");
  expect(merged).toContain('"theme": "dark", // mine\r\n');
  expect(existsSync(join(cwd, "opencode.json"))).toBe(false);
  expect(JSON.parse(read(".jev/adapters/generic.json"))).toEqual({
    mcpServers: { jev: { command: process.execPath, args: [CLI, "mcp"] } },
  });
  expect(merged + read(".codex/config.toml")).not.toContain(KEY);
  expect((await run("add", "opencode")).stdout).toContain("Nothing to change");
  expect(read("opencode.jsonc")).toBe(merged);
});

test("add keeps a command that works unless forced, and replaces one that is gone", async () => {
  const { run, read, write } = project();
  const config = (command, args) => ({ mcpServers: { jev: { command, args, env: { A: "b" } } } });
  write(".mcp.json", config("sh", ["wrapper.sh"]));
  write("other.json", config("/moved/jev", ["mcp", "--provider", "openrouter"]));
  const [kept] = await Promise.all([run("add", "claude"), run("add", "generic", "--file", "other.json")]);
  expect(kept.stdout).toContain("--force");
  expect(JSON.parse(read(".mcp.json"))).toEqual(config("sh", ["wrapper.sh"]));
  expect(JSON.parse(read("other.json"))).toEqual(config(process.execPath, [CLI, "mcp", "--provider", "openrouter"]));
  await run("add", "claude", "--force");
  expect(JSON.parse(read(".mcp.json"))).toEqual(config(process.execPath, [CLI, "mcp"]));
});

test("a config that cannot be parsed is left alone, with a snippet to copy", async () => {
  const { run, read, write } = project();
  write(".omp/mcp.json", '{\n  "a": oops\n}');
  expect(await run("add", "omp", "--force")).toEqual({
    exitCode: 1,
    stdout: "",
    stderr: expect.stringMatching(/mcp\.json was not changed: line 2.*omp\.json/),
  });
  expect(read(".omp/mcp.json")).toBe('{\n  "a": oops\n}');
  expect(JSON.parse(read(".jev/adapters/omp.json")).mcpServers.jev.args).toEqual([CLI, "mcp"]);
});
