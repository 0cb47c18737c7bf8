import { resolve } from "node:path";
import { expect, test } from "vitest";
import { shellAction } from "../../src/evidence/action.ts";
import { findChecks } from "../../src/evidence/checks/find.ts";
import { isProjectCode } from "../../src/evidence/project-code.ts";
import { rerunsFailures } from "../../src/evidence/reruns.ts";
import { covers, includesScope } from "../../src/evidence/scope.ts";

const ROOT = resolve("/p");

function check(command) {
  const action = shellAction(command, { cwd: ROOT, home: "/home/user" });
  const [found] = findChecks(action, { status: "ok", exitCode: 0, text: "" }, []);
  if (found === undefined) throw new Error(`${command} is no check`);
  return found;
}

const member = (name, folder, ...dependencies) => ({ name, folder: resolve(`/p${folder}`), dependencies });
const packages = [
  member("top", ""),
  member("@acme/server", "/packages/api", "@acme/db"),
  member("@acme/db", "/packages/store", "util"),
  member("util", "/packages/base"),
  member("site", "/app"),
];
const gradle = [
  member(":api", "/packages/api", ":lib:store"),
  member(":lib:store", "/packages/store"),
  member(":app", "/app"),
];
const FOLDERS = { api: "packages/api", store: "packages/store", base: "packages/base", app: "app" };

test.each([
  ["pnpm -r test", "api store base app"],
  ["pnpm --filter @acme/server test", "api store base"],
  ["pnpm --filter server test", "api store base"],
  ["pnpm --filter @acme/server test src/a.test.ts", "api store base"],
  ["pnpm --filter @acme/server lint", "api"],
  ["pnpm --filter '@acme/*' lint", "api store"],
  ["pnpm --filter ./packages/store lint", "store"],
  ["pnpm --filter './packages/**' lint", "api store base"],
  ["pnpm --filter @acme/db... lint", "store base"],
  ["pnpm --filter ...@acme/db lint", "api store"],
  ["pnpm --filter '...^util' lint", "api store"],
  ["pnpm --filter '!site' test", "api store base"],
  ["cd app && pnpm --filter util test", "base"],
  ["npm test -w packages/store", "store base"],
  ["npm test --workspace=site", "app"],
  ["yarn workspace @acme/db test", "store base"],
  ["turbo run test --filter=site", "app"],
  ["nx test db", "store base"],
  ["nx run site:test", "app"],
  ["nx run-many -t test --exclude site", "api store base"],
  ["cargo test -p util", "base"],
  ["cargo test --workspace --exclude site", "api store base"],
  ["mvn test -pl :util,app", "base app"],
  ["cd packages/store && npm test", "store base"],
  ["cd app && npm test", "app"],
  ["npx vitest run packages/store", "store base"],
  ["npx vitest run test/all.test.ts", "api store base app"],
  ["./gradlew :api:test", "api store", gradle],
  ["./gradlew :lib:store:test -x :app:test", "store", gradle],
])("%s covers %s", (command, expected, known = packages) => {
  const covered = Object.keys(FOLDERS).filter((name) =>
    covers({ root: ROOT, packages: known }, check(command), resolve(ROOT, FOLDERS[name], "src/a.json")),
  );
  expect(covered.join(" ")).toBe(expected);
});

test.each([
  ["pnpm --filter server test", "tsconfig.base.json", true],
  ["pnpm --filter server test", "src/main.ts", false],
  ["pnpm --filter server test", "packages/store/src/a.test.ts", false],
  ["pnpm --filter server test src/a.test.ts", "packages/api/src/a.test.ts", true],
  ["pnpm --filter '[main]' test", "src/main.ts", true],
])("in a workspace, %s and %s: %s", (command, path, expected) => {
  expect(covers({ root: ROOT, packages }, check(command), resolve(ROOT, path))).toBe(expected);
});

test.each([
  ["pnpm --filter @acme/api test", "packages/api/src/a.ts", true],
  ["pnpm --filter @acme/api test", "packages/web/src/a.ts", false],
  ["pnpm --filter '!web' test", "packages/web/src/a.ts", false],
  ["pnpm --filter '!web' test", "packages/api/src/a.ts", true],
  ["npx tsc", "tools/a.py", false],
  ["npm run typecheck", "tools/a.py", false],
  ["npx tsc", ".github/workflows/ci.yml", false],
  ["npx tsc", "tsconfig.json", true],
  ["npx tsc", "test/a.test.ts", true],
  ["npm test", "tools/a.py", true],
  ["pytest", "static/a.js", false],
  ["pytest", "templates/a.html", true],
  ["pytest", "src/lib.rs", true],
  ["pytest tests/test_a.py", "tests/test_b.py", false],
  ["pytest tests/test_a.py::test_one", "tests/test_a.py", true],
  ["pytest tests/test_a.py", "tests/conftest.py", true],
  ["pytest tests/test_a.py", "shop/cart.py", true],
  ["npx vitest run a.test.ts", "test/deep/a.test.ts", true],
  ["npx vitest run a.test.ts", "test/b.test.ts", false],
  ["python manage.py test shop.tests.CartTest", "shop/tests.py", true],
  ["python manage.py test shop.tests.CartTest", "blog/tests.py", false],
  ["python tests/runtests.py -v 2 admin_views", "tests/admin_views/test_forms.py", true],
  ["go test ./cart", "tax/tax.go", false],
])("with no manifests, %s and %s: %s", (command, path, expected) => {
  expect(covers({ root: ROOT, packages: [] }, check(command), `/p/${path}`)).toBe(expected);
});

test.each([
  "src/coverage/report.js",
  "src/dist/a.ts",
  "packages/api/src/build/a.js",
  "packages/coverage/index.js",
  "internal/target/a.go",
  "coverage/control.py",
  "build/release.sh",
  "bin/build",
  "test/fixtures/input.txt",
  "pkg/testdata/page.md",
  "src/__snapshots__/logo.svg",
  ".github/workflows/ci.yml",
  "requirements-dev.txt",
])("%s is code", (path) => expect(isProjectCode("/p", `/p/${path}`)).toBe(true));

test.each([
  "coverage/lcov-report/a.js",
  "dist/a.d.ts",
  "packages/app/dist/a.js",
  "frontend/build/a.js",
  "app/build/classes/a.json",
  "build/lib/shop/cart.py",
  "target/debug/a.d",
  "src/shop/__pycache__/a.pyc",
  ".pytest_cache/v/cache/lastfailed",
  ".mypy_cache/3.12/a.json",
  "tsconfig.tsbuildinfo",
  ".venv/lib/a.py",
  "shop.egg-info/PKG-INFO",
  ".coverage",
  ".omo/state.json",
  ".pi/settings.json",
  "packages/api/.senpi/a.json",
  ".contexty/parts.json",
  ".jev/receipts.jsonl",
  "docs/guide.md",
  "test/fixtures/README.md",
])("%s is not", (path) => expect(isProjectCode("/p", `/p/${path}`)).toBe(false));

test.each([
  ["pytest", "pytest --deselect tests/test_a.py::test_one"],
  ["pytest tests", "pytest tests --ignore=tests/slow"],
  ["pytest -k cart", "pytest -k 'cart and not tax'"],
  ["python -m pytest", "python -m pytest -m 'not slow'"],
  ["pytest", "pytest --lf"],
  ["pytest tests/test_a.py", "pytest tests/test_a.py::test_one"],
  ["pytest --ignore a", "pytest --ignore a --ignore b"],
  ["npx vitest run", "npx vitest run --exclude test/a.test.ts"],
  ["npx jest", "npx jest --testPathIgnorePatterns src/cart"],
  ["npx jest", "npx jest --testNamePattern=cart"],
  ["cargo test", "cargo test -- --skip cart"],
  ["cargo test -p core", "cargo test -p core cart"],
  ["go test ./...", "go test -skip TestCart ./..."],
  ["./gradlew test", "./gradlew test -x :api:test"],
  ["mvn test", "mvn test '-Dtest=!CartTest'"],
  ["pnpm -r test", "pnpm --filter '!web' test"],
  ["python manage.py test", "python manage.py test shop"],
  ["python -m unittest -v shop.tests", "python -m unittest shop.tests.CartTest.test_one"],
  ["npm test", "npm run test:unit"],
])("%s includes %s, and not the other way", (wide, narrow) => {
  expect([includesScope(check(wide), check(narrow)), includesScope(check(narrow), check(wide))]).toEqual([true, false]);
});

test.each([
  ["pytest", "python -m pytest -x -q"],
  ["python -m unittest", "python -m unittest discover -v"],
  ["python manage.py test", "python manage.py test --settings shop.ci -v 2"],
  ["cargo test", "cargo test --features fast -- --nocapture"],
])("%s and %s run the same", (one, other) => {
  expect([includesScope(check(one), check(other)), includesScope(check(other), check(one))]).toEqual([true, true]);
});

const pytest = { ...check("pytest"), failedCount: 1, failingTests: ["tests/test_a.py::Cart::test_total[2]"] };
const django = { ...check("python manage.py test"), failingTests: ["test_total (shop.tests.CartTest)"] };
const go = { ...check("go test ./..."), failingTests: ["TestTotal/empty"] };
const jest = {
  ...check("npx jest"),
  failingTests: ["cart › adds tax"],
  failingFiles: ["/p/src/cart.test.ts", "/p/src/cart.ts"],
};

test.each([
  ["pytest tests/test_a.py", true, pytest],
  ["pytest tests/test_b.py", false, pytest],
  ["pytest tests/test_a.py::Cart::test_total", true, pytest],
  ["pytest tests/test_a.py::Cart::test_tax", false, pytest],
  ["pytest tests/test_a.py tests/test_b.py::test_one", true, pytest],
  ["pytest -k 'total or tax'", true, pytest],
  ["pytest -k tax", false, pytest],
  ["pytest -k 'not total'", false, pytest],
  ["pytest -k 'not tax'", true, pytest],
  ["pytest --deselect tests/test_a.py::Cart::test_total", false, pytest],
  ["pytest --ignore tests/test_a.py", false, pytest],
  ["pytest --ignore tests/slow", true, pytest],
  ["pytest -k 'cart and not tax'", true, pytest],
  ["pytest --lf", true, pytest],
  ["pytest -m fast", undefined, pytest],
  ["pytest -k total", undefined, { ...pytest, failedCount: 9 }],
  ["pytest tests/test_a.py", undefined, { ...pytest, failedCount: 9 }],
  ["pytest tests/test_a.py", undefined, check("pytest")],
  ["npx jest", false, pytest],
  ["python manage.py test shop", true, django],
  ["python manage.py test shop.tests.CartTest.test_total", true, django],
  ["python manage.py test blog", false, django],
  ["go test -run '^TestTotal$' ./...", true, go],
  ["go test -run TestTax ./...", false, go],
  ["go test -run 'Test[A-T]+' ./...", undefined, go],
  ["go test ./cart", undefined, go],
  ["npx jest cart.test.ts -t 'cart adds'", true, jest],
  ["npx jest src/tax.test.ts", false, jest],
  ["cargo test total", true, { ...check("cargo test"), failingTests: ["cart::tests::total"] }],
  ["mvn test -Dtest=CartTest#total", true, { ...check("mvn test"), failingTests: ["shop.CartTest.total"] }],
])("whether %s reruns what failed: %s", (command, expected, failed) => {
  expect(rerunsFailures(check(command), failed)).toBe(expected);
});
