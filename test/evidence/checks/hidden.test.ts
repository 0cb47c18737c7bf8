// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell lines
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { posixPaths } from "../../support/platform.ts";
import { checks, FAIL, PASS, scripts, verdicts } from "./support.ts";

const table = (rows) =>
  it.each(rows)("%j, exit %i, %j: %s", (command, exit, text, expected) => {
    expect(verdicts(command, exit, text)).toBe(expected);
  });

describe("an echoed status", () =>
  table([
    ["npm test; echo $?", 0, "a\n0", "passed"],
    ['cd a && npm test >/dev/null; echo "exit: $?"', 0, "exit: 1", "failed"],
    ["npm test | tail -1; echo $?", 0, "a\n0", "pipe"],
    ["npm test | tail -1; echo ${PIPESTATUS[0]}", 0, "a\n2", "failed"],
    ["npm test | tail -1; echo ${PIPESTATUS[@]}", 0, "a\n0 0", "passed"],
    ["npm test | head -1; echo ${PIPESTATUS[0]}", 0, "a\n141", "pipe"],
    ["npm test >log; rc=$?; tail -1 log; printf 'rc=%d\\n' $rc", 0, "a\nrc=0", "passed"],
    ["npm test >log; tail -1 log; echo $?", 0, "a\n0", "ignored-status"],
    ["npm test; rc=$?; rc=0; echo $rc", 0, "0", "ignored-status"],
    ["out=$(npm test); echo $?", 0, "1", "failed"],
    ["npm test || true; echo $?", 0, "0", "ignored-status"],
    ["! npm test; echo $?", 0, "0", "ignored-status"],
    ["npm test & echo $?", 0, "0", "background"],
    ["npm test; echo '$?'", 0, "0", "ignored-status"],
    ["tsc; echo rc=$?; npm test; echo rc=$?", 0, "rc=0\nrc=1", "passed failed"],
    ["npm ci && npm test; echo $?", 0, "1", "ignored-status"],
    ["timeout 5 npm test; echo $?", 0, "124", "unfinished"],
    ["npm test && echo yes || echo no", 0, "yes", "passed"],
    ["npm test && echo yes || echo no", 0, "no", "failed"],
    ["npm test && echo done; echo done", 0, "done", "ignored-status"],
    ["pytest; echo $?", 0, `${FAIL}\n0`, "failed"],
  ]));

describe("filtered output", () =>
  table([
    ["npx tsc --noEmit 2>&1 | tail -5", 0, "(no output)", "passed"],
    ["npm run typecheck | head", 0, "\n> typecheck\n> tsc --noEmit\n", "passed"],
    ["npm run lint | head", 0, '\n> lint\n> test -z "$(gofmt -l .)"\n', "pipe"],
    ["tsc | head; eslint . | tail", 0, "", "passed passed"],
    ["tsc 2>/dev/null | tail", 0, "", "pipe"],
    ["(tsc) >log; true", 0, "", "ignored-status"],
    ["timeout 5 tsc | tail", 0, "", "pipe"],
    ["test -f a && tsc; true", 0, "", "ignored-status"],
    ["npm run build 2>&1 | tail -3", 0, "> app@1.0.0 copy-assets\n> cp src/*.json dist/\n", "pipe"],
    ["npx vitest run 2>&1 | tail -n 4", 0, "Tests  4 passed (4)\nStart at  10:00:00\nDuration  300ms\n", "pipe"],
    ["npx vitest run 2>&1 | tail -n 3", 0, "Test Files  1 passed (1)\nTests  4 passed (4)\nDuration  1s", "passed"],
    ["jest --coverage | tail -2", 0, "Test Suites: 1 passed, 1 total\nTests: 1 passed, 1 total", "pipe"],
    ["playwright test | tail -2", 0, "  a.spec.ts:1:1 › adds\n  3 passed (1.0s)", "pipe"],
    ["pnpm -r test | tail -2", 0, "\n8 passing (5ms)", "pipe"],
    ["mocha | grep passing", 0, "8 passing (5ms)", "pipe"],
    ["mocha | grep -iE 'pass|fail|error'", 0, "8 passing (5ms)", "passed"],
    ["mocha | head -9 | grep -iE 'pass|fail|error'", 0, "8 passing (5ms)", "pipe"],
  ]));

describe("a failure in view", () =>
  table([
    ["npm run check 2>&1 | tail -3", 0, "npm error command failed\nnpm error command sh -c tsc --noEmit", "failed"],
    ["make test", 0, "311/318 values match\nFAILURES DETECTED", "failed"],
    ["make test", 0, "318 values match\nFAILURES: 0", "passed"],
    ["make test", 0, "make: [Makefile:4: test] Error 1 (ignored)", "ignored-status"],
    ["npm test", 0, "1 failed attempt was retried\nFAIL-safe mode works", "passed"],
    ["npm test", 0, "3 passed, 1 failed", "failed"],
    ["go test ./... | head -1", 0, "--- FAIL: TestA (0.00s)", "failed"],
    ["go vet ./... | head -1", 0, "a/a.go:2:20: self-assignment of a", "failed"],
    ["mocha | tail -1", 0, "    at process.processImmediate (node:internal/timers:483:21)", "failed"],
    ["mocha | head -2", 0, "TypeError: logged\n    at a (a.js:1:1)", "pipe"],
    ["cat old.log; go test | head -1", 0, "--- FAIL: TestA (0.00s)\na", "pipe"],
    ["python seed.py; pytest >/dev/null; true", 0, "Traceback (most recent call last):\nKeyError: 1", "ignored-status"],
  ]));

describe("an unknown wrapper", () => {
  table([
    ["rtk vitest run", 1, "PASS (4) FAIL (0)", "failed"],
    ["rtk cargo test", 0, "cargo test: 12 passed (2 suites, 0.01s)", "passed"],
    ['nix-shell --run "pytest -q"', 0, "12 passed in 0.31s", "passed"],
    ["docker compose exec api pytest -q", 0, "12 passed in 0.31s", "passed"],
    ["mise exec -- pytest -q", 0, "12 passed in 0.31s", "passed"],
    ["nix develop -c cargo clippy", 101, "", "failed"],
    ["flock /tmp/lock npm test", 0, "", "passed"],
    ["./in-container.sh pytest -q | tail -1; echo ${PIPESTATUS[0]}", 0, "a\n1", "failed"],
    ["ssh box 'cd app && tsc && npm test'", 0, "", "passed passed"],
    ["docker exec api sh -c 'npm test || true'", 0, "", "ignored-status"],
    ["docker exec -d api npm test", 0, "", "background"],
    ["docker compose exec api pytest", 1, 'service "api" is not running', "not-started"],
    ["sandbox enter pytest", 0, PASS, "passed"],
  ]);

  it.each([
    "sandbox enter pytest",
    "docker build .",
    "docker compose logs jest",
    "docker run --name pytest alpine",
    "docker exec api pip install pytest",
    "docker exec api which jest",
    "ssh box 'grep pytest log'",
    "gh pr create --body 'npm test'",
    "notify 'npm test'",
    "tmux send-keys npm test",
    "stat node_modules/.bin/jest",
    "mise use ruff",
    "rtk pytest --version",
  ])("%s is no check", (command) => expect(checks(command, 0, "text")).toEqual([]));

  it("keeps the command as typed, and the project's folder", () => {
    expect(posixPaths(checks("docker exec -e CI=1 api sh -c 'cd /srv && pytest'"))).toMatchObject([
      { command: 'docker exec -e CI=1 api sh -c "cd /srv && pytest"', directory: "/p", variables: ["CI"] },
    ]);
  });
});

it("never throws, and passes no check whose own summary fails", () => {
  const word = fc.constantFrom(
    ..."pytest rtk ssh -- -c | ; && || ( ) ' \" echo $? ${PIPESTATUS[@]} rc=$? $rc $constructor [ \\ tail >log a.py".split(
      " ",
    ),
  );
  const property = fc.property(fc.array(word, { maxLength: 10 }), fc.string(), (words, text) => {
    scripts(words.join(" "), 0, text);
    const found = checks(words.join(" "), 0, `${text}\n${FAIL}\n0`);
    if (found.length === 1) expect(found[0].status).not.toBe("passed");
  });
  fc.assert(property, { seed: 2, numRuns: 500 });
});
