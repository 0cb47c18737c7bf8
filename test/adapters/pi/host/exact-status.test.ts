import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { exitCodesIn, lineToWatch } from "../../../../src/adapters/pi/exact-status/line.ts";
import { ShellWatcher } from "../../../../src/adapters/pi/exact-status/shell.ts";
import { parseResult } from "../../../../src/adapters/pi/messages.ts";
import { outcomeOf } from "../../../../src/adapters/pi/outcome.ts";
import { parseShell } from "../../../../src/shell/parse.ts";
import { host, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { transcript } from "../../../support/requests.ts";
import { bash, call } from "../../../support/scripted-model.ts";

/** Prints a line that tells nothing, and exits with its argument. */
const CHECK = '#!/bin/sh\necho "working"\nexit "$1"\n';

describe.skipIf(process.platform === "win32")("in Bash", () => {
  let cwd: string;
  let watcher: ShellWatcher;
  beforeEach(() => {
    cwd = mkdtempSync(join(tmpdir(), "jev-"));
    writeFileSync(join(cwd, "check"), CHECK, { mode: 0o755 });
    mkdirSync(join(cwd, "tmp"));
    vi.stubEnv("TMPDIR", join(cwd, "tmp"));
    for (const name of ["BASH_ENV", "SSH_CLIENT", "SSH2_CLIENT"]) vi.stubEnv(name, undefined);
    watcher = new ShellWatcher();
  });
  afterEach(() => {
    watcher.close();
    vi.unstubAllEnvs();
    rmSync(cwd, { recursive: true });
  });

  function run(source, stdin = "ignore") {
    const { BASH_ENV, SHLVL } = process.env;
    const env = { PATH: `${cwd}:${process.env.PATH}`, HOME: cwd, BASH_ENV, SHLVL };
    const { stdout, stderr, status, signal } = spawnSync("bash", ["-c", source], { cwd, env, stdio: [stdin] });
    return { stdout: String(stdout), stderr: String(stderr), status, signal };
  }

  /** The codes that are learnt, once the run is seen to be the same as a plain one. */
  async function learn(source, { prefix = "", stdin = "ignore" } = {}) {
    const plain = run(prefix + source, stdin);
    const place = { cwd, home: cwd };
    const line = lineToWatch(source, parseShell(source, place).commands, place, ({ program }) => program === "check");
    if (line === undefined) return undefined;
    watcher.watch("id", source, line.reportsAtExit);
    expect(run(prefix + source, stdin)).toEqual(plain);
    const reports = await watcher.reports("id");
    watcher.forget("id");
    return exitCodesIn(line, reports, { status: "ok", text: plain.stdout, exitCode: plain.status ?? undefined });
  }

  test.each([
    ["check 3 2>&1 | tail -n 1", { 0: 3 }],
    [`cd . && CI=1 ./check 0 | cat | tail; echo $? \${PIPESTATUS[@]}`, { 1: 0 }],
    ["check 1 | tail\ncheck 0 | tail", { 0: 1, 2: 0 }],
    ["false && check 1 | tail; check 2 | tail", { 3: 2 }],
    ["check 1 | grep nothing && echo found", { 0: 1 }],
    ["set -euo pipefail; check 4 | tail; check 0 | tail", { 1: 4 }],
    ["set -x; echo last word; echo $_ $LINENO; set +x; check 1 | tail", { 4: 1 }],
    ["code=5; check $(echo $code) | tail # it's piped", { 1: 5 }],
    ["cat >note <<'END'\n테스트 | x\nEND\n[[ -f note ]] && ! check 1 | tail", { 2: 1 }],
    ["check 1 | tail; missing-program\nenv | sort", { 0: 1 }],
    ["check 1 | tail; sh -c 'echo $SHLVL; kill $$'", { 0: 1 }],
    ["check 1 | head -n 20", { 0: 1 }],
    ["check 1 | head -1", undefined],
    ["check 1 | grep -q working", undefined],
    ["check 141 | tail", undefined],
    ["true | true; check 1 | sh -c 'cat; kill $PPID; sleep 0.1'", undefined],
    ["(check 1 | tail)", undefined],
    ["for code in 1 0; do check $code | tail; done", undefined],
    ["check 1 | tail & wait", undefined],
    ["check 1 | tail; trap -p", undefined],
    ["ls | tail; check 1", undefined],
  ])("%j", async (source, codes) => {
    expect(await learn(source)).toEqual(codes);
  });

  test("any list gives the code of each check that ran, and of no other", async () => {
    const step = fc.record({
      code: fc.nat(3),
      filter: fc.constantFrom("tail", "grep nothing"),
      join: fc.constantFrom(";", "&&", "||", "\n"),
    });
    const property = fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 5 }), async (steps) => {
      const expected = {};
      let succeeded = true;
      for (const [at, { code, filter }] of steps.entries()) {
        if (steps[at - 1]?.join === (succeeded ? "||" : "&&")) continue;
        expected[at * 2] = code;
        succeeded = filter === "tail";
      }
      const source = steps.map(({ code, filter, join }) => `check ${code} | ${filter} ${join} `).join("");
      expect(await learn(`${source}true`)).toEqual(expected);
    });
    await fc.assert(property, { seed: 1, numRuns: 25 });
  });

  // Node's "pipe" is a socket, for which an outermost Bash reads .bashrc.
  test.each([
    ["1", "ignore"],
    ["1", "pipe"],
    [undefined, "ignore"],
    [undefined, "pipe"],
  ])("the user's start-up runs as before, and nothing is left behind: SHLVL %s, input %s", async (level, stdin) => {
    writeFileSync(join(cwd, "mine.sh"), "export MINE=yes; echo started\n");
    writeFileSync(join(cwd, ".bashrc"), "echo rc\n");
    vi.stubEnv("BASH_ENV", "mine.sh");
    vi.stubEnv("SHLVL", level);
    const prefix = "set -u; true | true\n";
    expect(await learn("check 2 | tail; env | sort; printenv SHLVL", { prefix, stdin })).toEqual({ 0: 2 });
    expect([process.env.BASH_ENV, process.env.SHLVL]).toEqual(["mine.sh", level]);
    watcher.close();
    expect(readdirSync(join(cwd, "tmp"))).toEqual([]);
  });

  test("a line that two calls run tells nothing, and a folder that has gone costs the run nothing", async () => {
    const source = "check 1 | tail";
    const plain = run(source);
    for (const id of ["one", "two"]) watcher.watch(id, source, true);
    expect([run(source), run(source)]).toEqual([plain, plain]);
    expect(await watcher.reports("one")).toEqual([]);
    expect(await learn("rm -rf tmp/*; check 1 | tail")).toBeUndefined();
    expect(await learn(source)).toEqual({ 0: 1 });
    expect(process.env.BASH_ENV).toBeUndefined();
  });
});

/** Stands for a permission rule: it refuses a command that is not, to the letter, one that the model gave. */
const allowingOnly = (commands) => `export default (pi) => { pi.on("tool_call", ({ toolName, input }) =>
  toolName !== "bash" || ${JSON.stringify(commands)}.includes(input.command) ? undefined : { block: true, reason: "Refused" }); };`;

test.skipIf(process.platform === "win32")("a host saves the real codes, and sends the same requests", async () => {
  const [failing, passing, chained, slow, inScript, refused] = [
    "./check 3 | tail -n 1",
    "./check 0 | tail -n 1",
    './check 2 | grep nothing || echo "$? [$BASH_ENV]"; exit 7',
    "./check 1 | sleep 20",
    "./check 4 | tail -n 1",
    "./check 5 | tail -n 1",
  ];
  const input = JSON.stringify({ command: inScript });
  const script =
    host.name === "pi"
      ? call("codemode", { code: `return Object.keys(await tools.bash(${input}));` })
      : call("eval", { language: "js", code: `print(await tool.bash(${input}))`, summary: "Check" });
  const calls = [...[failing, passing, chained, refused].map(bash), call("bash", { command: slow, timeout: 1 })];
  const box = await sandbox({
    files: { check: CHECK },
    extensions: [allowingOnly([failing, passing, chained, slow, inScript])],
    settings: { shellCommandPrefix: "export FROM_PREFIX=1" },
  });
  chmodSync(join(box.project, "check"), 0o755);
  async function play(exactStatus) {
    // With no advisor on, what is learnt cannot lead to a note.
    const quiet = { nextAction: false, resultAssessment: false, loopDetection: false, completion: false };
    const config = {
      mode: "act",
      provider: { selected: "local" },
      checks: [{ pattern: "./check", kind: "test" }],
      decisions: { ...quiet, exactStatus },
    };
    mkdirSync(join(box.home, ".omo"), { recursive: true });
    writeFileSync(join(box.home, ".omo/jev-plugin.jsonc"), JSON.stringify(config));
    box.model.script(calls, script, "Done.");
    const { stderr } = await box.run("Run the checks", {
      args: host.name === "pi" ? ["--tools", "bash,codemode"] : [],
    });
    const entries = box.entries();
    const results = entries.flatMap(({ message }) => (message?.toolName === "bash" ? parseResult(message) : []));
    return {
      stderr,
      requests: box.model.requests.splice(0),
      codes: results.map((result) => outcomeOf({ id: "", tool: "bash", input: {} }, result).exitCodes),
      nested: entries.find(({ customType }) => customType === "jev:nested")?.data.steps[0].checks[0].status,
    };
  }
  const on = await play(true);
  if (isOmp) return expect(on.stderr).toContain("turned off decisions.exactStatus");
  const off = await play(false);

  // pi says how long a script took.
  const sent = ({ requests }) => JSON.stringify(requests).replace(/Wall time:? [\d.]+/g, "");
  expect(sent(on)).toBe(sent(off));
  expect(transcript(on.requests[1]).slice(-3, -1)).toEqual([expect.stringContaining("1 []"), "tool: Refused"]);
  expect(on.codes).toEqual([{ 0: 3 }, { 0: 0 }, { 0: 2 }, undefined, undefined]);
  expect(off.codes.filter(Boolean)).toEqual([]);
  expect([on.nested, off.nested]).toEqual(["failed", "unknown"]);
  expect(readdirSync(box.project).filter((name) => name !== `.${host.name}`)).toEqual(["check"]);
});
