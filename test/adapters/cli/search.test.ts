import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitInit, knowing, SOURCES } from "../../features/search/judges.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { sandbox } from "../../support/real-host.ts";
import { configFor, judgeServer } from "../../support/scenario.ts";

const ON = { experimentalCodeSearch: true };

async function project(options = {}) {
  const box = await sandbox({ files: SOURCES, ...options });
  gitInit(box.project);
  return { box, run: (args, cwd = box.project) => jevInProcess(["search", ...args], { cwd, home: box.home }) };
}

test("it needs no config, creates none, and prints paths from the working directory", async () => {
  const line = "const paint = '\x1b[2J\u009b\u202e';";
  const { box, run } = await project({ files: { ...SOURCES, "lib/paint.ts": `${line}\n` } });
  const json = await run(["paint", "..", "--json", "--limit", "1"], join(box.project, "src"));
  expect(JSON.parse(json.stdout).results).toEqual([
    { path: "../lib/paint.ts", startLine: 1, endLine: 1, excerpt: line },
  ]);
  expect(Object.keys(JSON.parse(json.stdout))).toEqual(["results", "ranking", "files", "skippedForSize", "notes"]);
  expect(json.stderr).toContain("Ranking: local");
  const text = await jev(["search", "paint", "lib/paint.ts"], { cwd: box.project, home: box.home });
  expect(text.stdout).toMatch(/^lib\/paint.ts:1-1\n> 1: const paint/);
  for (const control of "\x1b\u009b\u202e") expect(json.stdout + text.stdout).not.toContain(control);
  expect(await run(["zebra"])).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringMatching(/^Nothing fits/),
  });
  expect(existsSync(join(box.home, ".omo"))).toBe(false);

  for (const [args, message] of [
    [["retry", "upload"], "in quotes"],
    [["retry", "--limit", "many"], "whole number"],
    [["retry", box.home], "not in a Git project"],
  ])
    expect(await run(args)).toEqual({ exitCode: 1, stdout: "", stderr: expect.stringContaining(message) });
});

test("an answer fits two screens, marks the lines that match, and says when it is weak", async () => {
  const steps = "  step();\n".repeat(20);
  const source = `function send() {\n${steps}  log("${"x ".repeat(100)}", upload);\n${steps}}\n`;
  const files = Object.fromEntries(Array.from({ length: 12 }, (_, at) => [`part${at}.ts`, source]));
  const { run } = await project({ files });
  const { stdout, stderr } = await run(["kafka consumer upload"]);
  const lines = (stdout + stderr).trimEnd().split("\n");
  expect(lines.length).toBeLessThanOrEqual(48);
  expect(Math.max(...stdout.split("\n").map(({ length }) => length))).toBeLessThanOrEqual(120);
  expect(lines.slice(0, 3)).toEqual(["part0.ts:1-43", "   1: function send() {", "   2:   step();"]);
  expect(lines.filter((line) => line.startsWith(">"))).toEqual(
    Array(10).fill(expect.stringMatching(/^> 22: ….*upload/)),
  );
  const weak = expect.stringContaining('Weak match: the code lacks "kafka", "consumer"');
  expect(stderr).toEqual(weak);
  expect(JSON.parse((await run(["kafka consumer upload", "--json"])).stdout).notes).toEqual([weak]);
});

test.for([20, 30, 60])("a line of %i Korean words fits the terminal, with its match in view", async (words) => {
  const { run } = await project({
    files: { "ime.ts": `// ${"한글 ".repeat(words)}얼룩말 ${"한글 ".repeat(words)}\n` },
  });
  const [, row] = (await run(["얼룩말"])).stdout.split("\n");
  expect(row).toContain("얼룩말");
  expect(row.replace(/[가-힣]/g, "xx").length).toBeLessThanOrEqual(120);
});

test("source goes to the judge only when the user has turned that on", async () => {
  const judge = await judgeServer(knowing("growDelay"));
  const rankingWith = async (options, ...flags) =>
    JSON.parse((await (await project(options)).run(["retry upload", "--json", ...flags])).stdout).ranking;
  expect(await rankingWith({ config: configFor(judge) })).toBe("local");
  expect(await rankingWith({ config: configFor(judge), projectConfig: ON })).toBe("local");
  expect(await rankingWith({ config: configFor(judge, { ...ON, mode: "off" }) })).toBe("local");
  expect(await rankingWith({ config: configFor(judge, ON) }, "--local")).toBe("local");
  for (const decision of ["toolActivation", "modelRouting", "thinkingLevel"]) {
    const { run } = await project({ config: configFor(judge, { ...ON, decisions: { [decision]: true } }) });
    expect((await run(["retry upload"])).stderr).toContain(`cannot be combined with "decisions.${decision}"`);
  }
  expect(judge.requests).toEqual([]);

  expect(await rankingWith({ config: configFor(judge, ON), projectConfig: { redactValues: ["Waits"] } })).toBe("judge");
  expect(judge.requests[0].raw).toContain("__JEV_REDACTED_0__ longer");
});
