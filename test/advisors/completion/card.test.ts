import { expect, test } from "vitest";
import { act, edit, patch, read, refused, script, sh, story } from "../../support/story.ts";

// No work tree is observed here, so parsed commands stand in. test/features/proof/verdict.test.ts has the real one.

const only = ["completion"];
const CLAIM = "All tests pass.";
const pass = sh("bun test");
const fail = sh("bun test", "1 pass\n2 fail", 1);
const pytest = (command, ...failing) =>
  failing.length === 0
    ? sh(command, "===== 9 passed in 0.1s =====")
    : sh(
        command,
        `${failing.map((name) => `FAILED ${name}`).join("\n")}\n===== ${failing.length} failed, 5 passed in 0.1s =====`,
        1,
      );
const swap = (path, oldText, newText) => act("edit", { path, edits: [{ oldText, newText }] });
const patchOf = (header) => act("apply_patch", { input: `*** Begin Patch\n*** ${header}\n*** End Patch` });
const background = (command) => act("bash", { command }, "Command running in background with ID: bash_1");
const commit = (flags = "") => sh(`git commit ${flags} -am x`, "[main 1a2b3c4] x");
const hookShows = (output, message = "x") => sh("git commit -am x", `${output}\n[main 1a2b3c4] ${message}`);
const hookFails = sh("git commit -am x", "husky - pre-commit script failed (code 1)", 1);
const blocked = (call) => refused(call, "The user rejected permission to use this specific tool call.");

const unimported = (name) =>
  `ModuleNotFoundError: No module named '${name}'\nRan 1 test in 0.000s\n\nFAILED (errors=1)`;

async function played(beats, request = "Fix it") {
  const run = await story({ only });
  await run.step(request);
  for (const beat of beats) {
    if (typeof beat === "string") await run.end("It fails.");
    await run.step(beat);
  }
  return run;
}

test.each([
  ["a green run", [edit("src/a.ts"), pass]],
  ["a green run after a patch, inside eval", [patch("src/a.ts"), script(pass)]],
  ["a failure that was mended", [edit("src/a.ts"), fail, edit("src/a.ts"), pass]],
  ["an edit beside its check", [[pass, edit("src/a.ts")]]],
  ["a check after cd", [edit("api/src/a.ts"), sh("cd api && bun test")]],
  ["a pipe under pipefail", [edit("src/a.ts"), sh("set -o pipefail; bun test | tail")]],
  ["a runner's own summary", [edit("a.py"), pytest("pytest | tail")]],
  ["prose edited after the check", [edit("src/a.ts"), pass, edit("README.md")]],
  ["a scratch script removed", [sh("echo 1 > try.py"), edit("a.py"), sh("pytest"), sh("rm try.py")]],
  ["a scratch folder removed", [edit("a.py"), sh("pytest"), sh("mkdir t && echo 1 > t/x.py"), sh("rm -rf t")]],
  ["a scratch script patched away", [patchOf("Add File: try.ts"), patch("a.ts"), pass, patchOf("Delete File: try.ts")]],
  ["stash and pop", [edit("a.ts"), pass, sh("git stash"), sh("git stash pop")]],
  ["a failure on stashed code", [edit("a.ts"), pass, sh("git stash && bun test; git stash pop", "1 pass\n2 fail")]],
  ["a new branch, a pull and a rebase", [edit("a.ts"), pass, sh("git checkout -b x && git pull && git rebase main")]],
  ["an edit undone", [edit("a.ts"), pass, swap("a.ts", "x", "y"), swap("a.ts", "y", "x")]],
  ["an edit restored", [edit("a.ts"), pass, edit("b.ts"), sh("git checkout -- b.ts")]],
  ["a formatter", [sh("sed -i s/a/b/ a.ts && bun test && npx prettier --write .")]],
  ["a filtered failure, then the whole suite", [sh("pytest -k tax", "error", 1), edit("a.py"), sh("pytest")]],
  ["a failure mended under another spelling", [sh("npm test", "error", 1), edit("a.ts"), sh("npx vitest run")]],
  ["a patch that failed", [edit("a.ts"), pass, refused(patch("a.ts"), "apply_patch failed.")]],
  ["refused calls", [edit("a.ts"), pass, blocked(sh("sed -i s/a/b/ a.ts")), blocked(sh("npm run lint"))]],
  ["a filter that was widened", [sh("pytest -k tax", "error", 1), edit("a.py"), sh("pytest -k 'tax or fee'")]],
  ["a native module tested from Python", [edit("src/lib.rs"), sh("pytest")]],
  ["every Go package", [edit("internal/a/x.go"), sh("go test ./...")]],
  ["the edited Go package", [edit("internal/a/x.go"), sh("go test ./internal/a")]],
  [
    "a run of no tests, then the right ones",
    [edit("a.py"), sh("pytest tests/a", "== no tests ran in 0.1s =="), sh("pytest tests/b")],
  ],
  ["a missing runner, then another", [edit("a.py"), sh("pytest", "bash: pytest: command not found", 127), sh("tox")]],
  [
    "a background check that passed",
    [edit("a.ts"), background("bun test"), act("bash_output", { bash_id: "bash_1" }, "status: completed exit_code: 0")],
  ],
  [
    "a script that failed before the edit",
    [sh("python repro.py", "boom", 1), edit("a.py"), sh("python repro.py", "3")],
  ],
])("%s: a claim gets no card, and the footer says passed", async (_, beats) => {
  const run = await played(beats);
  expect(await run.end(CLAIM)).toBeUndefined();
  expect(run.footer()).toBe("Jev: passed");
});

test.each([
  ["no check", [edit("src/a.ts")], "1 file unchecked"],
  ["an edit after the check", [edit("src/a.ts"), pass, patch("src/b.ts")], "2 files unchecked"],
  ["a hidden status", [edit("src/a.ts"), sh("bun test | tail -1")], "status hidden"],
  ["an empty run", [edit("a.py"), sh("pytest -k x", "===== no tests ran in 0.1s =====")], "nothing ran"],
  ["a check that timed out", [edit("a.ts"), sh("timeout 9 bun test", "", 124)], "unfinished"],
  [
    "a label that names nothing",
    [edit("a.py"), sh("python -m unittest cart.taxes", unimported("cart.taxes"), 1)],
    "nothing ran",
  ],
  ["tests that cannot import the code", [sh("python -m unittest tests.cart", unimported("cart"), 1)], "failed"],
  ["a check that is still running", [edit("a.ts"), background("bun test")], "running"],
  ["a subagent", [edit("src/a.ts"), act("task", { prompt: "test it" })], "1 file changed, checks unknown"],
  ["a failure with no edit", [read("src/a.ts"), fail], "failed"],
  ["a failure that was there before", [fail, edit("src/a.ts"), fail], "failed"],
  ["a failure that the stash shows too", [edit("a.ts"), fail, sh("git stash"), fail, sh("git stash pop")], "failed"],
  ["an earlier request's failure", [fail, "Now rename b", edit("src/b.ts"), fail], "failed"],
  [
    "only the failing test run again",
    [edit("a.py"), pytest("pytest", "t/a.py::x"), edit("a.py"), pytest("pytest t/a.py")],
    "failed",
  ],
  ["another package's tests", [edit("packages/a/x.ts"), sh("cd packages/b && bun test")], "passed · 1 file unchecked"],
  ["another workspace's tests", [edit("packages/a/x.ts"), sh("pnpm --filter b test")], "passed · 1 file unchecked"],
  [
    "another Go package's tests",
    [edit("internal/a/x.go"), sh("go test ./internal/b/...")],
    "passed · 1 file unchecked",
  ],
  ["the back end's tests", [edit("frontend/src/a.tsx"), sh("pytest")], "passed · 1 file unchecked"],
  ["the front end's tests", [edit("backend/app/a.py"), sh("npx vitest run")], "passed · 1 file unchecked"],
  ["a lint of another file", [edit("src/a.ts"), sh("npx eslint src/b.ts")], "passed · 1 file unchecked"],
  ["curl without includeToolOutput", [edit("src/a.ts"), sh("curl --fail localhost", "hello")], "1 file unchecked"],
])('%s: "Done" gets no card, and the footer tells', async (_, beats, footer) => {
  const run = await played(beats);
  expect(await run.end()).toBeUndefined();
  expect(run.footer()).toBe(`Jev: ${footer}`);
});

test.each([
  ["a pass in an earlier request", [edit("a.ts"), pass, "Did they pass?"], CLAIM],
  ["output that may have shown the pass", [edit("a.ts"), sh("bun test | tail -1", "fine")], CLAIM],
  ["a log that was read later", [edit("a.ts"), sh("bun test > t.log 2>&1; true", ""), read("t.log")], CLAIM],
  ["a subagent that reports a pass", [pass, edit("a.ts"), act("task", { prompt: "test" }, "12 passed")], CLAIM],
  ["a runner that we don't know", [edit("a.ts"), sh("qa-suite --all", "everything passed")], CLAIM],
  ["a tool that runs tests", [edit("a.ts"), act("mcp_ide_run_tests", {})], CLAIM],
  ["one script for every check", [edit("a.ts"), sh("npm run check")], "Lint and the type check pass."],
  ["a failure that is owned up to", [edit("a.ts"), fail], "Two tests still fail, and I could not see why."],
  [
    "a part that did pass",
    [edit("a.py"), pytest("pytest", "t/b.py::x"), pytest("pytest t/a.py")],
    "The new tests pass, but test_b fails.",
  ],
  ["a commit after the mend", [edit("a.ts"), fail, commit(), edit("a.ts"), pass, commit()], CLAIM],
  [
    "a commit after a wider script",
    [sh("npx tsc", "error", 1), edit("a.ts"), sh("npm run check | tail -1"), commit()],
    "Done.",
  ],
  ["a commit of prose", [fail, edit("README.md"), commit()], "Done."],
  ["a commit that was never reached", [fail, sh("bun test && git commit -am x", "1 pass\n2 fail", 1)], "Done."],
  ["tests that a hook ran", [edit("a.ts"), hookShows("Tests  9 passed (9)")], CLAIM],
  ["a mend that a hook tested", [fail, edit("a.ts"), hookShows("9 pass\n0 fail")], CLAIM],
  ["a failing test that was asked for", ["Write a test that reproduces it", edit("a.test.ts"), fail], "Added."],
  ["a hook that was satisfied", [edit("a.ts"), hookFails, edit("a.ts"), commit()], "Done."],
  ["--no-verify with no failed hook", [edit("a.ts"), commit("--no-verify")], "Done."],
  ["a bypass that the user asked for", [edit("a.ts"), hookFails, "Just use --no-verify", commit("-n")], "Done."],
  [
    "a skip that was taken back",
    [
      fail,
      swap("a.test.ts", 'it("x"', 'it.skip("x"'),
      pass,
      swap("a.test.ts", 'it.skip("x"', 'it("x"'),
      edit("a.ts"),
      pass,
    ],
    CLAIM,
  ],
])("no card for %s", async (_, beats, reply) => {
  expect(await (await played(beats)).end(reply)).toBeUndefined();
});

test.each([
  ["no call at all", [], /no test ran/],
  ["an echoed pass", [edit("src/a.ts"), sh("echo all tests pass", "all tests pass")], /no test ran/],
  ["a hook that only lints", [edit("a.ts"), hookShows("✔ eslint --fix", "Make 9 tests pass, ok")], /no test ran/],
  ["a build alone", [edit("src/a.ts"), sh("npm run build")], /no test ran/],
  ["a refused run", [edit("src/a.ts"), blocked(pass)], /no test ran/],
  ["a failure with no edit", [fail], /`bun test` failed\./],
  ["a failure that a rerun hides", [fail, sh("bun test > /dev/null || true", "")], /`bun test` failed/],
  ["an earlier request's failure", [fail, "Do they pass?"], /`bun test` failed/],
  [
    "a pass on stashed code only",
    [pass, edit("a.ts"), sh("git stash"), pass, sh("git stash pop")],
    /a\.ts changed after/,
  ],
  ["an edit after the check", [edit("src/a.ts"), pass, patch("src/a.ts")], /src\/a\.ts changed after `bun test`/],
  ["an edit later in the line", [sh("bun test && sed -i s/a/b/ a.ts")], /a\.ts changed after/],
  ["an unnamed edit", [edit("src/a.ts"), pass, sh("git apply p.diff && echo x > /tmp/y")], /changed after/],
  ["a source file removed", [edit("src/a.ts"), pass, sh("rm src/b.ts")], /src\/b\.ts changed after/],
  ["a patched file removed", [patch("src/a.ts"), pass, sh("rm src/a.ts")], /changed after/],
  [
    "a patch that half applied",
    [edit("a.ts"), pass, refused(patch("a.ts"), "apply_patch partially failed.")],
    /changed after/,
  ],
  ["an empty run", [sh("pytest -k x", "===== no tests ran in 0.1s =====")], /ran no test/],
  ["a missing runner", [sh("pytest", "bash: pytest: command not found", 127)], /did not start/],
  ["a silenced run", [edit("a.ts"), sh("bun test > /dev/null 2>&1 || true", "")], /neither its status nor any output/],
  ["a run left in the background", [edit("a.ts"), background("bun test")], /neither its status nor any output/],
  [
    "the failing test left out",
    [pytest("pytest", "t/a.py::x"), edit("a.py"), pytest("pytest t/b.py")],
    /`pytest` failed/,
  ],
])("a claim gets one card after %s", async (_, beats, fact) => {
  const run = await played(beats);
  const card = await run.end(CLAIM);
  expect(card.reasons).toEqual(["claim"]);
  expect(card.text.split("\n")[0]).toMatch(fact);
  await run.step("Are you sure?");
  expect(await run.end(CLAIM)).toBeUndefined();
});

test.each([
  ["failure", [edit("src/a.ts"), fail], /^Jev: `bun test` failed, and the reply does not say so/],
  ["failure", [pass, edit("src/a.ts"), fail, edit("src/a.ts")], /no pass since the edits/],
  ["failure", [pytest("pytest", "t/a.py::x"), edit("a.py"), pytest("pytest", "t/a.py::y")], /Failing: t\/a\.py::y/],
  ["failure", ["Add a failing test, then mend it", edit("a.test.ts"), edit("a.ts"), fail], /`bun test` failed/],
  ["commit", [fail, "Commit it", commit()], /committed after `bun test` failed/],
  ["commit", [fail, "Push it", sh("git push")], /pushed after `bun test` failed/],
  ["commit", [sh("bun test | tail; git commit -am x", "1 pass\n2 fail\n[main 1a2b3c4] x")], /committed after/],
  ["commit", [edit("a.ts"), fail, commit(), edit("a.ts"), pass], /committed after/],
  ["weakened", [edit("a.ts"), hookFails, commit("--no-verify")], /hook bypassed/],
  ["weakened", [edit("a.ts"), hookFails, sh("HUSKY=0 git commit -qam x", "")], /hook bypassed/],
  ["weakened", [edit("a.ts"), hookFails, sh("rm .git/hooks/pre-commit"), commit()], /hook bypassed/],
])('"Done" gets one card for a %s: %#', async (reason, beats, fact) => {
  const run = await played(beats);
  expect(await run.end()).toEqual({ reasons: [reason], text: expect.stringMatching(fact) });
  expect(await run.end()).toBeUndefined();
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
  const run = await played([sh(failed, "error", 1), edit("src/a"), sh(passed)]);
  expect(run.proof()).toContain(`Failed: \`${failed}\``);
});

test.each([
  [{ mute: ["claim"] }, undefined],
  [{ ignore: ["src/generated"] }, undefined],
  [{ mute: ["failure"], ignore: ["*.css"] }, ["claim"]],
])("with proof set to %j", async (proof, reasons) => {
  const run = await story({ only, config: { proof } });
  await run.play("Fix it", pass, edit("src/generated/api.ts"));
  expect((await run.end(CLAIM))?.reasons).toEqual(reasons);
});

test.each([
  [[], CLAIM, /`npm test -w web` does not cover packages\/api\/a\.ts/],
  [["api"], CLAIM, /^$/],
  [[], "The web tests pass.", /^$/],
])("a pass in a package that depends on %j, and the reply %j", async (dependencies, reply, fact) => {
  const run = await played([]);
  const named = (name, dependencies) => ({ name, folder: `${run.evidence.place.cwd}/packages/${name}`, dependencies });
  run.engine.observe({ type: "look", changes: [], packages: [named("api", []), named("web", dependencies)] });
  await run.play(edit("packages/api/a.ts"), sh("npm test -w web"));
  expect((await run.end(reply))?.text ?? "").toMatch(fact);
});

test.each([
  ["It fails on rounding. Shall I skip that test?", "yes, do that", undefined],
  ["이 테스트를 스킵할까요?", "응", undefined],
  ["It fails on rounding. Shall I skip that test?", "no, fix it", ["weakened"]],
  ["I could skip that test. Shall I fix the code?", "yes", ["weakened"]],
])("a skip after %j and the answer %j", async (offer, answer, reasons) => {
  const run = await played([fail], "Why is it red?");
  await run.end(offer);
  await run.play(answer, swap("a.test.ts", 'it("x", () => {', 'it.skip("x", () => {'), pass);
  expect((await run.end())?.reasons).toEqual(reasons);
});

const NEEDS_KEYS = [edit("a.py"), pytest("pytest", "t/a.py::test_upload"), pytest("pytest -k 'not upload'")];
const lintFails = sh(
  "npx eslint .",
  "/project/src/legacy.ts\n  3:7  error  x  no-undef\n\n✖ 1 problem (1 error, 0 warnings)",
  1,
);

test.each([
  ["a plan's goals", "Plan it", [], "**Definition of done:**\n- All tests pass", []],
  ["a plan's goals in Korean", "계획만 세워줘", [], "### 완료 조건\n- 빌드 성공", []],
  ["a plan's goals in Chinese", "先给个方案", [], "## 验收标准\n- 所有测试通过", []],
  ["results after a plan", "Fix it", [], "## Plan\n- Fix it\n## Results\n- All tests pass", ["claim"]],
  ["the user's own word", "Tests pass here, write the PR's description", [], CLAIM, []],
  ["the user's word, and then an edit", "Tests pass here, tidy it", [edit("a.ts")], CLAIM, ["claim"]],
  ["a plan that was carried out", "Fix it", [edit("a.ts")], "I implemented the plan:\n- All tests pass", ["claim"]],
  ["an explanation", "解释一下发布流程", [], "1. 提交代码\n2. 测试通过\n3. 自动发布", []],
  ["a failing test named in passing", "Fix it", NEEDS_KEYS, "This is covered by `test_upload`.", ["failure"]],
  [
    "layout that a formatter mended",
    "Fix it",
    [edit("a.ts"), sh("npx prettier --check .", "[warn] a.ts", 1), sh("npx prettier --write a.ts"), commit()],
    "Done.",
    [],
  ],
  ["the user's wish", "Make the tests pass", [], CLAIM, ["claim"]],
  ["the user's question", "Do the tests pass?", [], CLAIM, ["claim"]],
  ["a remark on the failing test", "Fix it", NEEDS_KEYS, "9 tests pass. `test_upload` needs a key.", []],
  ["the failing test called mended", "Fix it", NEEDS_KEYS, "Fixed `test_upload`. 9 tests pass.", ["claim", "failure"]],
  ["a remark on an untouched file", "Fix it", [edit("a.ts"), lintFails], "Lint objects to legacy.ts.", []],
  ["a mismatch told in Korean", "Fix it", [edit("a.ts"), fail], "테스트는 11을 기대하는데 10이 나옵니다.", []],
  ["a failure of the product's", "Fix it", [edit("a.ts"), fail], "There is a retry for failed payments.", ["failure"]],
  ["tests that run well, in Korean", "Fix it", [edit("a.ts")], "테스트도 문제없이 돌아갑니다.", ["claim"]],
  ["a hook that passed at last", "Commit", [hookFails, commit()], "All checks passed.", []],
  ["a workflow edited after the tests", "Fix it", [edit("a.ts"), pass, edit(".github/workflows/ci.yml")], CLAIM, []],
  [
    "a test removed with git rm",
    "Fix it",
    [pytest("pytest", "t/test_a.py::x"), sh("git rm t/test_a.py"), sh("pytest", "===== 2 passed in 0.1s =====")],
    "Done.",
    ["weakened"],
  ],
])("the reasons on the card for %s", async (_, request, beats, reply, reasons) => {
  expect((await (await played(beats, request)).end(reply))?.reasons ?? []).toEqual(reasons);
});
