import { extname } from "node:path";
import type { Check } from "./checks/check.ts";

interface Language {
  /** Tools that check this language alone. Package scripts and `make` can run anything. */
  readonly tools: RegExp;
  readonly files: RegExp;
}

const GO: Language = { tools: /^(?:go|gotestsum|golangci-lint)$/, files: /^\.go$/ };
const LANGUAGES: readonly Language[] = [
  GO,
  { tools: /^(?:pytest|unittest|tox|mypy|pyright|ruff|flake8)$/, files: /^\.pyi?$/ },
  { tools: /^(?:jest|vitest|mocha|tsc|eslint)$/, files: /^\.(?:[cm]?[jt]sx?|vue|svelte)$/ },
  { tools: /^cargo$/, files: /^\.rs$/ },
  { tools: /^(?:mvnw?|gradlew?)$/, files: /^\.(?:java|kt|scala)$/ },
  { tools: /^dotnet$/, files: /^\.[cf]s$/ },
];

/** What picks tests by name: an option, or Cargo's bare word. */
const NAME_FILTER =
  / (?:-[ktg]|-run|--grep|--tests|--test-?name-?pattern|-Dtest)[ =]|dotnet test .*--filter|cargo test \w/i;
/** A package script for one part of the tests. */
const PART_SCRIPT = /(?<= )test:\S+/;

function languageOf({ command }: Check): Language | undefined {
  for (const word of command.split(" ")) {
    const language = LANGUAGES.find(({ tools }) => tools.test(word.replace(/^.*\//, "")));
    if (language !== undefined) return language;
  }
  return undefined;
}

/** The check's tool reads one language, and the file is in another. */
export function isForeign(check: Check, path: string): boolean {
  const own = languageOf(check);
  const extension = extname(path);
  return own !== undefined && !own.files.test(extension) && LANGUAGES.some(({ files }) => files.test(extension));
}

/** A linter reads only what it is given, and in Go each folder is a package. */
export function staysInTargets(check: Check, path: string): boolean {
  return check.kind === "lint" || (check.kind === "test" && languageOf(check) === GO && GO.files.test(extname(path)));
}

/** Whether `wide` runs the suite that `narrow` ran. Two name filters cannot be compared, and count as the same. */
export function includesSuite(wide: Check, narrow: Check): boolean {
  const languages = new Set([languageOf(wide), languageOf(narrow)]);
  if (languages.size > 1 && !languages.has(undefined)) return false;
  const part = PART_SCRIPT.exec(wide.command)?.[0];
  if (part !== undefined && part !== PART_SCRIPT.exec(narrow.command)?.[0]) return false;
  return !NAME_FILTER.test(wide.command) || NAME_FILTER.test(narrow.command);
}
