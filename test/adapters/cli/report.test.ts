import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { sessionText, user } from "../../features/audit/saved.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";

const custom = (customType, data) => ({ type: "custom", customType, data });
const spend = (inputTokens) => ({ inputTokens, outputTokens: 0, estimatedCost: inputTokens / 1000 });
const usage = (turn, session, more) =>
  custom("jev:usage", { turnIndex: 0, turn: spend(turn), session: spend(session), ...more });
const answer = (input, cacheRead) => ({
  type: "message",
  message: { role: "assistant", content: "Done.", usage: { input, cacheRead, cacheWrite: 0 } },
});

test("jev report adds up a project's sessions, with subagents and the earlier plugin's entries, and a fork once", async () => {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "jev-")));
  onTestFinished(() => rmSync(home, { recursive: true }));
  const cwd = join(home, "project");
  mkdirSync(cwd);
  const run = (...args) => jevInProcess(["report", ...args], { cwd, home });
  expect(await jev(["report"], { cwd, home })).toMatchObject({
    exitCode: 0,
    stdout: "",
    stderr: expect.stringContaining("No saved session"),
  });

  const folder = join(home, ".omo/agent/sessions", `--${cwd.slice(1).replaceAll("/", "-")}--`);
  const children = join(cwd, ".omo/senpi-task/children/t1");
  const parent = [
    user("One"),
    answer(100, 0),
    usage(10, 10),
    custom("jev:feedback", { turnIndex: 0, followed: false }),
  ];
  const decisions = { skills: { knownCost: 0.04, unpriced: false, waitedMs: 1200 } };
  const files = {
    [join(folder, "a.jsonl")]: sessionText(parent, { cwd }),
    [join(folder, "fork.jsonl")]: sessionText([...parent, user("Two"), answer(50, 250), usage(20, 30)], { cwd }),
    [join(children, "sessions/t1/c.jsonl")]:
      `${sessionText([user("Sub"), answer(50, 50), usage(40, 40, { decisions })], { cwd })}oops\n`,
    [join(children, "events.jsonl")]: '{"type":"log"}\n',
  };
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }

  const [json, text, one, missing] = await Promise.all([run("--json"), run(), run(children, "--json"), run("nowhere")]);
  expect(JSON.parse(json.stdout)).toMatchObject({
    sessions: 3,
    subagentSessions: 1,
    judge: { inputTokens: 70, estimatedCost: expect.closeTo(0.07, 9) },
    advisors: decisions,
    agent: { promptTokens: 500, cacheHitRate: 0.6 },
    shadow: { turns: 1 },
  });
  expect(json.stderr).toMatch(/c\.jsonl: skipped line 5/);
  expect(text.stdout).toMatch(/skills +0 +- +1\.2 s +\$0\.0400.*earlier plugin recorded \$0\.0300.*hit rate: 60\.0%/s);
  expect(JSON.parse(one.stdout)).toMatchObject({ sessions: 1, judge: { inputTokens: 40 } });
  expect(missing).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("nowhere does not exist") });
});
