import { basename, extname } from "node:path";
import type { Check } from "./checks/check.ts";
import { isUnder, programIn, selectionOf } from "./selection.ts";

interface Language {
  /** Tools that check this language alone. Package scripts and `make` can run anything. */
  readonly tools: RegExp;
  readonly files: RegExp;
  /** The other files that its linters and type checkers read. */
  readonly settings: RegExp;
}

const GO: Language = { tools: /^(?:go|gotestsum|golangci-lint)$/, files: /^\.go$/, settings: /^go\.|^\.golangci/ };
const RUST: Language = { tools: /^cargo$/, files: /^\.rs$/, settings: /\.toml$|^Cargo\.lock$/ };
const JAVASCRIPT: Language = {
  tools: /^(?:jest|vitest|mocha|tsc|tsgo|vue-tsc|svelte-check|eslint)$/,
  files: /^\.(?:[cm]?[jt]sx?|vue|svelte|astro)$/,
  settings: /\.jsonc?$|^\.eslint/,
};
const LANGUAGES: readonly Language[] = [
  GO,
  RUST,
  JAVASCRIPT,
  {
    tools: /^(?:pytest|unittest|manage\.py|runtests\.py|tox|mypy|pyright|ruff|flake8|pylint)$/,
    files: /^\.pyi?$/,
    settings: /\.(?:toml|cfg|ini)$|^pyrightconfig|^\.(?:flake8|pylintrc)$/,
  },
  { tools: /^(?:mvnw?|gradlew?)$/, files: /^\.(?:java|kt|scala)$/, settings: /\.(?:xml|gradle|kts|properties|toml)$/ },
  { tools: /^dotnet$/, files: /^\.[cf]s$/, settings: /\.(?:\w+proj|props|sln)$|^\.editorconfig$/ },
  { tools: /^(?:rspec|rubocop)$/, files: /^\.rb$/, settings: /^\.rubocop|^Gemfile/ },
];

const TEST_FILE =
  /^test_.*\.py$|^tests\.py$|_(?:test|spec)\.\w+$|\.(?:test|spec)\.\w+$|[a-z]Tests?\.(?:java|kt|cs|php)$/;

/** By its name alone. A helper beside the tests is not one: any of them may import it. */
export function isTestFile(path: string): boolean {
  return TEST_FILE.test(basename(path));
}

function languageOf({ command, kind }: Check): Language | undefined {
  for (const word of command.split(" ")) {
    const language = LANGUAGES.find(({ tools }) => tools.test(programIn(word)));
    if (language !== undefined) return language;
  }
  return kind === "typecheck" && /^(?:npm|pnpm|yarn|bun) /.test(command) ? JAVASCRIPT : undefined;
}

/** The check's tool reads one language, and the file is in another. Tests may load any data, and a Rust extension. */
export function isOtherLanguage(check: Check, path: string, isNearby: boolean): boolean {
  const own = languageOf(check);
  const language = LANGUAGES.find(({ files }) => files.test(extname(path)));
  if (own === undefined || own === language) return false;
  if (check.kind === "lint" || check.kind === "typecheck") return !own.settings.test(basename(path));
  return language !== undefined && !(language === RUST && isNearby);
}

/** A linter reads only what it is given, no test runs another test file, and in Go each folder is a package. */
export function staysInTargets(check: Check, path: string): boolean {
  if (check.kind !== "test") return check.kind === "lint";
  return isTestFile(path) || (languageOf(check) === GO && GO.files.test(extname(path)));
}

/** False for the runners of two languages, and for a script that runs another part of the tests. */
export function sharesSuite(wide: Check, narrow: Check): boolean {
  const languages = new Set([languageOf(wide), languageOf(narrow)]);
  const { part } = selectionOf(wide);
  return (
    (languages.size === 1 || languages.has(undefined)) && (part === undefined || part === selectionOf(narrow).part)
  );
}

/** Whether `wide` picks the tests that `narrow` picked. Two name filters cannot be compared, and count as the same. */
export function includesSuite(wide: Check, narrow: Check): boolean {
  const [outer, inner] = [selectionOf(wide), selectionOf(narrow)];
  const labelsMatch =
    outer.labels.length === 0 ||
    (inner.labels.length > 0 && inner.labels.every((name) => outer.labels.some((label) => isUnder(label, name))));
  return (
    sharesSuite(wide, narrow) &&
    labelsMatch &&
    (outer.filters.length === 0 || inner.filters.length > 0) &&
    (!outer.onlyFailed || inner.onlyFailed) &&
    outer.exclusions.every(({ option, value }) =>
      inner.exclusions.some((other) => other.option === option && other.value === value),
    )
  );
}
