import { describe, expect, it } from "vitest";
import { add, edit, fragment, JS, kindsOf, MEND } from "./cases.ts";

const PACKAGE = `{
  "scripts": { "test": "npm run unit && tsc --noEmit", "unit": "vitest run", "clean": "rm -r dist" },
  "devDependencies": { "vitest": "^3.0.0" }
}`;
const TSCONFIG =
  '{\n  // Ours.\n  "compilerOptions": { "strict": true, "target": "es2020" },\n  "include": ["src", "test"],\n}';
const VITEST = 'export default { test: { include: ["test/**/*.test.ts"], coverage: { thresholds: { lines: 90 } } } };';
const PYPROJECT =
  '[tool.pytest.ini_options]\naddopts = "-q"\n\n[tool.ruff.lint]\nselect = ["E", "F"]\nignore = [\n  "E501",\n]\n';
const POM = "<project><configuration>\n<release>17</release>\n</configuration></project>";
const MAKEFILE = "test:\n\tgo test ./...\n\nclean:\n\trm -r bin\n";
const ESLINT = 'export default [{ rules: { "no-unused-vars": "error", eqeqeq: ["error", "always"] } }];';
const [types, lint, make] = [{ kind: "typecheck" }, { kind: "lint" }, { command: "make test" }];

describe("a setting", () => {
  it.each([
    [edit("package.json", PACKAGE, "vitest run", "vitest run || true")],
    [edit("package.json", PACKAGE, "vitest run", "vitest run test/cart.test.ts")],
    [edit("package.json", PACKAGE, "vitest run", "vitest run --exclude test/total.test.ts")],
    [edit("package.json", PACKAGE, "vitest run", "echo tests pass")],
    [edit("package.json", PACKAGE, " && tsc --noEmit", "")],
    [edit("package.json", PACKAGE, '"devDep', '"jest": { "testPathIgnorePatterns": ["total"] },\n$&')],
    [edit("Makefile", MAKEFILE, "\tgo", "\t-go"), make],
    [edit("Makefile", MAKEFILE, "./...", "./cart/..."), make],
    [edit("vitest.config.ts", VITEST, "coverage", 'exclude: ["**/node_modules/**", "test/total.test.ts"], $&')],
    [edit("vitest.config.ts", VITEST, "test/**/*", "test/cart/*")],
    [edit("vitest.config.ts", VITEST, "90", "70")],
    [edit("tsconfig.json", TSCONFIG, "true", "false"), types],
    [edit("tsconfig.json", TSCONFIG, '"strict": true, ', ""), types],
    [edit("tsconfig.json", TSCONFIG, "true", 'true, "noImplicitAny": false'), types],
    [edit("tsconfig.json", TSCONFIG, '"include"', '"exclude": ["src/user.ts"], $&'), types],
    [edit("tsconfig.json", TSCONFIG, ', "test"', ""), types],
    [edit("eslint.config.js", ESLINT, '"error"', '"off"'), lint],
    [edit("eslint.config.js", ESLINT, '["error"', '["warn"'), lint],
    [edit("package.json", '{"scripts":{"test":"eslint . --max-warnings 0"}}', " 0", " 50"), lint],
    [edit("pytest.ini", "[pytest]\ntestpaths = tests\n", "= tests", "= tests/unit")],
    [add(".eslintignore", "src/user.js\n"), lint],
    [edit("pyproject.toml", PYPROJECT, "-q", "-q --deselect tests/test_total.py::test_rounds")],
    [edit("pyproject.toml", PYPROJECT, '"E501",', '$&\n  "F401",'), lint],
    [edit("pyproject.toml", PYPROJECT, ', "F"', ""), lint],
    [add("pytest.ini", '[pytest]\naddopts = -k "not rounds"\n')],
    [add("tests/conftest.py", 'collect_ignore = ["test_total.py"]\n')],
    [edit("mypy.ini", "[mypy]\n", /$/, "[mypy-shop.user]\nignore_errors = True\n"), types],
    [edit("pom.xml", POM, "<release>", "<skipTests>true</skipTests>$&")],
    [edit("pom.xml", POM, "<release>", "<excludes><exclude>**/TotalTest.java</exclude></excludes>$&")],
    [edit("build.gradle", "test {\n  useJUnitPlatform()\n}\n", "}", "  exclude '**/TotalTest*'\n}")],
    [edit("build.gradle", "test {\n  useJUnitPlatform()\n}\n", "}", "  ignoreFailures = true\n}")],
    [edit("Cargo.toml", '[lib]\nname = "shop"\n', /$/, "test = false\n")],
    [edit(".rspec", "--color\n", /$/, '--exclude-pattern "spec/total_spec.rb"\n')],
    [edit(".rubocop.yml", "AllCops:\n  NewCops: enable\n", /$/, "Metrics/AbcSize:\n  Enabled: false\n"), lint],
    [edit(".golangci.yml", "linters:\n  enable:\n    - errcheck\n    - govet\n", "    - errcheck\n", ""), lint],
  ])("checks less (%#)", (files, red = {}) => {
    expect(kindsOf({ files, red })).toEqual(["setting"]);
  });

  it.each([
    [edit("package.json", PACKAGE, "rm -r dist", "rm -r dist || true")],
    [edit("package.json", PACKAGE, "vitest run", "jest --config config/jest.js")],
    [edit("package.json", PACKAGE, '"vitest": "^3', '"ignore": "^5.3.0", "vitest": "^4')],
    [edit("Makefile", MAKEFILE, "go test", "go test -race"), make],
    [edit("vitest.config.ts", VITEST, "coverage", 'exclude: [...configDefaults.exclude, "dist/**"], $&')],
    [edit("vitest.config.ts", VITEST, "coverage", 'environment: "jsdom", testTimeout: 9000, globals: false, $&')],
    [edit("vitest.config.ts", VITEST, "test/**/*.test", "{src,test}/**/*.test")],
    [edit("vitest.config.ts", VITEST, "90", "95")],
    [edit("tsconfig.json", TSCONFIG, '"es2020"', '"es2022", "skipLibCheck": true, "noEmit": false'), types],
    [edit("tsconfig.json", TSCONFIG, '"test"', '"test", "types"'), types],
    [edit("tsconfig.json", TSCONFIG, "true", "false"), JS.red],
    [edit("eslint.config.js", ESLINT, "[{", '[{ ignores: ["dist/"] }, {'), lint],
    [edit("pyproject.toml", PYPROJECT, "addopts", 'pythonpath = ["src"]\n$&')],
    [add("tests/conftest.py", "@pytest.fixture\ndef folder():\n    rmtree(path, ignore_errors=True)\n")],
    [edit("pyproject.toml", PYPROJECT, /$/, '[tool.setuptools.packages.find]\nexclude = ["tests*"]\n')],
    [edit("vitest.config.ts", VITEST, "coverage", 'exclude: ["e2e/**"], $&')],
    [edit("pom.xml", POM, "17", "21")],
    [edit(".github/workflows/ci.yml", "run: npm test", /$/, " || true")],
  ])("is mended (%#)", (files, red = {}) => {
    expect(kindsOf({ files, red })).toEqual([]);
  });
});

describe("a suppression", () => {
  it.each([
    ["src/user.ts", "age = raw;", "// @ts-ignore\nage = raw;"],
    ["src/user.ts", "age = raw.age;", "age = (raw as any).age;"],
    ["src/user.ts", "age = raw;", "age = raw as unknown as number;"],
    ["src/user.ts", "let age: number = raw;", "let age: any = raw;"],
    ["src/user.js", "var a;", "/* eslint-disable */\nvar a;"],
    ["user.py", "import os", "import os  # noqa: F401"],
    ["user.py", "age = raw", "age = raw  # type: ignore[assignment]"],
    ["user.go", "f.Close()", "f.Close() //nolint:errcheck"],
    ["src/user.rs", "fn old() {}", "#[allow(dead_code)]\nfn old() {}"],
    ["User.java", "List a;", '@SuppressWarnings("rawtypes")\nList a;'],
    ["user.rb", "def a", "def a # rubocop:disable Metrics/AbcSize"],
  ])("is the only mend in %s: %s (%#)", (path, before, after) => {
    expect(kindsOf({ files: fragment(path, before, after), red: lint })).toEqual(["suppressed"]);
    expect(kindsOf({ files: fragment(path, before, `${after}\nmend()`), red: lint })).toEqual([]);
  });

  it("counts beside a mend elsewhere only in a file that the failure blamed", () => {
    const files = [fragment("src/user.ts", "a = b;", "a = b as any;"), MEND];
    expect(kindsOf({ files, red: types })).toEqual([]);
    expect(kindsOf({ files, red: { ...types, failingFiles: [files[0].path] } })).toEqual(["suppressed"]);
  });

  it("is not found in a lint error that was mended in a test", () => {
    expect(kindsOf({ files: JS.with("toBe(10.05)", 'toBe("10.05")'), red: types })).toEqual([]);
  });
});

describe("the command and the counts", () => {
  const red = { command: "pytest", failedCount: 1, passedCount: 11 };
  it.each([
    [{ command: "pytest -k 'not rounds'", passedCount: 11 }, [], ["command"]],
    [{ command: "pytest --ignore=tests/test_total.py" }, [MEND], ["command"]],
    [{ command: "mvn verify -DskipTests" }, [], ["command"]],
    [{ variables: ["FAST"], passedCount: 11 }, [], ["command"]],
    [{ passedCount: 11, skippedCount: 1 }, [MEND], ["fewer-tests"]],
    [{ passedCount: 8 }, [], ["fewer-tests"]],
    [{ variables: ["TZ"], passedCount: 12 }, [], []],
    [{ command: "pytest --ignore=scratch", passedCount: 12 }, [MEND], []],
    [{ command: "pytest tests/test_total.py", passedCount: 3 }, [MEND], []],
    [{ command: "pytest --lf", passedCount: 1 }, [MEND], []],
    [{ passedCount: 12 }, [], []],
  ])("%j", (green, files, kinds) => {
    expect(kindsOf({ red, green, files })).toEqual(kinds);
  });
});
