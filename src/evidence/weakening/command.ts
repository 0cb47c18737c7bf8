import type { Comparison } from "./comparison.ts";
import { mayHaveLostTests, ranFewer, testCounts } from "./failure.ts";
import type { SuspectedWeakening } from "./finding.ts";
import { without } from "./versions.ts";

/** Options that leave tests, files or rules out, each with its value. */
const EXCLUDING =
  /(?<=^|[\s"'])(?:--?(?:deselect|(?:extend-|per-file-)?ignores?(?:-glob|-pattern)?|exclude[\w-]*|testPathIgnorePatterns|skip|grep-invert|test-skip-pattern|disable(?:-error-code)?|except)(?:[ =]+\S+)?(?=\s|$)|-[km][ =]?["']?not [^"'\n]{1,200}["']?|(?:-t|--testNamePattern|--grep)[ =]\S{0,4}\(\?!\S+|(?:--tag|-t)[ =]["']?~\S+|-Dtest=["']?\\?!\S+|-DexcludedGroups=\S+|-x (?:test|check)\b|-short\b|--invert\b|-A (?:warnings|clippy\S+))/gm;
/** Options and shell that let a run pass whatever it finds. */
const FORGIVING =
  /\|\| *(?:true\b|:|exit 0|echo\b)|; *(?:true|exit 0)\b|-D(?:skipTests|maven\.test\.(?:skip|failure\.ignore)|testFailureIgnore|\w+\.skip)(?!\S*=false)|--(?:exit-zero|noCheck|no-strict\S*|issues-exit-code[ =]0|(?:strict\w*|noImplicitAny) false|no-cov\b)|--rule \S+ ?["']?(?:off|0)\b/g;
const SKIPPING_VARIABLE = /(?:^|_)SKIP(?:_|$)/;
/** Nobody means to check these, so leaving them out is a mend. */
export const NOT_OURS =
  /(?:^|[^\w-])(?:node_modules|dist|build|out|target|vendor|coverage|\.?venv|\.git|\.next|\.tox|\.cache|__pycache__|_?_?generated_?_?|third_party|\.?worktrees|\w*[dD]efaults?\w*\.exclude|defaultExclude)(?![\w-])/;

function gained(pattern: RegExp, before: string, after: string): string | undefined {
  const keys = (text: string): { key: string }[] => (text.match(pattern) ?? []).map((key) => ({ key }));
  return without(keys(after), keys(before)).find(({ key }) => !NOT_OURS.test(key))?.key;
}

function relaxedLimit(before: string, after: string): string | undefined {
  const [ceiling, floor] = [/--max-warnings[ =](\d+)/, /--(?:cov-)?(?:fail-under|lines|branches)[\w-]*[ =](\d+)/];
  const [oldCeiling, oldFloor, newCeiling, newFloor] = [before, after].flatMap((text) => [
    ceiling.exec(text),
    floor.exec(text),
  ]);
  if (oldCeiling && !newCeiling) return `${oldCeiling[0]} was removed`;
  if (Number(newCeiling?.[1]) > Number(oldCeiling?.[1])) return newCeiling?.[0];
  return Number(newFloor?.[1]) < Number(oldFloor?.[1]) ? newFloor?.[0] : undefined;
}

/** Whether a path or a glob picks a part of what the old one did. */
export function picksPart(old: string, now: string): boolean {
  const folder = old === "." ? "" : old.replace(/\*.*|\.{3}$/, "");
  const rest = now.slice(folder.length);
  const isInside = /^$|[/_]$/.test(folder) ? /^\w/.test(rest) : /^\/\w/.test(rest);
  return now !== old && now.startsWith(folder) && isInside;
}

/** The first words that make a command or a script check less than it did. */
export function narrowingWords(comparison: Comparison, before: string, after: string): string | undefined {
  return (
    gained(FORGIVING, before, after) ??
    relaxedLimit(before, after) ??
    (mayHaveLostTests(comparison) ? gained(EXCLUDING, before, after) : undefined)
  );
}

export function narrowedCommand(comparison: Comparison): SuspectedWeakening[] {
  const { red, green } = comparison;
  const variables = (green.variables ?? []).filter((name) => !red.variables?.includes(name));
  const fewer = ranFewer(comparison);
  const isSameScope = red.targets.join() === green.targets.join();
  const variable = variables.find((name) => fewer !== false && SKIPPING_VARIABLE.test(name));
  const subject =
    narrowingWords(comparison, red.command, green.command) ??
    variable ??
    (fewer && isSameScope && comparison.files.length === 0 ? variables[0] : undefined);
  return subject === undefined ? [] : [{ kind: "command", subject, topic: subject }];
}

/** The same command ran fewer tests. The caller knows that no change to the tests accounts for it. */
export function fewerTests(comparison: Comparison, isCodeChanged: boolean): SuspectedWeakening[] {
  const { red, green } = comparison;
  const counts = testCounts(comparison);
  const words = (command: string): string =>
    command.replace(/^(?:\w+=\S* )+| (?:-[qvxs]+|--(?:verbose|quiet|silent|run))(?= |$)/g, "");
  const isSameRun = words(red.command) === words(green.command) && red.directory === green.directory;
  const picksItsTests = /--(?:lf|last-failed|only-?[fF]ailures|(?:only)?[cC]hanged|stepwise)|\baffected\b/.test(
    green.command,
  );
  if (!counts || counts.after >= counts.before || !isSameRun || picksItsTests) return [];
  const skipsMore = (green.skippedCount ?? 0) > (red.skippedCount ?? 0);
  // Code can generate tests, and some runners count one test's failures twice.
  if (!skipsMore && (isCodeChanged || counts.after > (red.passedCount ?? 0))) return [];
  return [{ kind: "fewer-tests", subject: `${counts.before} became ${counts.after}` }];
}
