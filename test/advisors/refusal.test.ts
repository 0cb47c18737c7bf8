import { expect, test } from "vitest";
import { act, EVERYDAY_TOOLS, read, refused, sh, story, times } from "../support/story.ts";

const tools = { ...EVERYDAY_TOOLS, grep: "Search", deployer: "Deploy a site", tool_search: "Find tools" };
const eager = () => ({
  answers: { looping: 1, progress: 0, tool: "deployer", discover_tools: 1, activate: "browser" },
});
const REPORT = /ask the user or report the block/;

async function started(judge?) {
  let isAnswering = false;
  const run = await story({
    only: ["loopDetection", "resultAssessment", "nextAction", "toolDiscovery", "toolActivation"],
    tools,
    config: { mode: "act", activatableTools: ["browser"] },
    controls: { dormantTools: [{ name: "browser", description: "Open a page" }], opening: {} as never },
    judge:
      judge && (() => (isAnswering ? judge() : { answers: { tool: "read", discover_tools: 0, activate: "none" } })),
  });
  await run.step("Carry on with the job");
  await run.engine.idle();
  isAnswering = true;
  let calls = 0;
  const stopped = (command) => ({
    call: { id: `refused_${++calls}`, tool: "bash", input: { command } },
    outcome: { status: "refused" as const, text: "Permission denied" },
  });
  const turn = async (call) => {
    run.engine.observe({ type: "turn", calls: [call] });
    await run.engine.idle();
    return run.engine.takeAdvice()?.text;
  };
  return {
    ...run,
    refuse: (command = "git push") => turn(stopped(command)),
    refuseInScript() {
      const { call, outcome } = stopped("git push");
      return turn({
        call: { id: `script_${calls}`, tool: "eval", input: { code: "push()" } },
        outcome: { status: "failed", text: "Error: Permission denied" },
        inner: [run.evidence.finish(call, outcome)],
      });
    },
  };
}

const failures = [
  sh("curl localhost", "needs JavaScript", 1),
  refused(act("browser", {}), "Tool browser not found"),
  sh("gh pr create", "bash: gh: command not found", 127),
  sh("hub push", "bash: hub: command not found", 127),
];

test.each([
  ["no judge", undefined],
  ["a judge that says yes to everything", eager],
])("with %s, what draws advice and a new tool draws neither after a refusal", async (_, judge) => {
  const free = await started(judge);
  expect(await free.play(...failures)).not.toEqual({});
  expect(free.engine.takeEffects("turn")).not.toEqual([]);

  const run = await started(judge);
  expect(await run.refuse()).toBeUndefined();
  expect(await run.play(read("a.ts"), ...failures)).toEqual({});
  expect(run.engine.takeEffects("turn")).toEqual([]);
});

test.each([
  ["one call", (run) => run.refuse(), 2],
  ["one call inside a script", (run) => run.refuseInScript(), 2],
  ["a call reworded each time", (run, i) => run.refuse(`git push origin b${i}`), 3],
])("retrying %s draws one note, which names no other way", async (_, retry, at) => {
  const run = await started(eager);
  const notes = [];
  for (let i = 0; i < 20; i++) notes.push(await retry(run, i));
  expect(notes.flatMap((note, index) => (note ? [index] : []))).toEqual([at]);
  expect(notes[at]).toMatch(/`bash` was refused \d times, and did not run/);
  expect(notes[at]).toMatch(REPORT);
  expect(notes[at].match(/`\w+`/g)).toEqual(["`bash`"]);
});

test("refusals of different calls, with work between them, are no loop", async () => {
  const run = await started();
  for (let i = 0; i < 6; i++) {
    expect([await run.refuse(`rm ${i}.ts`), await run.step(sh(`ls ${i}`, `${i}.ts`))]).toEqual([undefined, undefined]);
  }
});

test("a loop that follows a refusal is pointed out without a remedy", async () => {
  const run = await started();
  await run.refuse();
  const notes = await run.play(...times(3, () => failures[2]));
  expect(notes).toEqual({ 2: expect.stringMatching(REPORT) });
  expect(notes[2]).not.toMatch(/install|may help/);
});

test("advice returns once the call is let through", async () => {
  const run = await started();
  await run.refuse();
  expect(await run.play(sh("git push"), ...times(3, () => sh("gh", "gh: command not found", 127)))).toMatchObject({
    3: expect.stringContaining("install it"),
  });
});

test.each([
  ["ok", expect.stringContaining("deployer")],
  ["refused", undefined],
] as const)("a hint that is ready when a call ends %s gives %o", async (status, expected) => {
  const run = await started(eager);
  for (const outcome of [{ status: "ok", text: "a" } as const, { status, text: "b" }]) {
    const call = { id: outcome.text, tool: "read", input: { path: outcome.text } };
    run.engine.observe({ type: "turn", calls: [{ call, outcome }] });
    if (outcome.text === "a") await run.engine.idle();
  }
  expect(run.engine.takeAdvice()?.text).toEqual(expected);
});

test("the judge is told that the call was refused", async () => {
  const run = await story({ only: ["resultAssessment"], judge: () => ({ answers: { progress: 2 } }) });
  await run.step("Push it");
  const call = { id: "1", tool: "bash", input: { command: "git push" } };
  run.engine.observe({ type: "turn", calls: [{ call, outcome: { status: "refused", text: "No" } }] });
  await run.step(sh("git push"));
  expect(JSON.stringify(run.requests.at(-1))).toMatch(/status[\\": ]+refused/);
});
