import { expect, test, vi } from "vitest";
import { act, edit, read, refused, script, sh, story, times } from "../../support/story.ts";

const only = ["completion"];
const pass = sh("bun test");
const fail = sh("bun test", "1 pass\n2 fail", 1);
const LIST = "Do these:\n1. Round the total\n2. 세금을 더해 줘\n```\n- not an item\n```";

/** Links the numbered requirements to the first check on offer. */
const linking =
  (...numbers) =>
  ({ body }) => ({
    answers: Object.fromEntries(
      numbers.map((n) => [`requirement_${n}`, Object.keys(body.questions[`requirement_${n}`]?.criteria ?? {})[0]]),
    ),
  });

test.each([
  ["a pipe", sh("bun test | tail -1"), /a pipe masks/],
  ["|| true", sh("bun test || true"), /masks its exit status/],
  ["; echo", sh("bun test; echo ok"), /masks its exit status/],
  ["a pipe inside eval", script(sh("bun test | tail -1")), /a pipe masks/],
  ["a pipe among parallel calls", [read("a.ts"), sh("bun test | tail -1")], /a pipe masks/],
  ["a background start", sh("bun test &"), /background/],
  ["an empty run", sh("pytest -k x", "===== no tests ran in 0.1s ====="), /no tests ran/],
])("points out %s at once, and once", async (_, masked, wording) => {
  const run = await story({ only });
  expect(await run.play("Fix it", edit("src/a.ts"), masked, masked)).toEqual({ 2: expect.stringMatching(wording) });
  expect(run.proof()).toContain("Not known: ");
});

test.each([pass, sh("bun test", "0 pass\n1 skip\n0 fail")])(
  "tells the model once that a test was skipped, and that it may report a block: $text",
  async (green) => {
    const run = await story({ only, judge: linking(1) });
    const skip = act("edit", {
      path: "a.test.ts",
      edits: [{ oldText: 'it("rounds", () => {', newText: 'it.skip("rounds", () => {' }],
    });
    expect(await run.play("Fix it", fail, skip, green, edit("src/a.ts"), pass)).toEqual({
      3: expect.stringMatching(/a\.test\.ts.*"rounds" is now skipped.*report the task as blocked/),
    });
  },
);

test("names a check that still fails beside one that passed", async () => {
  const run = await story({ only, judge: linking(1) });
  const notes = await run.play("Fix it", edit("a.ts"), sh("npm run lint", "error", 1), pass);
  expect(notes).toEqual({ 3: expect.stringMatching(/Verify .*`npm run lint` failed and has not passed since/) });
});

test("a masking habit that was pointed out does not keep a passed check from the judge", async () => {
  const run = await story({ only, judge: linking(1) });
  const masked = sh("npm run lint | tail -1");
  expect(await run.play("Fix it", masked, edit("src/a.ts"), [masked, pass])).toEqual({
    1: expect.stringContaining("a pipe masks"),
    3: expect.stringContaining("Candidate evidence"),
  });
});

test("offers a check as evidence once the judge links every requirement to it", async () => {
  const run = await story({ only, judge: linking(1, 2) });
  const notes = await run.play(LIST, pass, edit("src/a.ts"), read("src/a.ts"), pass, pass);
  expect(notes).toEqual({ 4: expect.stringMatching(/Candidate evidence for all 2 .*`bun test` \(call_4\)/) });
  expect(run.requests).toHaveLength(1);
  expect(run.requests[0].body.questions.requirement_2.instructions).toContain("세금을 더해 줘");
  expect(run.requests[0].raw).not.toContain("bun test");
  expect(await run.end()).toBeUndefined();
});

test("asks for verification of what is unmapped, and shows it on the card", async () => {
  const run = await story({ only, judge: linking(1) });
  expect((await run.play(LIST, edit("src/a.ts"), pass))[2]).toMatch(/^\[jev\] Verify .*requirement 2 "세금/);
  expect(await run.end()).toEqual({
    reasons: ["requirements"],
    text: "Jev: No passed check is linked to item 2 of your list.\n1. Round the total: `bun test` passed\n2. 세금을 더해 줘: no check linked",
  });
});

test("never claims enough past six items", async () => {
  const run = await story({ only, judge: linking(1, 2, 3, 4, 5, 6) });
  const notes = await run.play(times(7, (i) => `- item ${i}`).join("\n"), edit("src/a.ts"), pass);
  expect(notes[2]).toMatch(/Verify .*after the first 6 were not assessed/);
  expect(run.requests[0].body.questions).not.toHaveProperty("requirement_7");
});

test("offers the judge no failed, masked or stale check", async () => {
  const run = await story({ only, judge: linking(1) });
  const masked = sh("npx tsc || true");
  await run.play("Fix it", sh("npm run lint"), edit("src/a.ts"), sh("npm run build", "error", 1), masked, pass);
  expect(run.requests.map(({ body }) => Object.keys(body.questions.requirement_1.criteria))).toEqual([
    ["call_5", "__none__"],
  ]);
});

test("counts curl --fail, and sends commands, only with includeToolOutput", async () => {
  const run = await story({ only, judge: linking(1), config: { includeToolOutput: true } });
  const notes = await run.play("Fix it", edit("src/a.ts"), sh("curl --fail localhost", "hello"));
  expect(notes[2]).toContain("Candidate evidence");
  expect(run.requests[0].raw).toContain("curl --fail localhost");
});

test.each([
  ["a filter", sh("bun test | tail -1"), [true, false, false, false, false]],
  ["a run that shows nothing", sh("bun test > /dev/null || true", ""), [true, true, true, false, false]],
])("stops pointing out %s that the agent keeps to, and still tells the user", async (_, masked, expected) => {
  const run = await story({ only });
  const spoke = [];
  for (const part of [1, 2, 3, 4, 5]) {
    spoke.push(2 in (await run.play(`Fix part ${part}`, edit("src/a.ts"), masked)));
    expect(await run.end()).toBeUndefined();
    expect(run.footer()).toBe("Jev: status hidden");
  }
  expect(spoke).toEqual(expected);
});

test.each([
  ["every requirement was proven", [1, 2], [], false],
  ["a requirement was left unlinked", [1], [], true],
  ["another check has failed since", [1, 2], [sh("npm run lint", "error", 1)], true],
])("whether the agent waits at a second pass, when %s", async (_, linked, between, waits) => {
  const run = await story({ only, hurried: true, judge: linking(...linked) });
  await run.play(LIST, edit("src/a.ts"), pass, edit("src/a.ts"), ...between);
  const settle = vi.spyOn(run.engine, "settle");
  await run.step(pass);
  await run.engine.idle();
  expect(run.requests).toHaveLength(2);
  expect(settle.mock.settledResults[0].value?.decisions).toEqual(waits ? ["completion"] : undefined);
});

test("a request with no list gets the judge's note, and no card", async () => {
  const run = await story({ only, judge: linking() });
  expect((await run.play("Fix it", edit("src/a.ts"), pass))[2]).toMatch(/^\[jev\] Verify /);
  expect(await run.end()).toBeUndefined();
});

test("a refused call keeps no later pass from the judge", async () => {
  const run = await story({ only, judge: linking(1) });
  const notes = await run.play("Fix it", refused(read(".env"), "[jev] Not allowed."), edit("src/a.ts"), pass);
  expect(notes).toEqual({ 3: expect.stringContaining("Candidate evidence") });
});
