import { names, operands, type SimpleCommand } from "../../shell/command.ts";
import { programName } from "../../shell/wrappers.ts";
import type { CheckKind, CheckPattern } from "./check.ts";
import { matchesPattern } from "./pattern.ts";
import { RUNNERS, type Runner } from "./runners.ts";

/** Tools whose operands are tasks that the project names itself. */
const TASK_RUNNERS = names(
  "make gmake ninja just task rake gradle gradlew turbo nx lerna composer mise grunt gulp ant",
);
/** What these run is set in the project's files too, though their operands are not plain task names. */
const RUNS_PROJECT_STEPS = names("npm pnpm yarn bun tox nox pre-commit mvn mvnw");
const TASK_VALUED = names("-C -f -p -x -F --directory --file --filter --project-dir --exclude-task --tests --scope");
const TASK_KINDS: readonly (readonly [CheckKind, RegExp])[] = [
  ["typecheck", /^(type ?check|check types?|test types?|types|tsc|mypy|pyright)\b/],
  ["lint", /^(lint|eslint|clippy|vet|rubocop|detekt)\b|\b(format|fmt|prettier|spotless|ktlint) check$|\blint$/],
  ["build", /^(build|compile|assemble|all$)/],
  ["test", /^(run )?(unit ?|integration |e2e |connected |jvm )?(tests?|specs?)\b|^(e2e|coverage)$/],
  ["build", /^(check|verify|validate|ci)\b/],
];
/** `test:setup` and `build:clean` check nothing. */
const CHORE = /\b(setup|clean|install|deps|prepare|seed|init|list|gen|generate|report|open|data|fixtures|server?)\b/;
const ONLY_DESCRIBES =
  /^(--(help|version|collect-only|collectonly|list|list-tests|dry-run|dryrun|dry|just-print)(=|$)|-h$|-version$)/;
const SKIPS_TESTS = /^(-DskipTests(=true)?|-Dmaven\.test\.skip(=true)?|--no-run)$/;
const OTHER_VERB = /^(run|help|add|install|new|create|get|doc|mod|tool|init|generate|g)$/;
const INTERPRETERS = names("python node tsx ts-node ruby php perl bash sh zsh");
const INSTALLED_PROGRAM =
  /^\/(usr|bin|sbin|opt)\/|(^|\/)(node_modules|\.?venv|vendor|\.local|\.cargo)\/|(^|\/)(gradlew|mvnw)$/;

export interface Recognised {
  readonly kind: CheckKind;
  /** A script of the project's own, which is a test only if a runner's summary is in the output. */
  readonly needsSummary?: true;
  /** The file or folder of that script, as typed. */
  readonly script?: string;
}

/** What kind of check a command is, if any. The user's patterns come first. */
export function recognise(command: SimpleCommand, patterns: readonly CheckPattern[]): Recognised | undefined {
  if (command.args.some((arg) => ONLY_DESCRIBES.test(arg))) return undefined;
  const forms = scriptOf(command) === undefined ? command.forms : [...command.forms, command.args];
  const configured = patterns.find(({ pattern }) => forms.some((words) => matchesPattern(words, pattern)));
  if (configured !== undefined) return { kind: configured.kind };

  const kind = builtInKind(command);
  if (kind === "test" && command.args.some((arg) => SKIPS_TESTS.test(arg))) return { kind: "build" };
  if (kind !== undefined) return { kind };
  const script = ownProgram(command);
  if (script !== undefined) return { kind: "test", needsSummary: true, script };
  const isScript = INTERPRETERS.includes(command.program) || /\.(py|rb|[cm]?[jt]s|sh)$/.test(command.program);
  const isNestedShell = /^(ba|z)?sh$/.test(command.program) && scriptOf(command) === undefined;
  return isScript && !isNestedShell ? { kind: "test", needsSummary: true } : undefined;
}

/** The script, program or package of the project's own that a command runs. Code in the line itself is none. */
export function ownProgram(command: SimpleCommand): string | undefined {
  const { program, args, manager, forms } = command;
  if (/^(go|cargo|deno|dotnet|swift)$/.test(program)) {
    const [verb, first = "."] = operands(args.slice(0, args.includes("--") ? args.indexOf("--") : undefined));
    return verb !== "run" || first.includes("@") ? undefined : /^(go|deno)$/.test(program) ? first : ".";
  }
  if (program === "java") return args.find((arg) => /\.(java|jar)$/.test(arg));
  if (INTERPRETERS.includes(program)) {
    const script = scriptOf(command);
    const isInline = args
      .slice(0, args.indexOf(script ?? ""))
      .some((arg) => /^(-[a-z]{0,3}[epE]|--eval|--print|-)$/.test(arg));
    return isInline && !/sh$/.test(program) ? undefined : script;
  }
  const path = forms.at(-1)?.[0] ?? "";
  if (manager === undefined ? !path.includes("/") : !/\.[cm]?[jt]sx?$/.test(path)) return undefined;
  return INSTALLED_PROGRAM.test(path) ? undefined : path;
}

export function isKnownTool(program: string): boolean {
  return RUNNERS_BY_PROGRAM.has(program);
}

/** It runs a package script or a task, whose own commands the line does not show. */
export function runsTask({ program, manager }: SimpleCommand): boolean {
  return TASK_RUNNERS.includes(program) || (manager !== undefined && !isKnownTool(program));
}

/** The same question for a check's saved line, which does not show whether `yarn x` is a script. Errs towards yes. */
export function mayRunTask(line: string): boolean {
  const program = programName(line.split(" ", 1)[0] ?? "");
  return TASK_RUNNERS.includes(program) || RUNS_PROJECT_STEPS.includes(program) || /\.sh\b/.test(line);
}

/** It runs a script in each package of a workspace, and a failing one need not be the last. */
export function spansPackages({ program, manager, forms, packages }: SimpleCommand): boolean {
  if (/^(turbo|nx|lerna)$/.test(program)) return true;
  const isMany = (word: string): boolean => /^(--workspaces|-ws|--ws|workspaces|--recursive)$/.test(word);
  const words = forms.flat();
  const isWide = words.some(isMany) || (manager === "pnpm" && words.includes("-r"));
  return manager !== undefined && (isWide || packages.length > 1 || packages.some((name) => /\*|\.\.\./.test(name)));
}

const RUNNERS_BY_PROGRAM = new Map<string, Runner[]>();
for (const runner of RUNNERS) {
  for (const program of names(runner.programs)) {
    RUNNERS_BY_PROGRAM.set(program, [...(RUNNERS_BY_PROGRAM.get(program) ?? []), runner]);
  }
}

function builtInKind(command: SimpleCommand): CheckKind | undefined {
  const { program, args, manager } = command;
  if (program === "curl") return args.some(isFailOption) ? "behavior" : undefined;
  if (TASK_RUNNERS.includes(program) || (program === "deno" && args[0] === "task"))
    return taskRunnerKind(program, args);
  const script = scriptOf(command);
  const name = script?.slice(script.lastIndexOf("/") + 1) ?? program;
  const rest = script === undefined ? args : args.slice(args.indexOf(script) + 1);
  const rows = RUNNERS_BY_PROGRAM.get(name.toLowerCase()) ?? [];
  if (rows.length > 0) return rows.map((row) => runnerKind(row, rest)).find((kind) => kind !== undefined);
  if (program === "ruby" && /_(test|spec)\.rb$/.test(name)) return "test";
  if (manager !== undefined) return /\.\w+$/.test(program) ? undefined : taskKind(program);
  // A project's own entry point, such as `bin/test` or `./run_tests.sh`. A bare `test` is the shell's.
  const path = script ?? command.forms.at(-1)?.[0] ?? "";
  const isOwn = (script !== undefined || path.includes("/")) && !/^(\/usr)?\/bin\//.test(path);
  const entry = /^(run[-_]?tests?(\.\w+)?|(tests?|doctest|lint|typecheck|build)(\.sh)?)$/.test(name);
  return isOwn && entry ? taskKind(name.replace(/^(run[-_]?|doc)/, "")) : undefined;
}

/** The file that an interpreter is told to run. */
function scriptOf({ program, args }: SimpleCommand): string | undefined {
  if (!INTERPRETERS.includes(program) || args.some((arg) => /^(--test|--check|-[a-z]{0,4}c)$/.test(arg)))
    return undefined;
  return operands(args, names("-e -W -X -I -r --import --require"))[0];
}

function runnerKind({ kind, verbs = {}, unless, needs }: Runner, args: readonly string[]): CheckKind | undefined {
  const has = (list: string | undefined, words: readonly string[]): boolean =>
    list !== undefined && names(list).some((name) => words.includes(name));
  if (has(unless, args) || (needs !== undefined && !has(needs, args))) return undefined;
  const words = operands(args, names("-C -p -pl -f --manifest-path --package --bin")).filter((word) => word[0] !== "+");
  // In `cargo run test` and `go help build` the word belongs to another subcommand.
  const isOwnVerb = Object.values(verbs).some((list) => has(list, words.slice(0, 1)));
  if (!isOwnVerb && OTHER_VERB.test(words[0] ?? "")) return kind;
  const kinds: readonly CheckKind[] = ["test", "lint", "typecheck", "build"];
  return kinds.find((candidate) => has(verbs[candidate], words)) ?? kind;
}

function taskRunnerKind(program: string, args: readonly string[]): CheckKind | undefined {
  if (args.includes("-n") || args.includes("-T")) return undefined;
  const tasks = operands(args, TASK_VALUED).filter((word) => !/=|^\d+$|^\$/.test(word));
  if (tasks.length === 0) return /^(g?make|ninja)$/.test(program) ? "build" : undefined;
  if (/^(help|install|require|add|generate|g)$/.test(tasks[0] ?? "")) return undefined;
  const kinds = tasks.map((task) => {
    const name = /^(gradlew?|nx)$/.test(program) ? task.slice(task.lastIndexOf(":") + 1) : task;
    // By the conventions of GNU make and Gradle, `check` runs the tests.
    return name === "check" && /^(g?make|gradlew?)$/.test(program) ? "test" : taskKind(name);
  });
  return kinds.includes("test") ? "test" : kinds.find((kind) => kind !== undefined);
}

function taskKind(name: string): CheckKind | undefined {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .replace(/[-_:.]/g, " ")
    .toLowerCase();
  return CHORE.test(words) ? undefined : TASK_KINDS.find(([, pattern]) => pattern.test(words))?.[0];
}

function isFailOption(arg: string): boolean {
  return /^(--fail(-with-body)?|-[sSLkviI]{0,6}f[a-zA-Z]{0,6})$/.test(arg);
}

/** A watch mode never ends by itself, so its exit code says nothing about the code. */
export function watches({ program, args, manager }: SimpleCommand): boolean {
  if (manager !== undefined && /[:-](watch|ui|dev)$/.test(program)) return true;
  if (program === "vitest" && /^(watch|dev)$/.test(args[0] ?? "")) return true;
  return args.some((arg) => /^--(watch|watchAll|continuous)(=true)?$/.test(arg) || (arg === "-w" && program === "tsc"));
}
