import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { put, scratch } from "../../config/scratch.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { CHECKOUT } from "../../support/host.ts";
import { expectMode, has } from "../../support/platform.ts";
import { scratchEnv } from "../../support/scratch-env.ts";

test("a log on stdin gives numbered, redacted lines, and is kept whole", async () => {
  const stdin = "start\n\nerror: login refused for hunter22\r\nend";
  const place = { ...scratch({ redactValues: ["hunter22"] }), stdin };
  const { stdout, exitCode } = await jev(["log", "--json", "--max-lines", "1", "--exit-code", "3"], place);
  const { status, lines, logFile } = JSON.parse(stdout);
  expect([status, exitCode]).toEqual(["Error", 3]);
  expect(lines).toEqual([{ number: 3, text: "error: login refused for __JEV_REDACTED_0__" }]);
  expect(readFileSync(logFile, "utf8")).toBe(stdin);
  expectMode(logFile, 0o600);
});

const FAILED_LOG = "빌드 시작\r\nerror CS1002: ; expected, password=hunter22\r\n";
test.each([
  ["UTF-16 as PowerShell writes it", Buffer.from(`\uFEFF${FAILED_LOG}`, "utf16le"), "빌드 시작"],
  ["big-endian UTF-16", Buffer.from(`\uFEFF${FAILED_LOG}`, "utf16le").swap16(), "빌드 시작"],
  ["UTF-16 with no mark", Buffer.from(FAILED_LOG.replace("빌드 시작", "start"), "utf16le"), "start"],
])("a failed log in %s is an error, and is redacted", async (_, stdin, first) => {
  expect(JSON.parse((await jevInProcess(["log", "--json"], { ...scratch(), stdin })).stdout)).toMatchObject({
    status: "Error",
    lines: [{ text: first }, { text: "error CS1002: ; expected, password=__JEV_REDACTED_SECRET__" }],
  });
});

const THROUGH_BASH = [
  [
    ["sh", "-c", "echo one; echo oops > /dev/stderr; echo all good; exit 7"],
    7,
    /^Error \(exit code 7\).*1\| one\n2\| oops\n3\| all good/s,
  ],
  [["no-such-program", "x"], 127, /no-such-program: not found/],
  [["sh", "-c", "kill -KILL $$"], 137, /^Error \(killed by SIGKILL\): no output/],
];

test.each([
  [["echo one && echo 'warning: two' >&2"], 0, /^Warning \(exit code 0\).*warning: two/s],
  [["seq 6; echo; seq 6"], 0, /^Success \(exit code 0\): 13 of 13 lines\n 1\| 1\n.* 7\|\n.*13\| 6\n/s],
  [["echo", "$HOME; --json"], 0, /^Success.*1\| \$HOME; --json\n/s],
  [["printf '# pass 0\\n# fail 0\\n'"], 0, /^Warning \(exit code 0\)/],
  [["npm() { :; }; npm test --workspaces --if-present"], 0, /^Warning \(exit code 0\): no output/],
  ...(has("/bin/bash") ? THROUGH_BASH : []),
])("jev log -- %j exits with %i", async (command, code, output) => {
  const { stdout, exitCode } = await jev(["log", "--", ...command], scratch());
  expect(stdout).toMatch(output);
  expect(exitCode).toBe(code);
});

test("with tls.enabled off, or a wrong flag, nothing runs", async () => {
  const place = scratch();
  expect((await jevInProcess(["log", "--max-lines", "0", "--", "touch", "ran"], place)).exitCode).toBe(2);
  put(join(place.cwd, "contexty.config.json"), { tls: { enabled: false } });
  const off = await jevInProcess(["log", "--", "touch", "ran"], place);
  expect(off).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("tls.enabled") });
  expect(existsSync(join(place.cwd, "ran"))).toBe(false);
});

test("a cache that cannot be written costs only the full log", async () => {
  const place = scratch();
  put(join(place.home, ".cache"), "a file");
  const { stdout, exitCode } = await jevInProcess(["tls"], { ...place, stdin: "fatal: no remote\n" });
  expect(stdout).toMatch(/^Error .*fatal: no remote.*could not be saved/s);
  expect(exitCode).toBe(0);
});

test.runIf(has("signals"))("Ctrl-C stops the whole group, even a member that ignores it, and reports", async () => {
  const { cwd, home } = scratch();
  const command = "echo begun; (trap '' INT TERM; while :; do echo >> beat; sleep 0.05; done) & wait";
  const env = scratchEnv(home);
  const child = spawn(process.execPath, [join(CHECKOUT, "dist/cli.js"), "log", "--", command], { cwd, env });
  await expect.poll(() => existsSync(join(cwd, "beat")), { timeout: 10_000 }).toBe(true);
  child.kill("SIGINT");
  const [stdout, [exitCode]] = await Promise.all([text(child.stdout), once(child, "close")]);
  expect(stdout).toMatch(/^Error \(cancelled\).*begun/s);
  expect(exitCode).toBe(130);
  const { size } = statSync(join(cwd, "beat"));
  await new Promise((resolve) => setTimeout(resolve, 200));
  expect(statSync(join(cwd, "beat")).size).toBe(size);
});
