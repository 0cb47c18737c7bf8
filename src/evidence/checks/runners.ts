import type { CheckKind } from "./check.ts";

export interface Runner {
  readonly programs: string;
  /** What a run is when no subcommand decides. */
  readonly kind?: CheckKind;
  /** Subcommands of each kind. */
  readonly verbs?: Partial<Record<CheckKind, string>>;
  /** Subcommands and options with which nothing is checked. */
  readonly unless?: string;
  /** One of these options must be present. */
  readonly needs?: string;
}

const CHECK_ONLY = "--check --check-formatted --verify-no-changes --list-different --check-only";

/** The first row that fits decides. */
export const RUNNERS: readonly Runner[] = [
  { programs: "pytest py.test", kind: "test", unless: "--co --fixtures --markers --setup-plan --setup-only -V" },
  { programs: "unittest nose nose2 nosetests doctest trial behave ward runtests.py", kind: "test" },
  { programs: "tox nox", kind: "test", unless: "-l -a list --notest --listenvs config devenv" },
  { programs: "vitest", kind: "test", unless: "list init bench" },
  { programs: "jest", kind: "test", unless: "--listTests --showConfig --clearCache --init" },
  { programs: "mocha _mocha ava tap tape jasmine uvu rspec cucumber phpunit pest paratest behat", kind: "test" },
  { programs: "bats prove busted gotestsum ginkgo pg_prove invoke-pester", kind: "test" },
  { programs: "ctest", kind: "test", unless: "-N --show-only" },
  { programs: "node tsx", kind: "test", needs: "--test" },
  { programs: "node", kind: "lint", needs: "--check" },
  { programs: "cypress", verbs: { test: "run" } },
  { programs: "karma", verbs: { test: "start" } },
  { programs: "playwright manage.py django django-admin artisan rails hatch", verbs: { test: "test" } },
  { programs: "tsc tsgo vue-tsc", kind: "typecheck", unless: "--init --showConfig --listFilesOnly --clean -v" },
  { programs: "mypy pyright basedpyright pytype svelte-check phpstan psalm", kind: "typecheck" },
  { programs: "ty pyrefly pyre flow astro", verbs: { typecheck: "check" } },
  { programs: "srb", verbs: { typecheck: "tc" } },
  { programs: "eslint oxlint stylelint tslint xo standard", kind: "lint", unless: "--init --print-config -v" },
  { programs: "flake8 pylint pyflakes pycodestyle rubocop standardrb phpcs shellcheck staticcheck", kind: "lint" },
  { programs: "swiftlint ktlint detekt hadolint yamllint markdownlint actionlint clang-tidy luacheck", kind: "lint" },
  { programs: "prettier black isort rustfmt ruff cargo deno dotnet mix", kind: "lint", needs: CHECK_ONLY },
  { programs: "biome ruff", verbs: { lint: "check lint ci" } },
  { programs: "golangci-lint pre-commit", verbs: { lint: "run" } },
  { programs: "py_compile compileall build javac kotlinc rustc", kind: "build" },
  { programs: "gcc g++ clang clang++ cc c++", kind: "build", unless: "-E -v -dumpversion" },
  { programs: "tsup tsdown webpack rollup esbuild msbuild sphinx-build", kind: "build", unless: "serve" },
  {
    programs: "cargo cross",
    verbs: { test: "test t nextest", lint: "clippy", typecheck: "check c", build: "build b" },
  },
  { programs: "go", verbs: { test: "test", lint: "vet", build: "build" }, unless: "-list -n" },
  { programs: "deno", verbs: { test: "test", lint: "lint", typecheck: "check", build: "compile" } },
  { programs: "mix", verbs: { test: "test", lint: "credo", typecheck: "dialyzer", build: "compile" } },
  { programs: "dart flutter", verbs: { test: "test", lint: "analyze", build: "build compile" } },
  { programs: "cmake", kind: "build", needs: "--build" },
  {
    programs: "xcodebuild",
    kind: "build",
    verbs: { test: "test test-without-building" },
    unless: "-list -showsdks -showBuildSettings -showdestinations -resolvePackageDependencies",
  },
  {
    programs: "mvn mvnw",
    verbs: { test: "test verify integration-test", build: "compile test-compile package install" },
  },
  { programs: "mvn mvnw", verbs: { lint: "checkstyle:check spotless:check" } },
  { programs: "sbt mill", verbs: { test: "test testOnly", build: "compile package" } },
  {
    programs: "dotnet swift bazel bazelisk stack cabal lein meson zig",
    verbs: { test: "test", build: "build compile" },
  },
  { programs: "rebar3 dune", verbs: { test: "eunit ct test runtest", build: "compile build" } },
  { programs: "crystal", verbs: { test: "spec", build: "build" } },
  { programs: "ng next nuxt vite astro react-scripts setup.py", verbs: { test: "test", lint: "lint", build: "build" } },
];
