import { basename } from "node:path";
import { narrowingWords, picksPart } from "./command.ts";
import type { ChangedText, Comparison } from "./comparison.ts";
import { ranFewer } from "./failure.ts";

const CHECKER =
  /\b(?:jest|vitest|mocha|ava|playwright|pytest|unittest|rspec|tsc|eslint|biome|ruff|mypy|flake8|rubocop|clippy|golangci-lint|vet|test|lint|typecheck)\b(?![/.])/g;
const SELECTION =
  /(?<=\s)(?:(?:-t|-k|-run|--grep|--testNamePattern|--test-name-pattern)[ =]\S+|(?<!(?:-c|-p|-r|--config|--project|--require|--import|--loader|node) )[\w.*-]*\/[\w./*-]*|--lib\b)/g;

/** The commands of a package's scripts, a Makefile's targets or a shell script, by name. */
function scriptsOf(path: string, text: string): Map<string, string> {
  const plain = text.replace(/\r|^[ \t]*#.*/gm, "");
  if (path.endsWith(".sh")) return new Map([[basename(path), plain]]);
  const entry = path.endsWith(".json")
    ? /"([\w:-]{1,80})"\s*:\s*"((?:[^"\\\n]|\\.)*)"/g
    : /^([\w-]{1,80}):(?!=)(.*(?:\n[ \t].*|\n(?=\n))*)/gm;
  const scripts = new Map(
    [...plain.matchAll(entry)].map(([, name = "", body = ""]) => [name, body.replaceAll('\\"', '"')]),
  );
  // A fragment may show a command and not its name.
  return scripts.size > 0 ? scripts : new Map([["", plain]]);
}

/** As when `eslint .` becomes `eslint lib`. */
function namesOneFolder(before: string, after: string): boolean {
  const at = before.split(" ").indexOf(".");
  return at > 0 && after.split(" ").length === before.split(" ").length && picksPart(".", after.split(" ")[at] ?? "");
}

function narrowing(comparison: Comparison, before: string, after: string): string | undefined {
  const words = narrowingWords(comparison, before, after);
  if (words !== undefined) return words;
  const ignoresStatus = /^\t@?-\S.*|^set \+e/m;
  if (!ignoresStatus.test(before) && ignoresStatus.test(after)) return ignoresStatus.exec(after)?.[0];
  const checkers = (script: string): number =>
    script.split(/&&|[;\n]/).filter((part) => !/^\s*@?echo\b/.test(part) && part.search(CHECKER) >= 0).length;
  if (checkers(after) < checkers(before)) return after.trim() || "removed";
  const olds: string[] = before.match(SELECTION) ?? [];
  const nows: string[] = after.match(SELECTION) ?? [];
  const selected = nows.find((word) => !olds.includes(word));
  if (checkers(after) > checkers(before)) return undefined;
  if (selected === undefined) return namesOneFolder(before, after) ? after : undefined;
  return (ranFewer(comparison) ?? olds.every((old) => picksPart(old, selected))) ? selected : undefined;
}

export function holdsScripts(path: string): boolean {
  return /^(?:package\.json|.*(?:ake|ust)file|.*\.sh)$/.test(basename(path)) && basename(path) !== "Rakefile";
}

/** The words that narrow a script which the check runs, by its own name or through another script. */
export function narrowedScript(comparison: Comparison, file: ChangedText): string | undefined {
  const [before, after] = [scriptsOf(file.path, file.before), scriptsOf(file.path, file.after)];
  const wordsOf = (command: string): string[] => command.split(/[^\w:.-]+/);
  const run = new Set(["", ...wordsOf(comparison.green.command.replace(/^npm t\b/, "npm test"))]);
  for (const name of run) {
    if (after.has(name))
      for (const word of [`pre${name}`, `post${name}`, ...wordsOf(after.get(name) ?? "")]) run.add(word);
  }
  for (const [name, script] of before) {
    const isRun = run.has(name) || file.path.endsWith(".sh");
    const now = after.get(name);
    const words = isRun && now !== undefined && now !== script ? narrowing(comparison, script, now) : undefined;
    if (words !== undefined) return words;
  }
  return undefined;
}
