import { describe, expect, it } from "vitest";
import { posixPaths } from "../../support/platform.ts";
import { brief, checks, FAIL, PASS, scripts, verdicts } from "./support.ts";

const TRACEBACK = 'Traceback (most recent call last):\n  File "/p/repro.py", line 3, in <module>\nKeyError: 1';

it.each([
  ["pytest", "= 1 failed, 4 passed, 2 skipped, 1 deselected, 1 xfailed in 1s =", 4, 4],
  ["python -m unittest", "Ran 9 tests in 1s\n\nFAILED (failures=1, errors=1, skipped=2, expected failures=1)", 4, 3],
  ["jest", "Test Suites: 2 passed, 2 total\nTests: 1 skipped, 1 todo, 5 passed, 7 total", 5, 2],
  ["vitest run", "Test Files  2 passed (2)\nTests  1 failed | 5 passed | 2 skipped (8)", 5, 2],
  ["npm test -ws", "3 passing (1ms)\n1 pending\n\n> b test\n> mocha\n\n2 passing (1ms)", 5, 1],
  ["node --test", "# tests 4\n# pass 3\n# fail 0\n# skipped 1\n# todo 0", 3, 1],
  ["cargo test", "test result: ok. 2 passed; 0 failed; 1 ignored; 0 measured; 3 filtered out\n".repeat(2), 4, 8],
  ["rspec", "9 examples, 1 failure, 2 pending", 6, 2],
  ["rake test", "8 runs, 9 assertions, 1 failures, 1 errors, 2 skips", 4, 2],
  ["mvn test", "[ERROR] Tests run: 9, Failures: 1, Errors: 2, Skipped: 3", 3, 3],
  ["dotnet test", "Failed!  - Failed:     1, Passed:     3, Skipped:     2, Total:     6", 3, 2],
  ["go test -v", "=== RUN   A\n--- PASS: A (0s)\n=== RUN   B\n--- SKIP: B (0s)\nok  \ta\t0.1s", 1, 1],
  ["pytest | tail -1", PASS, 3, 0],
  ["go test", "ok  \ta\t0.1s", undefined, undefined],
  ["cargo test | tail -1", "test result: ok. 2 passed; 0 failed", undefined, undefined],
  ["npm test -ws | tail -2", "a\n2 passing (1ms)", undefined, undefined],
])("counts the tests of %s", (command, text, passed, skipped) => {
  const [{ passedCount, skippedCount }] = checks(command, 0, text);
  expect([passedCount, skippedCount]).toEqual([passed, skipped]);
});

it.each([
  ["pytest", `FAILED t/a.py::one - assert 0\nERROR t/b.py\n${FAIL}`, ["t/a.py::one"], ["/p/t/a.py", "/p/t/b.py"]],
  ["cd w && jest", "FAIL a.test.js\n  ✕ adds (3 ms)\n  ● cart › adds", ["cart › adds"], ["/p/w/a.test.js"]],
  ["vitest run", "× cart > adds 3ms\nFAIL  a.test.ts > cart > adds", ["a.test.ts > cart > adds"], ["/p/a.test.ts"]],
  ["tsc", "src/a.ts(1,1): error TS2322: no", undefined, ["/p/src/a.ts"]],
  ["eslint .", "/p/a.js\n  1:1  warning  x\n/p/b.js\n  1:1  error  y", undefined, ["/p/b.js"]],
  ["cargo build", "warning: x\n --> a.rs:1:1\nerror[E1]: y\n --> b.rs:1:1", undefined, ["/p/b.rs"]],
])("names what failed in %s", (command, text, tests, files) => {
  const [{ failingTests, failingFiles }] = checks(command, 1, text);
  expect([failingTests, posixPaths(failingFiles)]).toEqual([tests, files]);
});

it.each([
  ["A=1 env B=2 pytest", ["A", "B"]],
  ["export A=1; (export C=1); D=1; B=2 bash -c 'pytest'", ["A", "B"]],
  ["A=1 true; pytest; export B=1", undefined],
])("names the variables of %j", (command, names) => expect(checks(command)[0].variables).toEqual(names));

it.each([
  ["pytest >/dev/null; echo done", "done", true],
  ["pytest | grep FAIL || true", "(no output)", true],
  ["pytest | tail -1", "some output", undefined],
  ["pytest >/dev/null", "", undefined],
])("tells whether %j showed nothing", (command, text, expected) => {
  expect(checks(command, 0, text)[0].showedNothing).toBe(expected);
});

it.each([
  ["pytest", 127, "bash: line 1: pytest: command not found", "not-started"],
  ["python -m pytest | tail", 0, "/usr/bin/python: No module named pytest", "not-started"],
  ["npm test", 127, "> a test\n> vitest run\n\nsh: 1: vitest: not found", "not-started"],
  ["npm test", 1, 'npm error Missing script: "test"', "not-started"],
  ["make test", 2, "make: *** No rule to make target 'test'.  Stop.", "not-started"],
  ["pytest b.py", 4, "ERROR: file or directory not found: b.py", "not-started"],
  ["make", 2, "make: *** No rule to make target 'a.c', needed by 'a'.  Stop.", "failed"],
  ["npm test", 1, "sh: 1: convert: not found\nENOENT: no such file\nTests: 1 failed, 1 total", "failed"],
  ["make test", 2, "pytest\nmake: pytest: No such file or directory\nmake: *** [test] Error 127", "not-started"],
  ["make test", 2, "sh: 1: jq: not found\ncase 3 differs\nmake: *** [test] Error 1", "failed"],
  ["mocha", 1, "Error: Cannot find module '/p/src/cart.js'", "failed"],
  ["pytest", 2, "E   ModuleNotFoundError: No module named 'cart'\n= 1 error in 0.1s =", "failed"],
])("%s, exit %i, %j: %s", (command, exit, text, expected) => expect(verdicts(command, exit, text)).toBe(expected));

it("takes a command's exact status from the outcome", () => {
  const ending = (code) => ({ status: "ok", exitCode: 0, exitCodes: { 1: code } });
  expect(verdicts("cd a && npm test | tail -1", ending(0), "a")).toBe("passed");
  expect(verdicts("cd a && npm test | tail -1", ending(1), "a")).toBe("failed");
});

describe("scripts", () => {
  it.each([
    ["python repro.py", 0, "", "passed", "/p/repro.py"],
    ["cd a && node try.js", 1, "", "failed", "/p/a/try.js"],
    ["./golden.sh | tail -1", 0, "a", "pipe", "/p/golden.sh"],
    ["python repro.py 2>&1 | tail", 0, TRACEBACK, "failed", "/p/repro.py"],
    ["python gone.py", 2, "python: can't open file '/p/gone.py': [Errno 2]", "not-started", "/p/gone.py"],
    ["go run ./cmd/a", 0, "", "passed", "/p/cmd/a"],
    ["cargo run -- a", 101, "", "failed", "/p"],
    ["bun try.ts", 0, "", "passed", "/p/try.ts"],
  ])("%s, exit %i", (command, exit, text, verdict, path) => {
    const found = scripts(command, exit, text);
    expect([brief(found), posixPaths(found[0].targets)]).toEqual([verdict, [path]]);
    expect(checks(command, exit, text)).toEqual([]);
  });

  it.each(["python -c 'a'", "node -e a b.js", "python - <<E\na\nE", "/bin/ls", "cat a.py", "./run_tests.sh", "pytest"])(
    "%j is none",
    (command) => expect(scripts(command)).toEqual([]),
  );

  it("leaves one with a runner's summary to the checks", () => expect(scripts("python a.py", 0, PASS)).toEqual([]));
});
