import { expect, test } from "vitest";
import { act, edit, patch, read, script, sh, story, times } from "../support/story.ts";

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
  ["no edit", [read("src/a.ts"), fail]],
  ["a green run", [edit("src/a.ts"), pass]],
  ["a green run after a patch, inside eval", [patch("src/a.ts"), script(pass)]],
  ["a failure that was mended", [edit("src/a.ts"), fail, edit("src/a.ts"), pass]],
  ["a check after cd", [edit("api/src/a.ts"), sh("cd api && bun test")]],
  ["a pipe under pipefail", [edit("src/a.ts"), sh("set -o pipefail; bun test | tail")]],
  ["a runner's own summary", [edit("a.py"), sh("pytest | tail", "===== 3 passed in 0.1s =====")]],
  ["prose edited after the check", [edit("src/a.ts"), pass, edit("README.md")]],
  ["a scratch script removed", [sh("echo 1 > try.py"), edit("a.py"), sh("pytest"), sh("rm try.py")]],
  ["work that a subagent may have checked", [edit("src/a.ts"), act("task", { prompt: "test it" })]],
])("without a judge, gives no note and no card for %s", async (_, beats) => {
  const run = await story({ only });
  expect(await run.play("Fix it", ...beats)).toEqual({});
  expect(run.end()).toEqual([]);
});

test.each([
  ["a pipe", sh("bun test | tail"), /a pipe masks/],
  ["|| true", sh("bun test || true"), /masks its exit status/],
  ["; echo", sh("bun test; echo ok"), /masks its exit status/],
  ["a pipe inside eval", script(sh("bun test | tail")), /a pipe masks/],
  ["a pipe among parallel calls", [read("a.ts"), sh("bun test | tail")], /a pipe masks/],
  ["a background start", sh("bun test &"), /background/],
  ["an empty run", sh("pytest -k x", "===== no tests ran in 0.1s ====="), /no tests ran/],
])("points out %s at once, and once", async (_, masked, wording) => {
  const run = await story({ only });
  expect(await run.play("Fix it", edit("src/a.ts"), masked, masked)).toEqual({ 2: expect.stringMatching(wording) });
  expect(run.end()[0]).toMatch(/^Masked/);
});

test.each([
  ["no check", [edit("src/a.ts")], /^Missing: .*src\/a\.ts/],
  ["an echoed command", [edit("src/a.ts"), sh("echo npm test")], /^Missing/],
  ["a failed check", [edit("src/a.ts"), fail], /^Failed: `bun test`/],
  ["an edit after the check", [edit("src/a.ts"), pass, patch("src/a.ts")], /^Stale/],
  ["an unnamed edit", [edit("src/a.ts"), pass, sh("git apply p.diff && echo x > /tmp/y")], /^Stale/],
  ["a source file removed", [edit("src/a.ts"), pass, sh("rm src/b.ts")], /^Stale/],
  ["another package's tests", [edit("packages/a/x.ts"), sh("cd packages/b && bun test")], /^Missing/],
  ["another workspace's tests", [edit("packages/a/x.ts"), sh("pnpm --filter b test")], /^Missing/],
  ["curl without includeToolOutput", [edit("src/a.ts"), sh("curl --fail localhost", "hello")], /^Missing/],
])("says nothing to the model, and gives the user a card, for %s", async (_, beats, wording) => {
  const run = await story({ only });
  expect(await run.play(LIST, ...beats)).toEqual({});
  const card = run.end();
  expect(card[0]).toMatch(wording);
  expect(card.slice(-2)).toEqual(["1. Round the total: no evidence", "2. 세금을 더해 줘: no evidence"]);
  expect(run.end()).toEqual([]);
});

test("offers a check as evidence once the judge links every requirement to it", async () => {
  const run = await story({ only, judge: linking(1, 2) });
  const notes = await run.play(LIST, pass, edit("src/a.ts"), read("src/a.ts"), pass, pass);
  expect(notes).toEqual({ 4: expect.stringMatching(/Candidate evidence for all 2 .*`bun test` \(call_4\)/) });
  expect(run.requests).toHaveLength(1);
  expect(run.requests[0].body.questions.requirement_2.instructions).toContain("세금을 더해 줘");
  expect(run.requests[0].raw).not.toContain("bun test");
  expect(run.end()).toEqual([]);
});

test("asks for verification of what is unmapped, and shows it on the card", async () => {
  const run = await story({ only, judge: linking(1) });
  expect((await run.play(LIST, edit("src/a.ts"), pass))[2]).toMatch(/^\[jev\] Verify .*requirement 2 "세금/);
  expect(run.end()).toEqual(["1. Round the total: `bun test` passed", "2. 세금을 더해 줘: no check linked"]);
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
