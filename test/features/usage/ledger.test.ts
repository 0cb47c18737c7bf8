import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { edit, fake, LOOP, read, script, shell } from "../../support/fake-harness.ts";
import { agreeable, configFor, FILES, judgeServer, KEY, SKILLS } from "../../support/scenario.ts";

const tokensOf = ({ requests }) => requests.reduce((sum, { raw }) => sum + Math.ceil(raw.length / 4), 0);
const WAIT_MS = 10_000;

const answerTo = async (session, line) => (await session.command(line)).at(-1);

test("usage survives a resume, and the commands explain the run", async () => {
  const judge = await judgeServer(agreeable);
  const box = fake({ files: FILES, skills: SKILLS, config: configFor(judge), replies: ["Hello."] });
  const { shown } = await box.run("Say hello");
  expect(shown).not.toMatch(/Jev usage|standing down/);
  expect(box.saved("jev:usage")).toMatchObject([{ turnIndex: 0, turn: { requests: 1, inputTokens: tokensOf(judge) } }]);

  const session = await box.open({ resume: true });
  const say = (line) => answerTo(session, line);
  expect(await say("/jev sent")).toMatch(/Nothing has been sent/);
  const skill = read(box.skillFile("pdf-forms"));
  box.model.script(skill, ...LOOP, { text: "Stuck.", usage: { input: 1000, output: 5, cached: 900 } });
  await session.prompt("합계를 고쳐 줘\u2028pdf-forms");

  // The last question outlives the run. Until the judge has it, the counts agree and yet the usage is not final.
  await vi.waitFor(async () => {
    const sent = await say("/jev sent");
    expect(sent.split("\n")[1]).toBe(judge.requests.at(-1).raw.replaceAll("\u2028", "\\u2028"));
    expect(sent).not.toContain(KEY);
    expect(box.saved("jev:usage").at(-1).session).toMatchObject({
      requests: judge.requests.length,
      inputTokens: tokensOf(judge),
      estimatedCost: expect.closeTo(tokensOf(judge) * 0.042e-6, 12),
    });
  }, WAIT_MS);
  expect(session.notifications).toContainEqual({
    level: "info",
    message: expect.stringMatching(/^Jev usage: turn .* · session /),
  });
  expect(JSON.stringify(box.model.requests)).not.toContain("Jev usage");

  const why = await say("/jev why");
  for (const line of [/skills: said: .*pdf-forms/, /loopDetection: said: .*loop/, /completion: silent: /]) {
    expect(why).toMatch(line);
  }
  expect(why).not.toContain("modelRouting");
  const report = await say("/jev report");
  expect(report).toMatch(/skills +1 +1 of 1 +[\d.]+ s +\$0\.0.*hit rate: [1-9][\d.]*%/s);
});

test("in shadow, answers that come after the run count once, against their own turns", async () => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = resolve;
  });
  const judge = await judgeServer(() => held.then(() => ({ answers: { tool: "terminal" } })));
  const box = fake({
    files: FILES,
    config: configFor(judge, { mode: "off", display: { usage: false } }),
    replies: [edit("fixed"), script(shell("npm test")), "Done."],
  });
  const configText = () => readFileSync(join(box.home, ".omo/jev-plugin.jsonc"), "utf8");
  const session = await box.open();
  const before = configText();
  const say = (line) => answerTo(session, line);
  expect(await say("/jev report shadow")).toMatch(/no shadow turn.*\/jev mode shadow/);
  expect(await say("/jev mode loud")).toMatch(/mode is off.*off, shadow, advise, act/);
  expect(await say("/jev mode shadow")).toMatch(/mode shadow.*this session only/s);
  await session.prompt("Mend the total");
  await vi.waitFor(() => expect(judge.requests).toHaveLength(3), WAIT_MS);
  expect(await say("/jev sent")).toContain(judge.requests.at(-1).raw);
  release();

  await vi.waitFor(() => expect(box.saved("jev:feedback")).toHaveLength(3), WAIT_MS);
  expect(box.saved("jev:feedback").sort((a, b) => a.turnIndex - b.turnIndex)).toMatchObject([
    { recommended: "terminal", followed: false, firstTool: "save" },
    { recommended: "terminal", followed: true, succeeded: true, firstTool: "terminal", checkSucceeded: true },
    { recommended: "terminal", followed: false, toolCalls: 0 },
  ]);
  expect(await say("/jev report shadow")).toMatch(/Recommendations: 3.*used: 1.*following one: 1.*differed: 1/s);
  await session.quit();
  expect(box.saved("jev:usage").at(-1).session).toMatchObject({ requests: 3, inputTokens: tokensOf(judge) });
  expect(JSON.stringify(session.notifications)).not.toContain("Jev usage");
  expect(configText()).toBe(before);
});

test("a request that is still out at shutdown is counted, and its turn still gets a card", async () => {
  const judge = await judgeServer(() => ({ fail: "hang" }));
  const box = fake({ config: configFor(judge, { mode: "shadow" }) });
  box.model.script({ text: "Done.", until: vi.waitFor(() => expect(judge.requests).toHaveLength(1), 30_000) });
  const { shown } = await box.run("Mend the total");
  expect(box.saved("jev:usage")).toMatchObject([{ session: { requests: 1, failed: 1, estimatedCost: 0 } }]);
  expect(box.saved("jev:feedback")).toMatchObject([{ turnIndex: 0, followed: false }]);
  expect(shown).not.toMatch(/Jev shadow|Jev usage/);
});

test.each([
  [{ enabled: false }, /"enabled" is false/],
  [{ mode: "advise", redactPatterns: ["("] }, /settings have a fault/],
])("/jev mode cannot overrule %j", async (config, refusal) => {
  const session = await fake({ config }).open();
  expect(await session.command("/jev mode advise")).toEqual([expect.stringMatching(refusal)]);
  expect(await session.command("/jev why")).toEqual([expect.stringContaining("Jev is off")]);
});
