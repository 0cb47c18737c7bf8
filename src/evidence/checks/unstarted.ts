import { basename } from "node:path";
import { anyOf, captured } from "../../lib/text/match.ts";
import type { SimpleCommand } from "../../shell/command.ts";
import { runsTask } from "./recognise.ts";

/** A shell or an interpreter could not find what the group names. */
const MISSING = anyOf(
  /^(?:\S*sh|env|timeout|xargs|g?make(?:\[\d+\])?): (?:line \d+: |\d+: |failed to run command )?['‘]?([^\s'’]+?)['’]?: (?:(?:command )?not found|No such file or directory|Permission denied|명령을 찾을 수 없|未找到命令)/,
  /^zsh:(?:\d+:)? (?:command not found|no such file or directory): (\S+)|^'(\S+)' is not recognized as/,
  /^\S*python[\d.]*: (?:No module named (\S+)|can't open file '([^']+)')|^ruby: No such file or directory -- (\S+)/,
  /^Error: Cannot find module '(\/[^']+)'$|^Could not find '([^']+)'$|^Could not open input file: (\S+)/,
  /^error: (?:Failed to spawn|no such (?:sub)?command): `([^`]+)`|^bundler: command not found: (\S+)|exec: "([^"]+)": executable file not found/,
  /^stat (\S+): (?:directory not found|no such file)|^ModuleNotFoundError: No module named '(pytest)'/,
);

/** A launcher or a runner says in its own words that it found nothing to start. */
const NOTHING_TO_START = anyOf(
  /^npm (?:ERR!|error) (?:Missing script|To see a list of scripts|enoent Could not read package|could not determine executable|No workspaces found)/,
  /^ERR_PNPM_(?:NO_SCRIPT|NO_IMPORTER|NO_PKG_MANIFEST|RECURSIVE_RUN_NO_SCRIPT)|Command "\S+" not found|^error: Script not found/,
  /^g?make: \*\*\* No (?:rule to make target \S+ +Stop|targets specified)|^Don't know how to build task|^error: Justfile does not contain/,
  /^ERROR: (?:file or directory )?not found: |^ImportError: Start directory is not importable|^No files matching the pattern /,
  /^error: (?:could not find `Cargo\.toml`|no test target named|package ID specification .* did not match|manifest path .* does not exist)/,
  /^go: (?:cannot find main module|go\.mod file not found)|^(?:pattern \S+ )?directory prefix \S+ does not contain main module|^no Go files in /,
  /there is no POM in this directory|^Task '\S+' not found in |^error TS(?:5057|5058|6053): |^mypy: (?:error: )?(?:can't|cannot) read file/,
  /^Cannot connect to the Docker daemon|^service "\S+" is not running|^no such service: |^Error response from daemon: /,
);

/** What a launcher adds when its task fails. */
const LAUNCHER = /^(?:g?make\b|npm |ELIFECYCLE|ERR_PNPM|WARN |error\b|info |[>$] |$)/;

/** Whether the output says that the command's runner, script or path is not there. */
export function isMissing(command: SimpleCommand, lines: readonly string[]): boolean {
  const words = command.forms.flat().map((word) => basename(word));
  const ending = lines.findLastIndex((line) => !LAUNCHER.test(line));
  return lines.some((line, at) => {
    const name = captured(MISSING, line);
    if (name === undefined) return NOTHING_TO_START.test(line);
    if (words.includes(basename(name))) return true;
    // A task's commands are not in the line. The missing one is the task's if the launcher echoed it, or if the error
    // ends the output.
    const isTasksOwn = at >= ending || lines[at - 1]?.startsWith(`> ${name}`) || lines[at - 2]?.startsWith(`> ${name}`);
    return runsTask(command) && isTasksOwn === true && /^(?:\S*sh|g?make\S*):|python[\d.]*: /.test(line);
  });
}

/** unittest reports a label that names nothing as one failing test. A module that the tests import is no label. */
export function namesUnknownLabel({ args }: SimpleCommand, lines: readonly string[]): boolean {
  const isLabel = (name: string): boolean => args.some((arg) => arg === name || arg.startsWith(`${name}.`));
  const missing = lines.flatMap((line) => /^ModuleNotFoundError: No module named '([\w.]+)'$/.exec(line)?.[1] ?? []);
  return missing.length > 0 && missing.every(isLabel) && lines.some((line) => line.startsWith("Ran 1 test in "));
}
