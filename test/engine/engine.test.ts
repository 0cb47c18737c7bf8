import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { act, EVERYDAY_TOOLS, edit, read, refused, script, sh, story, times } from "../support/story.ts";

const skills = { "pdf-forms": "Fill in and flatten PDF forms" };
const tools = { ...EVERYDAY_TOOLS, tool_search: "Find more tools", jira_ticket: "Create a Jira ticket" };
const broken = (i) => sh(`node ${i}.js`, `TypeError: ${i}`, 1);
const asked = (run) =>
  run.requests.map(({ body }) => Object.keys(body.questions).filter((id) => !id.endsWith("_fits")));
const budget = (maxCallsPerAgentRun) => ({ limits: { maxCallsPerAgentRun } });
const healthy = (i) => [read(`${i}.ts`), edit(`src/${i}.ts`), sh(`ls ${i}`, `file ${i}`)];
const content = () => ({ answers: { progress: 2 } });

test("batches a moment's questions in one call, and skips an unchanged state", async () => {
  const run = await story({ skills, tools, judge: content });
  expect(await run.play("Look around", ...times(12, (i) => read(`${i}.ts`)))).toEqual({});
  expect(asked(run)).toEqual([
    ["skill", "tool", "discover_tools"],
    ["progress", "tool", "discover_tools"],
    ...Array(5).fill(["progress"]),
  ]);
});

test("keeps half the budget for a failure and a check at turn 150, and refills it at a prompt", async () => {
  const run = await story({ judge: content, config: budget(10) });
  await run.play("Fix it", ...times(50, healthy));
  expect(run.requests).toHaveLength(1 + 5);
  await run.play(broken(0), sh("npm test"));
  expect(asked(run).slice(6)).toEqual([
    ["progress", "tool"],
    ["requirement_1", "tool"],
  ]);
  await run.play(...times(5, (i) => broken(i + 1)));
  expect(run.requests).toHaveLength(10);
  expect(await run.play(broken(5), broken(5))).toEqual({ 1: expect.stringContaining("loop") });
  await run.play("Now the other module");
  expect(run.requests).toHaveLength(11);
});

test.each([
  ["recovery before completion", 2, [[edit("src/a.ts"), sh("npm test"), broken(0)]], ["progress", "tool"]],
  ["completion before the next tool", 2, [[edit("src/a.ts"), sh("npm test")]], ["requirement_1"]],
  ["progress before the next tool", 2, [read("a.ts")], ["progress"]],
  ["the next action on a first turn", 1, [], ["tool"]],
])("gives the last call to %s", async (_, calls, beats, expected) => {
  const run = await story({ skills, tools, judge: content, config: budget(calls) });
  await run.play("Fix it", ...beats);
  expect(asked(run).slice(calls - 1)).toEqual([expected]);
});

test.each([
  [{}, []],
  [{ includeToolErrors: true }, ["ERROR-TEXT"]],
  [{ includeToolOutput: true }, ["ERROR-TEXT", "OUTPUT-TEXT", "CHECK-ARGUMENT"]],
])("with %o, sends of tools' text only %o", async (config, expected) => {
  const run = await story({ judge: content, config });
  const failure = script(refused(read("READ-ARGUMENT"), "ERROR-TEXT"));
  await run.play(
    "Fix it",
    { ...failure, text: "" },
    edit("src/a.ts"),
    sh("npm test -- -t CHECK-ARGUMENT", "OUTPUT-TEXT"),
  );
  const sent = run.requests.map(({ raw }) => raw).join();
  const marks = ["ERROR-TEXT", "OUTPUT-TEXT", "CHECK-ARGUMENT", "READ-ARGUMENT", "src/a.ts"];
  expect(marks.filter((mark) => sent.includes(mark))).toEqual(expected);
});

test("sends and says no part of a key, wherever a text is cut", async () => {
  const key = `ghp_${"Zq7".repeat(12)}`;
  const run = await story({ judge: content, config: { includeToolOutput: true, limits: { stateChars: 600 } } });
  const said = [];
  for (const at of [10, 40, 60, 100, 480, 580]) {
    const text = `${"a ".repeat(at / 2)}${key} ${"b ".repeat(300)}`;
    const calls = [edit("src/a.ts"), sh(`npm test -- ${text}`, text), sh(`npx tsc ${text} | tail`)];
    said.push(...Object.values(await run.play(text, ...calls)), (await run.end("All tests pass."))?.text, run.proof());
  }
  expect(said.length).toBeGreaterThan(6);
  expect([...said, ...run.requests.map(({ raw }) => raw)].join()).not.toContain("Zq7");
});

test("waits three times at most for a judge that never answers, warns once, and keeps its rules", async () => {
  const run = await story({ hurried: true, judge: () => ({ fail: "hang" }), config: { limits: { timeoutMs: 100 } } });
  const notes = await run.play("Fix it", ...times(20, broken), broken(19), broken(19));
  expect(run.requests).toHaveLength(3);
  expect(run.warnings).toHaveLength(1);
  expect(notes).toEqual({ 22: expect.stringContaining("loop") });
});

test("does not wait for a routine turn or in shadow, and Esc ends a wait", async () => {
  const stuck = { hurried: true, judge: () => ({ fail: "hang" }) };
  const limits = { timeoutMs: 30_000 };
  const run = await story({ ...stuck, config: { limits } });
  await run.step("Fix it", AbortSignal.timeout(20));
  await run.play(...times(3, healthy));
  await (await story({ ...stuck, config: { limits, mode: "shadow" } })).play("Fix it", broken(0));
  expect(run.warnings).toEqual([]);
}, 20_000);

test.each([
  ["uses a late answer at the next request", read("a.ts"), expect.stringContaining("pdf-forms")],
  ["drops a late answer that no longer applies", read("/skills/pdf-forms/SKILL.md"), undefined],
])("%s", async (_, next, expected) => {
  let release = () => {};
  const held = new Promise((resolve) => {
    release = () => resolve({ answers: { skill: "pdf-forms" } });
  });
  const config = { limits: { timeoutMs: 100 } };
  const run = await story({ hurried: true, only: ["skills"], skills, judge: () => held, config });
  expect(await run.step("이 양식을 채워 줘")).toBeUndefined();
  await vi.waitFor(() => expect(run.requests).toHaveLength(1));
  release();
  await run.engine.idle();
  expect(await run.step(next)).toEqual(expected);
});

test("in any run, notes are one short line, and a request never hears one twice", async () => {
  const call = fc.constantFrom(
    ...[0, 1].map(broken),
    read("a.ts"),
    edit("src/a.ts"),
    sh("npm test | tail"),
    sh(`npm test -- ${"long\n".repeat(200)} || true`),
    refused(act("jira", {}), "Tool jira not found"),
  );
  const beats = fc.array(fc.oneof(call, call.map(script), fc.array(call, { minLength: 2, maxLength: 3 })), {
    minLength: 10,
    maxLength: 30,
  });
  const property = fc.asyncProperty(beats, async (turns) => {
    const notes = Object.values(await (await story({ skills, tools })).play("Fill in the PDF form", ...turns));
    for (const note of notes) expect(note).toMatch(/^\[jev\] .{1,393}$/);
    const aboutChecks = notes.filter((note) => !note.includes("loop"));
    expect(new Set(aboutChecks).size).toBe(aboutChecks.length);
  });
  await fc.assert(property, { seed: 7, numRuns: 20 });
});
