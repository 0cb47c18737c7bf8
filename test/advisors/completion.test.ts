import { expect, test, vi } from "vitest";
import { act, edit, patch, read, refused, script, sh, story, times } from "../support/story.ts";

const only = ["completion"];
const pass = sh("bun test");
const fail = sh("bun test", "1 pass\n2 fail", 1);
const patchOf = (header) => act("apply_patch", { input: `*** Begin Patch\n*** ${header}\n*** End Patch` });
const background = (command) => act("bash", { command }, "Command running in background with ID: bash_1");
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
  ["a scratch script patched away", [patchOf("Add File: try.ts"), patch("a.ts"), pass, patchOf("Delete File: try.ts")]],
  ["a filtered failure, then the whole suite", [sh("pytest -k tax", "error", 1), edit("a.py"), sh("pytest")]],
  ["a failure mended under another spelling", [sh("npm test", "error", 1), edit("a.ts"), sh("npx vitest run")]],
  ["a patch that was refused", [edit("a.ts"), pass, refused(patch("a.ts"), "apply_patch failed.")]],
  ["a check that is still running", [edit("a.ts"), background("bun test")]],
  ["a filter that was widened", [sh("pytest -k tax", "error", 1), edit("a.py"), sh("pytest -k 'tax or fee'")]],
  ["a native module tested from Python", [edit("src/lib.rs"), sh("pytest")]],
  ["every Go package", [edit("internal/a/x.go"), sh("go test ./...")]],
  ["the edited Go package", [edit("internal/a/x.go"), sh("go test ./internal/a")]],
  [
    "a background check that passed",
    [edit("a.ts"), background("bun test"), act("bash_output", { bash_id: "bash_1" }, "status: completed exit_code: 0")],
  ],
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
  ["another Go package's tests", [edit("internal/a/x.go"), sh("go test ./internal/b/...")], /^Missing/],
  ["the back end's tests", [edit("frontend/src/a.tsx"), sh("pytest")], /^Missing/],
  ["the front end's tests", [edit("backend/app/a.py"), sh("npx vitest run")], /^Missing/],
  ["a lint of another file", [edit("src/a.ts"), sh("npx eslint src/b.ts")], /^Missing/],
  [
    "a patch that half applied",
    [edit("a.ts"), pass, refused(patch("a.ts"), "apply_patch partially failed.")],
    /^Stale/,
  ],
  ["an edit after a watcher started", [background("bun test"), edit("a.ts")], /^Masked/],
  ["a patched file removed", [patch("src/a.ts"), pass, sh("rm src/a.ts")], /^Stale/],
  ["curl without includeToolOutput", [edit("src/a.ts"), sh("curl --fail localhost", "hello")], /^Missing/],
])("says nothing to the model, and gives the user a card, for %s", async (_, beats, wording) => {
  const run = await story({ only });
  expect(await run.play(LIST, ...beats)).toEqual({});
  const card = run.end();
  expect(card[0]).toMatch(wording);
  expect(card.slice(-2)).toEqual(["1. Round the total: no evidence", "2. 세금을 더해 줘: no evidence"]);
  expect(run.end()).toEqual([]);
});

test.each([
  ["pytest", "pytest -k tax"],
  ["npm test", "npm test -- -t tax"],
  ["cargo test", "cargo test tax"],
  ["go test ./...", "go test -run TestTax ./..."],
  ["mvn test", "mvn test -Dtest=TaxTest"],
  ["./gradlew test", "./gradlew test --tests TaxTest"],
  ["dotnet test", "dotnet test --filter Tax"],
  ["npm run test:e2e", "npm run test:unit"],
  ["cargo test", "pytest"],
])("a failure of `%s` still stands after an edit and a pass of `%s`", async (failed, passed) => {
  const run = await story({ only });
  await run.play("Fix it", sh(failed, "error", 1), edit("src/a"), sh(passed));
  expect(run.end()[0]).toBe(`Failed: \`${failed}\``);
});

test("forgets a run of no tests once the right ones pass", async () => {
  const run = await story({ only });
  await run.play("Fix it", edit("a.py"), sh("pytest tests/a", "== no tests ran in 0.1s =="), sh("pytest tests/b"));
  expect(run.end()).toEqual([]);
});

test("names a check that still fails beside one that passed", async () => {
  const run = await story({ only, judge: linking(1) });
  const notes = await run.play("Fix it", edit("a.ts"), sh("npm run lint", "error", 1), pass);
  expect(notes).toEqual({ 3: expect.stringMatching(/Verify .*`npm run lint` failed and has not passed since/) });
});

test("a masking habit that was pointed out does not keep a passed check from the judge", async () => {
  const run = await story({ only, judge: linking(1) });
  const masked = sh("npm run lint | tail");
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

test("stops pointing out a habit that the agent keeps, and still tells the user", async () => {
  const run = await story({ only });
  const spoke = [];
  for (const part of [1, 2, 3, 4, 5]) {
    spoke.push(2 in (await run.play(`Fix part ${part}`, edit("src/a.ts"), sh("bun test | tail"))));
    expect(run.end()[0]).toMatch(/^Masked/);
  }
  expect(spoke).toEqual([true, true, true, false, false]);
});

test.each([
  ["every requirement was proven", [1, 2], [], false],
  ["a requirement was left unlinked", [1], [], true],
  ["another check has failed since", [1, 2], [sh("npm run lint", "error", 1)], true],
])("whether the agent waits at a second pass, when %s", async (_, linked, between, waits) => {
  const run = await story({ only, judge: linking(...linked) });
  await run.play(LIST, edit("src/a.ts"), pass, edit("src/a.ts"), ...between);
  const settle = vi.spyOn(run.engine, "settle");
  await run.step(pass);
  expect(run.requests).toHaveLength(2);
  expect(settle.mock.settledResults[0].value?.decisions).toEqual(waits ? ["completion"] : undefined);
});
