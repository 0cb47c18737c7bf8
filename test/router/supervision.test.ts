import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Evidence } from "../../src/evidence/record.ts";
import { weighEvidence } from "../../src/router/supervision/evidence.ts";
import { DEFAULT_POLICY, DIMENSIONS, decideSupervision } from "../../src/router/supervision/policy.ts";

const DONE = { completion: 0.7, requirements_addressed: 0.7 };

test.for([
  [{ ...DONE, worker_stuck: 1 }, "contradictory", 0, "verify"],
  [{ ...DONE, worker_stuck: 0.7 }, "present", 1, "retry"],
  [{ work_off_track: 0.9 }, "missing", 2, "escalate"],
  [{ ...DONE, verification_needed: 0.8 }, "present", 0, "verify"],
  [DONE, "missing", 0, "verify"],
  [DONE, "present", 5, "finish"],
  [{ ...DONE, requirements_addressed: 0.69 }, "present", 0, "continue"],
  [{ meaningful_progress: 1 }, "missing", 0, "continue"],
] as const)("%j with %s evidence after %i retries: %s", ([assessment, evidence, attempts, action]) => {
  expect(decideSupervision({ assessment, evidence, attempts, policy: DEFAULT_POLICY }).action).toBe(action);
});

test("no judgment or policy finishes a job against failing or missing evidence", () => {
  const unit = fc.double({ min: 0, max: 1, noNaN: true });
  const situation = fc.record({
    assessment: fc.dictionary(fc.constantFrom(...DIMENSIONS), unit),
    evidence: fc.constantFrom("missing" as const, "contradictory" as const),
    attempts: fc.nat(5),
    policy: fc.record({ threshold: unit, max_retries: fc.nat(5) }),
  });
  fc.assert(
    fc.property(situation, (it) => decideSupervision(it).action !== "finish"),
    { seed: 6, numRuns: 1000 },
  );
});

const RULES = { place: { cwd: "/app", home: "/home/u" }, checkPatterns: [] };
const FAILING = "Tests: 1 failed, 4 passed, 5 total";
const ran = (command: string, exit_status = 0, output = "") => ({ command, exit_status, output });

test.for([
  [{}, "missing"],
  [{ tests_passed: "false" }, "missing"],
  [{ tests_passed: 12, tests_failed: 0 }, "present"],
  [{ verification_passed: true, tests_failed: [] }, "present"],
  [{ tests_passed: 12, tests_failed: 1 }, "contradictory"],
  [{ tests_passed: true, verification_failed: true }, "contradictory"],
  [{ tests_passed: false, receipts: [{ status: "completed" }] }, "missing"],
  [{ receipts: [{ host: { status: "completed", exit_status: null } }] }, "present"],
  [{ receipts: [{ status: "not_started" }, null, 3] }, "missing"],
  [{ receipts: [{ status: "failed" }, { status: "completed" }] }, "contradictory"],
  [{ receipts: [{ status: "completed", exit_status: 1 }] }, "contradictory"],
  [{ receipts: [{ host: { status: "completed", result: FAILING } }] }, "contradictory"],
  [{ receipts: [{ status: "completed", result: { command: "npm test || true" } }] }, "missing"],
  [{ tests_passed: true, output: FAILING }, "contradictory"],
  [{ tests_passed: true, commands: [{ command: "npm test", output: FAILING }] }, "contradictory"],
  [{ commands: [{ command: "npm test" }] }, "missing"],
  [{ commands: [ran("cd api && npm test")] }, "present"],
  [{ commands: [ran("npm test | tail")] }, "missing"],
  [{ commands: [ran("npm test | tail; echo $PIPESTATUS", 0, "0")] }, "present"],
  [{ commands: [ran("docker compose exec api pytest", 1)] }, "contradictory"],
  [{ commands: [ran("pytest", 127, "bash: pytest: command not found")] }, "missing"],
  [{ tests_passed: true, commands: [ran("npx playwright test", 0, "2 skipped")] }, "missing"],
  [{ receipts: [{ status: "completed", result: "0 passing (1ms)" }] }, "missing"],
  [{ commands: [ran("pytest -k a", 5, "2 deselected in 0.1s"), ran("pytest")] }, "present"],
  [{ commands: [ran("echo all tests passed")] }, "missing"],
  [{ commands: [ran("npm test; echo ok", 0, FAILING)] }, "contradictory"],
  [{ commands: [ran("npm test", 1), ran("npm test"), ran("grep TODO a.js", 1)] }, "present"],
  [{ commands: [ran("./t.sh", 1, FAILING), ran("./t.sh", 1, "Segmentation fault")] }, "contradictory"],
  [{ commands: [ran("./t.sh", 0, "Tests: 5 passed, 5 total"), ran("./t.sh", 1)] }, "contradictory"],
  [
    { commands: [ran("./t.sh", 1, FAILING), ran("./t.sh", 1), ran("./t.sh", 0, "Tests: 5 passed, 5 total")] },
    "present",
  ],
  [{ commands: [ran("./t.sh", 1, FAILING), ran("./t.sh", 1), ran("sed -i s/a/b/ a.js"), ran("./t.sh")] }, "present"],
  [{ commands: [ran("./t.sh", 1), ran("./t.sh", 1)] }, "missing"],
  [{ commands: [ran("npm test", 1), ran("npx tsc")] }, "contradictory"],
  [{ commands: [ran("npm test"), ran("sed -i s/a/b/ src/a.js")] }, "missing"],
  [{ commands: [ran("npm test"), ran("echo done >> README.md")] }, "present"],
  [{ commands: [ran("npm test"), ran("npx prettier --write .")] }, "present"],
  [{ commands: [ran("pytest tests/test_a.py", 1), ran("sed -i s/a/b/ a.py"), ran("pytest")] }, "present"],
  [{ commands: [ran("pytest", 1), ran("pytest tests/test_a.py")] }, "contradictory"],
  [{ commands: [{ command: "npm test", output: FAILING }, ran("npm test")] }, "present"],
  [{ commands: [{ command: "cat log", output: FAILING }, ran("npm test")] }, "contradictory"],
  [{ commands: [ran("npm test | tail; npx tsc")] }, "missing"],
  [{ receipts: [{ status: "completed", command: "npm test && sed -i s/a/b/ src/a.js" }] }, "missing"],
  [{ tests_passed: true, commands: [ran("curl --fail localhost", 22, "curl: (22) error: 500")] }, "contradictory"],
] as const)("%j is %s", ([evidence, state]) => {
  expect(weighEvidence(evidence, RULES).state).toBe(state);
});

test("the sources name the commands that decided", () => {
  const commands = [ran("npm test"), ran("sed -i s/a/b/ src/a.js"), ran("npx tsc"), ran("npm test")];
  expect(weighEvidence({ commands }, RULES).sources).toEqual(["commands[2]", "commands[3]"]);
});

test.for([
  [[ran("npx tsc", 2)], "contradictory"],
  [[ran("npm test; echo ok", 0, FAILING)], "contradictory"],
  [[{ output: FAILING }, { output: "" }], "contradictory"],
  [[ran("npx tsc", 2), { command: "npx tsc" }], "contradictory"],
  [[ran("npx tsc", 2), ran("npx tsc")], "present"],
  [[ran("pytest tests/test_a.py", 1)], "present"],
] as const)("%j, and then 3,000 other commands, is %s", ([early, state]) => {
  const played = vi.spyOn(Evidence.prototype, "apply");
  const others = Array.from({ length: 3000 }, (_, at) => ran(`ls src/${at}`));
  expect(weighEvidence({ commands: [...early, ...others, ran("pytest")] }, RULES).state).toBe(state);
  expect(played.mock.calls.length).toBeLessThan(210);
});
