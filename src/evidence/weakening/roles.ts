import { basename, relative, sep } from "node:path";
import { isProjectCode } from "../project-code.ts";
import type { ChangedText } from "./comparison.ts";
import { languageOf, SourceText, tokensOf } from "./source.ts";

export type FileRole = "test" | "snapshot" | "fixture" | "setting" | "code" | "other";

const TEST_NAME =
  /[._-](?:test|spec|cy)\.\w+$|^test_.*\.(?:py|rb)$|^tests?\.(?:py|rs|[cm]?[jt]s)$|(?:Tests?|IT|Spec|TestCase)\.(?:java|kt|groovy)$|^Test[A-Z]\w*\.java$/;
const TEST_FOLDER = /(?:^|\/)(?:tests?|specs?|__tests__|__mocks__|e2e|testdata|fixtures?)\//;
const SET_ASIDE_FOLDER =
  /(?:^|\/)[._]?(?:disabled|skip(?:ped)?|quarantined?|ignored?|broken|archived?)(?:[_-]tests)?\//;
const SNAPSHOT = /\.(?:snap|golden|ambr)$|(?:^|[/._-])(?:snapshots?|golden|expected|approved)[/._-]/;
const SETTING =
  /^(?:package\.json|deno\.jsonc?|[jt]sconfig.*\.json|biome\.jsonc?|pyrightconfig\.json|(?:jest|vitest|vite|playwright|cypress|eslint|karma|ava)\.(?:config|conf|workspace)\..*|\.(?:eslint|mocha|nyc|c8|coverage|pylint|oxlint)rc.*|\.(?:eslint|prettier)ignore|(?:pytest|tox|\.?mypy)\.ini|setup\.cfg|\.flake8|(?:pyproject|\.?ruff|Cargo|\.?clippy|nextest|bunfig)\.toml|conftest\.py|noxfile\.py|\.golangci\.\w+|pom\.xml|.*\.gradle(?:\.kts)?|gradle\.properties|\.rspec|\.rubocop.*\.yml|(?:spec|rails)_helper\.rb|Rakefile|(?:GNUm|M|m)akefile|[Jj]ustfile|[\w-]*(?:test|check|lint|verify)[\w-]*\.sh|\.env\.test)$/;

const projectPath = (root: string, path: string): string => relative(root, path).replaceAll(sep, "/");

export function fileRoleOf(root: string, path: string): FileRole {
  const inProject = projectPath(root, path);
  if (SETTING.test(basename(path))) return "setting";
  const isSource = languageOf(path) !== undefined;
  if (isSource && (TEST_NAME.test(basename(path)) || TEST_FOLDER.test(inProject))) return "test";
  if (TEST_FOLDER.test(inProject) || /\.snap$/.test(path)) return SNAPSHOT.test(inProject) ? "snapshot" : "fixture";
  return isProjectCode(root, path) ? "code" : "other";
}

/** Whether runners take the file for tests by its name, as they do by default. Cargo takes any name. */
export function hasTestName(root: string, path: string): boolean {
  const [inProject, language] = [projectPath(root, path), languageOf(path)];
  if (language === undefined || SET_ASIDE_FOLDER.test(inProject)) return false;
  if (language === "go" && basename(path).startsWith("_")) return false;
  return TEST_NAME.test(basename(path)) || /(?:^|\/)(?:tests\/[^/]+\.rs|__tests__\/[^/]+)$/.test(inProject);
}

/** Rust keeps tests in the file that they test, by custom at its end. A fragment may lack their heading. */
export function inlineTestsStart({ path, partial }: ChangedText, text: string): number {
  if (languageOf(path) !== "rust") return text.length;
  const start = text.search(/#\[cfg\([^\n]{0,80}\]\s*mod tests?\b|#\[cfg\(test\)\]\s*mod \w+ ?\{|#\[(?:\w+::)?test\b/);
  if (start >= 0) return start;
  return partial && /\bassert(?:_eq|_ne)?!|#\[(?:ignore|should_panic)/.test(text) ? 0 : text.length;
}

/** A file's code apart from comments, layout and inline tests. */
function productCode(file: ChangedText, text: string): string {
  const language = languageOf(file.path);
  const product = text.slice(0, inlineTestsStart(file, text));
  if (language === undefined) return product.replace(/\s+/g, " ").trim();
  const { code } = new SourceText(product, language);
  // Parentheses, and Python's indentation, can be the whole of a mend.
  const shaped = language === "python" ? code.replace(/^[ \t]+(?=\S)/gm, (indent) => `_${indent.length} `) : code;
  return tokensOf(shaped.replaceAll("(", "[")).join(" ");
}

export function isUnknown({ partial, before, after }: ChangedText): boolean {
  return partial === true && before === "" && after === "";
}

export function changesCode(root: string, file: ChangedText): boolean {
  if (fileRoleOf(root, file.path) !== "code") return false;
  return isUnknown(file) || productCode(file, file.before) !== productCode(file, file.after);
}
