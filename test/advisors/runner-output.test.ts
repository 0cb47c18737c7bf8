import { expect, test } from "vitest";
import { edit, sh, story, times } from "../support/story.ts";

/** On even runs only. */
const sometimes = (run, text) => (run % 2 === 0 ? text : "");
const rotated = (run, lines) => [...lines.slice(run * 7), ...lines.slice(0, run * 7)].join("\n");

/** Written after each runner's format: what changes by itself between runs, round a `value` that only a mend changes. */
const RUNNERS = {
  "npx jest": (run, value) => `${rotated(
    run,
    times(200, (n) => `PASS src/feature-${n}/index.test.ts${sometimes(run + n, ` (${5 + run}.1 s)`)}`),
  )}
FAIL src/cart.test.ts${sometimes(run, " (6.2 s)")}
  ✕ adds tax${sometimes(run, " (3 ms)")}
    Expected: 110
    Received: ${value}
    > ${9 + run} |   expect(total).toBe(110);
      at Object.<anonymous> (src/cart.test.ts:${9 + run}:17)
Tests:       1 failed, 200 passed, 201 total
Time:        ${run}.4 s${sometimes(run, ", estimated 9 s")}`,
  "npx vitest run": (run, value) => ` ✓ src/a.test.ts (3 tests) ${run}ms
${sometimes(run, "   ✓ a slow test 312ms\n")} FAIL  src/cart.test.ts > adds tax
AssertionError: expected {"total":${value}} to equal {"total":110}
 ❯ src/cart.test.ts:${9 + run}:17
      Tests  1 failed | 3 passed (4)
   Start at  10:0${run}:11
   Duration  ${run}.2s (transform ${run}1ms, setup 0ms)`,
  "pytest -n 4": (run, value) => `Using --randomly-seed=${run}4711
${".".repeat(run)}F${".".repeat(9 - run)}     [100%]
[gw${run}] linux -- Python 3.12.1
tmp_path = PosixPath('/tmp/pytest-of-me/pytest-${run}/popen-gw${run}/test_tax0')
E   assert ${value} == 110
E    +  where cart = <Cart object at 0x7f3a1c00${run}d90>
==== 1 failed, 9 passed in ${run}9.1s${sometimes(run, " (0:01:09)")} ====`,
  "cargo test": (
    run,
    value,
  ) => `${sometimes(run, "   Compiling cart v0.1.0 (/project)\n")}    Finished \`test\` profile in 0.${run}s
test tax ... FAILED
thread 'tax' (${run}8812) panicked at src/lib.rs:${9 + run}:5:
  left: ${value}
 right: 110
test result: FAILED. 3 passed; 1 failed; 0 ignored; finished in 0.0${run}s`,
  "go test ./...": (run, value) => `ok  \tshop/api\t${run === 0 ? "0.012s" : "(cached)"}
--- FAIL: TestTax (0.0${run}s)
    cart_test.go:${9 + run}: got {Total:${value}}, status 404
goroutine ${18 + run} [running]:
FAIL\tshop/cart\t0.${run}s`,
  "mvn test": (
    run,
    value,
  ) => `[INFO] ${run % 2 ? "Nothing to compile - all classes are up to date" : "Compiling 3 source files"}
[ERROR]   CartTest.tax:${9 + run} expected: <110> but was: <${value}> in shop.Cart@1b6d358${run}
[ERROR] Tests run: 4, Failures: 1, Errors: 0, Skipped: 0
[INFO] BUILD FAILURE
[INFO] Total time:  ${run % 2 ? "01:02 min" : "58.1 s"}
[INFO] Finished at: 2026-03-01T10:0${run}:00+09:00`,
  "./gradlew test": (
    run,
    value,
  ) => `${sometimes(run, "Starting a Gradle Daemon (subsequent builds will be faster)\n")}> Task :compileJava${sometimes(run, " UP-TO-DATE")}
> Task :test FAILED
CartTest > tax() FAILED
    AssertionFailedError: was ${value} at CartTest.java:${9 + run}
4 tests completed, 1 failed
BUILD FAILED in ${sometimes(run, "1m ")}${run}s
3 actionable tasks: ${run % 2 ? "3 executed" : "1 executed, 2 up-to-date"}`,
  "dotnet test": (
    run,
    value,
  ) => `  ${run === 0 ? "Restored /project/Cart.csproj (in 210 ms)." : "All projects are up-to-date for restore."}
[xUnit.net 00:00:00.${run}1]     CartTests.Tax [FAIL]
  Failed CartTests.Tax [${run % 2 ? "< 1" : "12"} ms]
Actual:   ${value}
   at CartTests.Tax() in /project/CartTests.cs:line ${9 + run}
Failed!  - Failed:     1, Passed:     3, Skipped:     0, Total:     4, Duration: ${run}4 ms - Cart.dll (net8.0)`,
  "python -m pytest": (_, value) =>
    [
      ...times(150, (n) => `setting up fixture ${n}`),
      `E   assert ${value} == 110`,
      ...times(150, (n) => `log line number ${n}`),
    ]
      .concat("==== 1 failed in 1.0s ====")
      .join("\n"),
};

async function notesFor(command, valueAt) {
  const attempts = times(3, (run) => [edit("src/cart"), sh(command, RUNNERS[command](run, valueAt(run)), 1)]);
  return (await story({ only: ["loopDetection"] })).play("Add tax", ...attempts);
}

test.each(Object.keys(RUNNERS))("%s: one failure is a loop, whatever else changes", async (command) => {
  expect(await notesFor(command, () => 100)).toEqual({ 6: expect.stringContaining("3 times with the same error") });
});

test.each(Object.keys(RUNNERS))("%s: a changing value is no loop", async (command) => {
  expect(await notesFor(command, (run) => 100 + run)).toEqual({});
});
