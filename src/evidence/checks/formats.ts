import type { CheckKind } from "./check.ts";

/** How a tool reports a result. Each pattern is tried on one trimmed line: `failed`, then `passed`, then `empty`. */
export interface SummaryFormat {
  readonly tool: string;
  readonly kinds: readonly CheckKind[];
  /** The first group that matches, if any, is the number of failures. */
  readonly failed?: RegExp;
  readonly passed?: RegExp;
  /** Nothing ran, or everything was skipped. */
  readonly empty?: RegExp;
  /** A passing line covers only part of a run, so a filter such as `head` or `grep` can hide a failure beside it. */
  readonly partial?: true;
  /** The first line of a report that gives failures above its passing line. A `tail` that starts below it may hide them. */
  readonly opens?: RegExp;
  /** It closes a whole build, whatever packages and steps that had. */
  readonly overall?: true;
  /** A diagnostic and no closing line: it explains a failure but does not outrank exit code 0. */
  readonly diagnostic?: true;
}

/** A result that a tool reported, on the output's line with the index `at`. */
export interface RunnerSummary {
  readonly format: SummaryFormat;
  readonly status: "passed" | "failed" | "empty";
  readonly failedCount?: number;
  readonly line: string;
  readonly at: number;
}

const TEST: readonly CheckKind[] = ["test"];
const COMPILE: readonly CheckKind[] = ["build", "typecheck", "lint"];
const ANY: readonly CheckKind[] = ["test", ...COMPILE];

export const FORMATS: readonly SummaryFormat[] = [
  {
    tool: "pytest",
    kinds: TEST,
    failed: /^(?:=+ )?(?:\d+ \w+, )*?([1-9]\d*) (?:failed|errors?)(?:, \d+ [a-z ]+)* in [\d.]+ ?s/,
    passed: /^(?:=+ )?[1-9]\d* passed(?:, \d+ [a-z ]+)* in [\d.]+ ?s/,
    empty: /^(?:=+ )?(?:no tests ran|(?:\d+ (?:skipped|deselected|xfailed|warnings?)(?:, )?)+) in [\d.]+ ?s/,
  },
  { tool: "pytest", kinds: TEST, failed: /^!{3,} (?:Interrupted|KeyboardInterrupt)/ },
  {
    tool: "unittest",
    kinds: TEST,
    failed: /^FAILED \((?:failures|errors|unexpected|skipped|SKIP)/,
    empty: /^(?:Ran 0 tests in|NO TESTS RAN)/,
  },
  {
    tool: "sympy",
    kinds: TEST,
    failed: /^=* ?tests finished: .*?\b([1-9]\d*) (?:failed|exceptions)|^DO \*NOT\* COMMIT!$/,
    passed: /^=* ?tests finished: [1-9]\d* passed/,
    empty: /^=* ?tests finished: 0 passed/,
  },
  { tool: "tox", kinds: TEST, failed: /^evaluation failed :\(/, passed: /^congratulations :\)/ },
  {
    tool: "jest",
    kinds: TEST,
    failed: /^Tests:? +([1-9]\d*) failed/,
    passed: /^Tests:? +(?:\d+ \w+, )*[1-9]\d* passed/,
    empty: /^Tests:? +(?:no tests|0 total|\d+ (?:skipped|todo))|^No test(?:s| files) found/,
    partial: true,
    opens: /^Test (?:Suites:|Files) /,
  },
  { tool: "jest", kinds: TEST, failed: /^Test (?:Suites:|Files) +[1-9]\d* failed|^Errors {2}[1-9]\d* errors?$/ },
  { tool: "jest", kinds: TEST, failed: /^Jest: .*threshold|^ERROR: Coverage for / },
  { tool: "mocha", kinds: TEST, passed: /^[1-9]\d* passing \(/, empty: /^0 passing \(/, partial: true },
  { tool: "mocha", kinds: TEST, failed: /^([1-9]\d*) failing$/ },
  { tool: "bun", kinds: TEST, passed: /^[1-9]\d* pass$/, empty: /^0 pass$/, partial: true },
  { tool: "bun", kinds: TEST, failed: /^([1-9]\d*) (?:fail|errors?)$/ },
  { tool: "node", kinds: TEST, passed: /^[#ℹ] pass +[1-9]\d*$/, empty: /^[#ℹ] pass +0$/, partial: true },
  { tool: "node", kinds: TEST, failed: /^[#ℹ] (?:fail|cancelled) +([1-9]\d*)$/ },
  {
    tool: "playwright",
    kinds: TEST,
    passed: /^[1-9]\d* (?:passed \([\d.]+m?[sm]\)|tests? passed)$/,
    partial: true,
    opens: /^$/,
  },
  { tool: "playwright", kinds: TEST, empty: /^[1-9]\d* skipped$/ },
  { tool: "playwright", kinds: TEST, failed: /^([1-9]\d*) (?:tests? )?failed$/ },
  { tool: "deno", kinds: TEST, failed: /^FAILED \| .*?(\d+) failed/, passed: /^ok \| [1-9]/, empty: /^ok \| 0 / },
  {
    tool: "cargo",
    kinds: TEST,
    failed: /^test result: FAILED\. \d+ passed; (\d+) failed/,
    passed: /^test result: ok\. [1-9]/,
    empty: /^test result: ok\. 0 /,
    partial: true,
  },
  { tool: "cargo", kinds: TEST, failed: /^error: (?:test failed|doctest failed|test run failed|\d+ targets? failed)/ },
  { tool: "nextest", kinds: TEST, failed: /^Summary \[.* ([1-9]\d*) failed/, passed: /^Summary \[.*: [1-9]\d* passed/ },
  {
    tool: "go",
    kinds: TEST,
    failed: /^FAIL(?:$|\t\S|\s+\S+\s+(?:[\d.]+s|\[\w+ failed\])$)/,
    passed: /^ok\s+\S+\s+(?:[\d.]+s|\(cached\))(?!.*\[no tests to run\])/,
    empty: /\[no (?:test files|tests to run)\]$|^\S+\t+coverage: 0\.0% of statements$/,
    partial: true,
  },
  {
    tool: "rspec",
    kinds: TEST,
    failed: /^\d+ (?:examples?|specs?|tests?|runs?|doctests?),.*? ([1-9]\d*) (?:failures?|errors?)\b/,
    passed:
      /^(?!(\d+) \w+, .*\b\1 (?:pending|skip|excluded))[1-9]\d* (?:examples?|specs?|tests?|runs?|doctests?),.* 0 failures/,
    empty: /^\d+ (?:examples?|specs?|tests?|runs?),.* 0 failures/,
  },
  {
    tool: "phpunit",
    kinds: TEST,
    failed: /^(?:FAILURES|ERRORS)!$/,
    passed: /^OK \([1-9]\d* tests?, |^Tests: \d+, Assertions: [1-9]\d*(?:, (?:Skipped|Incomplete): \d+)+\.$/,
    empty: /^No tests executed!|^Tests: \d+, Assertions: 0(?:, (?:Skipped|Incomplete): \d+)+\.$/,
  },
  {
    tool: "maven",
    kinds: TEST,
    failed: /^(?:\[\w+\] )?Tests run: \d+, Failures: (?:([1-9]\d*), Errors: \d+|0, Errors: ([1-9]\d*)), Skipped: \d+$/,
    empty: /^(?:\[\w+\] )?(?:No tests to run|Tests are skipped|Tests run: (\d+), Failures: 0, Errors: 0, Skipped: \1$)/,
  },
  {
    tool: "maven",
    kinds: ANY,
    failed: /^(?:\[\w+\] )?BUILD FAILURE$/,
    passed: /^(?:\[INFO\] )?BUILD SUCCESS$/,
    overall: true,
  },
  { tool: "gradle", kinds: TEST, failed: /^\d+ tests? completed, (\d+) failed/, empty: /^> Task \S*:test NO-SOURCE/ },
  { tool: "gradle", kinds: ANY, failed: /^BUILD FAILED\b/, passed: /^BUILD SUCCESSFUL\b/, overall: true },
  {
    tool: "turbo",
    kinds: ANY,
    failed: /^ERROR +run failed: /,
    passed: /^Tasks: +([1-9]\d*) successful, \1 total$/,
    empty: /^Tasks: +0 successful, 0 total$/,
    overall: true,
  },
  {
    tool: "nx",
    kinds: ANY,
    failed: /^(?:NX|Lerna \(powered by Nx\)) +Running targets? .* failed$/,
    passed: /^(?:NX|Lerna \(powered by Nx\)) +Successfully ran targets? /,
    empty: /^NX +No tasks were run/,
    overall: true,
  },
  {
    tool: "pnpm",
    kinds: ANY,
    empty: /^No projects (?:matched the filters|found) in |^None of the (?:selected )?packages has a /,
  },
  {
    tool: "dotnet",
    kinds: TEST,
    failed: /^(?:Failed! +- Failed: +|Test summary: total: \d+, failed: )([1-9]\d*)|^Test Run (?:Failed|Aborted)/,
    passed: /^Passed! +- Failed: +0, Passed: +[1-9]|^Test summary: .* succeeded: [1-9]|^Test Run Successful/,
    empty: /^No test (?:is available|matches)/,
    partial: true,
  },
  { tool: "dotnet", kinds: COMPILE, failed: /^Build (?:FAILED|failed with)/, passed: /^Build succeeded\b/ },
  {
    tool: "ctest",
    kinds: TEST,
    failed: /^\d+% tests passed, ([1-9]\d*) tests? failed/,
    passed: /^100% tests passed/,
    empty: /^No tests were found/,
  },
  {
    tool: "xctest",
    kinds: TEST,
    failed: /^Executed \d+ tests?, with .*?([1-9]\d*) failures?/,
    passed: /^Executed [1-9]\d* tests?, with 0 failures/,
    empty: /^Executed 0 tests/,
    partial: true,
  },
  { tool: "xcode", kinds: ANY, failed: /^\*\* \w+ FAILED \*\*/, passed: /^\*\* (?:BUILD|TEST) SUCCEEDED \*\*/ },
  { tool: "prove", kinds: TEST, failed: /^Result: FAIL$/, passed: /^Result: PASS$/, empty: /^Result: NOTESTS$/ },
  { tool: "dart", kinds: TEST, failed: /: Some tests failed\.$/, passed: /^\d\d:\d\d .*: All tests passed!$/ },
  { tool: "sbt", kinds: TEST, failed: /^\[info\] \*\*\* (\d+) TESTS? FAILED/, passed: /^\[info\] All tests passed/ },
  { tool: "cargo", kinds: ANY, failed: /^error: could not compile /i },
  { tool: "cargo", kinds: COMPILE, passed: /^Finished .* target\(s\) in / },
  { tool: "tsc", kinds: ["typecheck"], failed: /^Found ([1-9]\d*) errors?(?: in |\.$)/ },
  { tool: "tsc", kinds: ["typecheck", "build"], failed: /\berror TS\d+: /, diagnostic: true },
  { tool: "mypy", kinds: ["typecheck"], passed: /^Success: no issues found in / },
  { tool: "pyright", kinds: ["typecheck"], failed: /^([1-9]\d*) errors?, \d+ warn/, passed: /^0 errors, \d+ warn/ },
  {
    tool: "svelte-check",
    kinds: COMPILE,
    failed: /^(?:svelte-check found|\d+ COMPLETED \d+ FILES) ([1-9]\d*) (?:errors?|ERRORS)/,
    passed: /^(?:svelte-check found|\d+ COMPLETED \d+ FILES) 0 (?:errors|ERRORS)/,
  },
  {
    tool: "prettier",
    kinds: ["lint"],
    failed: /^\[warn\] Code style issues/,
    passed: /^All matched files use Prettier/,
  },
  { tool: "biome", kinds: ["lint"], failed: /^× Some (?:errors|warnings) were emitted/ },
  { tool: "eslint", kinds: ["lint"], failed: /^✖ \d+ problems? \(([1-9]\d*) errors?/ },
  {
    tool: "ruff",
    kinds: ["lint"],
    failed: /^Found ([1-9]\d*) errors?\.$/,
    passed: /^All checks passed!$|^Found \d+ errors? \(\d+ fixed, 0 remaining/,
  },
  { tool: "rubocop", kinds: ["lint"], passed: /^[1-9]\d* files? inspected, no offenses/ },
  { tool: "rubocop", kinds: ["lint"], failed: /^\d+ files? inspected, (\d+) offenses?/, diagnostic: true },
  { tool: "vite", kinds: ["build"], failed: /^(?:error during build:|Failed to compile\.)/, passed: /^✓ built in / },
  {
    tool: "workspace",
    kinds: [],
    failed: /^npm (?:ERR!|error) +(?:in )?workspace:? |^ERR_PNPM_RECURSIVE_(?:RUN_FIRST_|EXEC_FIRST_)?FAIL/,
  },
  // A file or folder has the target's name.
  {
    tool: "make",
    kinds: TEST,
    empty: /^g?make: (?:Nothing to be done for |(?=.* is up to date))\S*(?:test|check|spec)/,
  },
  { tool: "make", kinds: [], failed: /^g?make: \*\*\* (?!.*\(ignored\))|^ninja: build stopped|^rake aborted!/ },
  {
    tool: "npm",
    kinds: [],
    failed: /^npm (?:ERR!|error) (?:Test failed|code ELIFECYCLE|Lifecycle script|Missing script)/,
  },
  { tool: "npm", kinds: [], failed: /^ELIFECYCLE\s|^error Command failed with exit|^error: script ".*" exited with/ },
];
