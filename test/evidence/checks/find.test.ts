import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { posixPaths } from "../../support/platform.ts";
import { checks, FAIL, PASS, verdicts } from "./support.ts";

const CARGO_PASS = "test result: ok. 3 passed; 0 failed; 0 ignored";

describe("recognition", () => {
  const commands = {
    test: `npm test; npm t; npm run test:unit; pnpm -r test; yarn jest; bun test; bun run test; deno test; deno task test
      npx -y vitest@4 run; pnpm exec playwright test; node --test; CI=1 env A=b timeout -k 5 60 npm test; time go test ./...
      python3.12 -m pytest; uv run --with x pytest; poetry run python -m unittest; coverage run -m pytest; tox -e py
      python manage.py test; ./tests/runtests.py admin; python tests/runtests.py; bin/test; bash run_tests.sh; make -j test
      cargo +nightly test; cargo nextest run; ./mvnw -q clean verify; ./gradlew :app:testDebugUnitTest; dotnet test; make check
      bundle exec rspec; rake spec; vendor/bin/phpunit; php artisan test; mix test; swift test; ctest; bash -c 'npm test'`,
    build: `npm run build; npm run check; make; make -j 4; cargo build; go build ./...; mvn install; mvn verify -DskipTests
      ./gradlew assemble; dotnet build; cmake --build out; cargo test --no-run; npx vite build`,
    typecheck: "npx tsc --noEmit; pnpm tsc; npm run type-check; mypy .; cargo check; deno check a.ts",
    lint: "npm run lint; eslint .; ruff check; cargo clippy; go vet; npx biome check; prettier --check .; yarn format:check",
  };
  const split = (list) => list.split(/[;\n]/).map((command) => command.trim());
  it.each(Object.entries(commands).flatMap(([kind, list]) => split(list).map((command) => [command, kind])))(
    "%s is a %s",
    (command, kind) => expect(checks(command)).toMatchObject([{ kind, status: "passed" }]),
  );

  it.each(
    split(`echo npm test; grep pytest a; pip install pytest; npm install jest; pnpm add vitest; yarn; npm ci; npm run dev
      pytest --help; tsc --version; pytest --collect-only; cargo test -- --list; make -n test; make clean; which jest
      command -v pytest; test -f a; /usr/bin/test -f a; cargo run test; go help test; git commit -m 'npm test'; python a.py
      npm run test:setup; prettier --write .; ruff format; curl localhost; playwright install; cat bin/test; uv add pytest`),
  )("%s is no check", (command) => expect(checks(command, 0, "text")).toEqual([]));

  it("takes curl with a fail flag only when it printed something", () => {
    expect(checks("curl -fsS localhost", 0, "up")).toMatchObject([{ kind: "behavior", status: "passed" }]);
    expect(checks("curl --fail localhost")).toEqual([]);
  });

  it("takes a script for a test only on a summary that it did not quote", () => {
    expect(verdicts("python repro.py", 0, "Ran 2 tests in 0.1s\n\nOK")).toBe("passed");
    expect(verdicts(`python -c "print('${PASS}')"`, 0, PASS)).toBe("");
    expect(verdicts("cat old.log; python repro.py", 0, PASS)).toBe("");
  });

  it.each([
    ["just ci", "cd a && timeout 9 just ci -v", true],
    ["./scripts/verify*", "bash scripts/verify-all.sh", true],
    ["npm run q*a", "npm run qa", true],
    ["zap go", "zap gone", false],
    ["zap", "echo zap", false],
    [" ", "zap", false],
  ])("pattern %j on %j", (pattern, command, matches) => {
    expect(checks(command, 0, "", [{ pattern, kind: "lint" }]).map(({ kind }) => kind)).toEqual(
      matches ? ["lint"] : [],
    );
  });
});

describe("status", () => {
  it.each([
    ["bun test | tail", 0, "", "pipe"],
    ["bun test || true", 0, "", "ignored-status"],
    ["bun test; echo ok", 0, "ok", "ignored-status"],
    ["bun test && echo yes || echo no", 0, "", "ignored-status"],
    ["! bun test", 0, "", "ignored-status"],
    ["out=$(bun test)", 0, "", "ignored-status"],
    ["if bun test; then echo a; fi", 0, "", "ignored-status"],
    ["for a in b c; do bun test; done", 0, "", "ignored-status"],
    ["bun test &", 0, "", "background"],
    ["true || bun test", 0, "", "not-reached"],
    ["test -f a || exit 0; bun test", 0, "", "not-reached"],
    ["vitest --watch", 0, "Tests  3 passed (3)", "unfinished"],
    ["timeout 5 pytest", 124, "", "unfinished"],
    ["pytest", { status: "failed" }, "Command timed out after 5 seconds", "unfinished"],
    ["pytest", { status: "running" }, PASS, "background"],
    ["cd api && bun test", 0, "", "passed"],
    ["set -euo pipefail\r\nbun test | tail\r\necho done", 0, "", "passed"],
    ["bash -o pipefail -c 'bun test | tail'", 1, "", "failed"],
    ["set -o pipefail; bash -c 'bun test | tail'", 0, "", "pipe"],
    ["set -e; bun test && echo a; echo b", 0, "", "ignored-status"],
    ["(set -e; bun test; echo a) && echo b", 0, "", "ignored-status"],
    ["bun test || exit 1; echo ok", 0, "", "passed"],
    ["bun test; rc=$?; echo done; exit $rc", 0, "", "passed"],
    ["pytest", 0, FAIL, "failed"],
    ["pytest --cov", 1, PASS, "failed"],
    ["cd api && pytest", 1, "ImportError", "failed"],
    ["cd api && pytest", 1, "bash: line 1: cd: api: No such file or directory", "not-reached"],
    ["npm ci && npm test", 1, "", "unknown"],
    ["tsc && npm test", 0, "", "passed passed"],
    ["tsc && npm test", 1, "", "unknown unknown"],
    ["tsc && npm test", 2, "a.ts(1,1): error TS2322: no", "failed not-reached"],
    ["npm run build && npm test", 2, "a.ts(1,1): error TS2322: no", "failed not-reached"],
    ["tsc && pytest", 1, FAIL, "unknown failed"],
    ["cargo build && cargo test", 101, "error: could not compile `a`", "failed not-reached"],
    ["pytest && mypy .", 1, `${PASS}\nFound 1 error in 1 file`, "passed failed"],
    ["pytest a; pytest b", 0, `${FAIL}\n${PASS}`, "failed passed"],
    ["pytest a && pytest b", 1, FAIL, "failed not-reached"],
    ["pytest a | tail; pytest b | tail", 0, PASS, "pipe pipe"],
    [`pytest >/dev/null; echo "${PASS}"`, 0, PASS, "ignored-status"],
    ["pytest >/dev/null; cat old.log", 0, PASS, "ignored-status"],
    ["pytest > new.log; tail new.log", 0, PASS, "passed"],
    ["cat a.py; pytest | tail", 0, PASS, "passed"],
    ["cargo test | head -1", 0, CARGO_PASS, "pipe"],
    ["npm test | tail", 0, "Tests: 3 passed, 3 total\nnpm error Lifecycle script `test` failed", "failed"],
    ["npm test | tail", 0, "Test Suites: 1 failed, 1 total\nTests: 3 passed, 3 total", "failed"],
    ["pytest; echo exit=$?", 0, `${PASS}\nexit=1`, "failed"],
    ["go test ./...", 0, "?  \ta\t[no test files]\nok  \tb\t0.1s", "passed"],
  ])("%j, exit %j, %j: %s", (command, exit, text, expected) => expect(verdicts(command, exit, text)).toBe(expected));

  it.each([
    ["pytest", PASS, FAIL, "=== 2 skipped in 0.1s ==="],
    [
      "python -m unittest",
      "Ran 2 tests in 1s\n\nOK",
      "FAILED (failures=1, expected failures=4)",
      "Ran 2 tests in 1s\n\nOK (skipped=2)",
    ],
    ["jest", "Tests:  1 skipped, 2 passed, 3 total", "Tests:  1 failed, 2 passed, 3 total", "No tests found, exiting"],
    ["vitest run", " Tests  2 passed (2)", " Tests  1 failed | 1 passed (2)", " Tests  2 skipped (2)"],
    ["mocha", "2 passing (4ms)", "2 passing (4ms)\n1 failing", "0 passing (1ms)"],
    ["bun test", " 2 pass\n 0 fail", " 0 pass\n 1 fail", " 0 pass\n 0 fail"],
    ["node --test", "# pass 2\n# fail 0", "ℹ pass 2\nℹ fail 1", "# pass 0\n# fail 0"],
    ["deno test", "ok | 2 passed | 0 failed (1ms)", "FAILED | 2 passed | 1 failed (1ms)", "ok | 0 passed | 0 failed"],
    ["cargo test", CARGO_PASS, "test result: FAILED. 2 passed; 1 failed;", "test result: ok. 0 passed; 0 failed"],
    ["rspec", "2 examples, 0 failures", "2 examples, 1 failure", "2 examples, 0 failures, 2 pending"],
    [
      "mvn test",
      "[INFO] BUILD SUCCESS",
      "[ERROR] Tests run: 2, Failures: 1, Errors: 0, Skipped: 0\n[INFO] BUILD FAILURE",
      "[INFO] No tests to run.\n[INFO] BUILD SUCCESS",
    ],
    [
      "gradle test",
      "BUILD SUCCESSFUL in 1s",
      "2 tests completed, 1 failed",
      "> Task :test NO-SOURCE\nBUILD SUCCESSFUL",
    ],
    [
      "dotnet test",
      "Passed!  - Failed: 0, Passed: 2",
      "Failed!  - Failed:     1, Passed: 2",
      "No test is available in a",
    ],
    ["ctest", "100% tests passed, 0 tests failed", "50% tests passed, 1 tests failed", "No tests were found!!!"],
  ])("reads the summary of %s through a pipe, in colour and with CRLF", (runner, passed, failed, empty) => {
    const read = (text) => checks(`${runner} | tail`, 0, `\x1b[1m${text.replaceAll("\n", "\r\n")}\x1b[0m\r\n`);
    expect(read(passed)).toMatchObject([{ status: "passed" }]);
    expect(read(failed)).toMatchObject([{ status: "failed", failedCount: 1 }]);
    expect(read(empty)).toMatchObject([{ status: "unknown", doubt: "no-tests" }]);
  });

  it("finds the summary at the end of a huge output", () => {
    expect(verdicts("pytest | cat", 0, `${"noise\n".repeat(500_000)}${FAIL}`)).toBe("failed");
  });

  it("passes nothing on a non-zero exit without a summary", () => {
    const step = fc.tuple(
      fc.constantFrom("pytest", "tsc", "cd a", "true", "(make)"),
      fc.constantFrom("&&", "||", ";", "|", "&"),
    );
    const property = fc.property(fc.array(step, { maxLength: 6 }), fc.integer({ min: 1, max: 255 }), (steps, exit) => {
      expect(verdicts(`${steps.flat().join(" ")} npm test`, exit)).toMatch(/^(?!.*passed).+/);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

it.each([
  ["cd api && npm --prefix web test", { directory: "/p/api/web", command: "npm --prefix web test", targets: [] }],
  ["npm test -w packages/a -- b.test.ts", { packages: ["packages/a"], targets: ["/p/b.test.ts"] }],
  ["pnpm --filter @s/a exec vitest run", { packages: ["@s/a"], targets: [] }],
  ["yarn workspace a test", { packages: ["a"] }],
  ["cargo test -p a --manifest-path rs/Cargo.toml", { directory: "/p/rs", packages: ["a"], targets: [] }],
  ["mvn -pl a,b test", { packages: ["a", "b"] }],
  ["./gradlew :a:b:test", { packages: [":a:b"] }],
  ["make -C lib test", { directory: "/p/lib" }],
  ["go test ./pkg/...", { targets: ["/p/pkg"] }],
  ["pytest tests a/b.py::test_c --ignore x/y", { targets: ["/p/tests", "/p/a/b.py"] }],
  ["python tests/runtests.py admin", { targets: [] }],
  ["pytest && sed -i s/a/b/ a.py", { position: 0 }],
  ["sed -i s/a/b/ a.py && pytest | tee out.txt; rm /tmp/a", { position: 1 }],
])("describes %j", (command, expected) => expect(posixPaths(checks(command))).toMatchObject([expected]));

it("names failing tests first", () => {
  const [check] = checks("pytest -v", 1, `a.py::one PASSED\nok 1 - idle # SKIP\nFAILED a.py::two - assert 0\n${FAIL}`);
  expect(check.testNames).toEqual(["a.py::two", "a.py::one"]);
});
