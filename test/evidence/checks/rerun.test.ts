import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { redactStep } from "../../../src/evidence/redaction.ts";
import { stepFactsSchema } from "../../../src/evidence/step-schema.ts";
import { identity } from "../../../src/evidence/work/runs.ts";
import { verificationStep } from "../../../src/evidence/work/verification.ts";
import { joinWords } from "../../../src/shell/command.ts";
import { checks, FAIL, PASS } from "./support.ts";

const reruns = (line) => checks(line).map(({ rerun }) => rerun.line ?? rerun.obstacle);

test.each([
  ["npm test 2>&1 | tail -5", "npm test"],
  ["npm test > /dev/null 2>&1 || true", "npm test"],
  ["npm test > >(tee log) < /dev/null &", "npm test"],
  [`pytest -k 'a or $b; c' "tests/x y.py" tests/*.py | head`, `pytest -k 'a or $b; c' "tests/x y.py" tests/*.py`],
  ["cd api && sed -i s/a/b/ x.py && CI=1 pytest -q | tail -5", "cd api && CI=1 pytest -q"],
  ["git stash; rm -r out; pytest; git stash pop; git commit -am x", "pytest"],
  ["cat > a.py <<EOF\nx\nEOF\npytest", "pytest"],
  ["source venv/bin/activate && cd api && pytest; cd ..", "source venv/bin/activate && cd api && pytest"],
  [". venv/bin/activate 2>/dev/null; pytest", "{ . venv/bin/activate || true; } && pytest"],
  ['export A="b c" PYTHONPATH=$(pwd); pytest', 'export A="b c" PYTHONPATH=$(pwd) && pytest'],
  ["(cd a; export X=1; npm test); npm run lint", "cd a && export X=1 && npm test", "npm run lint"],
  ["out=$(npm test 2>&1); rc=$?; npm run lint", "npm test", "npm run lint"],
  ["f=tests/a.py; timeout 60 uv run pytest $f", "f=tests/a.py && timeout 60 uv run pytest $f"],
  ["go test $(go list ./... | grep -v e2e) | tail", "go test $(go list ./... | grep -v e2e)"],
  ["if npm test; then git push; fi", "npm test"],
  ["A=1 bash -lc 'cd a; rm x; npm test | tail'", "A=1 bash -lc 'cd a && npm test'"],
  ["bash <<EOF\nrm x\nnpm test | tail\nEOF", "bash -c 'npm test'"],
  ['cd a && docker compose exec -e A="$B" api pytest | tail', 'cd a && docker compose exec -e A="$B" api pytest'],
  ["docker compose exec api sh -c 'rm -r out; pytest || true'", "docker compose exec api sh -c 'pytest'"],
  ["nix-shell --run 'cd /app && git stash && pytest | tail'", "nix-shell --run 'cd /app && pytest'"],
])("%j is rerun alone", (line, ...expected) => expect(reruns(line)).toEqual(expected));

test.each([
  ["npx vitest --watch", "watches"],
  ["docker run -d app pytest -q", "watches"],
  ["npx eslint --fix src", "changes"],
  ["npx jest -u", "changes"],
  ["make test deploy", "changes"],
  ["pytest $(rm -r out; echo tests)", "depends"],
  ["A=`git stash` pytest", "depends"],
  ["export A=$(./reset.sh); pytest", "depends"],
  ["d=$(mktemp -d); cd $d; pytest", "depends"],
  ["source ./migrate.sh && pytest", "depends"],
  ['eval "$(./setup)"; pytest', "depends"],
  ["cd a || cd b; pytest", "depends"],
  ["if [ -d a ]; then export A=1; fi; pytest", "depends"],
  ["for p in a b; do npm test -w $p; done", "depends"],
  ["t() { pytest; }; cd a; t", "depends"],
  ["git ls-files | xargs npx eslint", "depends"],
  ["docker run pytest-image sh -c 'rm x; pytest'", "depends"],
  ["ssh box pytest -q '&&' git stash", "depends"],
  [`pytest ${"tests/a.py ".repeat(400)}`, "long"],
])("%#: is not rerun", (line, obstacle) => expect(reruns(line)).toEqual([obstacle]));

test("the check gets the same arguments in Bash, through a nested shell too", () => {
  const word = fc.string({ unit: fc.constantFrom(..."a '\"$`;|\\*\n한(") });
  fc.assert(
    fc.property(word, (value) => {
      const [line] = reruns(joinWords(["bash", "-c", `pytest -k ${joinWords([value])} | tail`]));
      const script = `pytest() { printf %s "$2"; }; export -f pytest; ${line}`;
      if (line !== "depends") expect(execFileSync("bash", ["-c", script], { encoding: "utf8" })).toBe(value);
      else expect(value).toMatch(/\$[*]|\$\(|`/);
    }),
    { seed: 1, numRuns: 30 },
  );
});

const stepOf = (line, outcome) => {
  const [original] = checks(line);
  const evidence = { place: { cwd: "/p", home: "/h" }, checkPatterns: [] };
  return { original, step: verificationStep(evidence, { id: "v", original, rerun: original.rerun }, outcome) };
};

test.each([
  [{ status: "running", text: "" }, "background"],
  [{ status: "ok", exitCode: 0, text: PASS }, "passed"],
  [{ status: "failed", exitCode: 1, text: FAIL }, "failed"],
  [{ status: "failed", exitCode: 5, text: "=== no tests ran in 0.01s ===" }, "no-tests"],
  [undefined, "unfinished"],
])("a rerun that ends as %j is the same check, %s", (outcome, verdict) => {
  const { original, step } = stepOf("cd a; docker compose exec api sh -c 'rm x; pytest | tail'", outcome);
  expect(step.checks.map((check) => [identity(check), check.doubt ?? check.status])).toEqual([
    [identity(original), verdict],
  ]);
});

test.each([
  ["A=1 pytest", { line: "A=1 pytest", directory: "/p" }],
  ["export A=hunter22; pytest", { obstacle: "secret" }],
])("%j is saved as %j", (line, rerun) => {
  const saved = redactStep(stepOf(line, undefined).step, (text) => text.replace("hunter22", "*"));
  expect(stepFactsSchema.parse(JSON.parse(JSON.stringify(saved))).checks[0].rerun).toEqual(rerun);
});
