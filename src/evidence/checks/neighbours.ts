import { names, type SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { hasTrait } from "../../shell/programs.ts";
import { EXPANSION } from "../../shell/status.ts";
import type { RunnerSummary } from "./formats.ts";
import { isSourceFile } from "./places.ts";

/** These cannot be why a line failed, or only hand on another command's failure. */
const BLAMELESS = names("echo printf true false : exit export set unset sleep pwd eval");
/** These print an error under their own name when they fail. */
const SELF_REPORTING = names(
  "cd pushd popd cat tee head tail sed mkdir rm cp mv touch chmod ln ls wc sort source . bash sh zsh",
);

/** The commands that may have caused a non-zero exit code. */
export function suspectsOf(commands: readonly SimpleCommand[], lines: readonly string[]): SimpleCommand[] {
  return suspectsAmong(
    commands.filter(({ canFailLine }) => canFailLine),
    lines,
  );
}

/** Those of the commands that may have failed. */
export function suspectsAmong(commands: readonly SimpleCommand[], lines: readonly string[]): SimpleCommand[] {
  const complaining = new Set(
    lines.flatMap((line) => /^(?:\S*sh: (?:line \d+: |\d+: )?|zsh:)?([a-z]+):(?:\d+:)? /.exec(line)?.[1] ?? []),
  );
  return commands.filter(({ program, args }) => {
    if (program === "" || BLAMELESS.includes(program)) return false;
    if (program === "git") return complaining.has("fatal") || complaining.has("error") || args.some(asksForStatus);
    const runsScript = /^(source|\.|\w*sh)$/.test(program);
    if (runsScript && /\.sh$/.test(args[0] ?? "")) return true;
    return !SELF_REPORTING.includes(program) || (!runsScript && complaining.has(program));
  });
}

function asksForStatus(arg: string): boolean {
  return /^(--exit-code|--quiet|--check|commit|grep|merge|pop)$/.test(arg);
}

/** No other command of the line, its filters apart, is likely to have printed an error or stopped it from running. */
export function isOnlyErrorSource(
  check: SimpleCommand,
  commands: readonly SimpleCommand[],
  lines: readonly string[],
): boolean {
  const others = commands.filter((other) => other !== check && !other.readsPipe);
  return suspectsAmong(others, lines).length === 0;
}

/** The output with blanks for the lines that the command line prints itself. */
export function withoutEchoes(lines: readonly string[], commands: readonly SimpleCommand[]): string[] {
  const shape = (text: string): string => text.replace(EXPANSION, "").replace(/\d+/g, "").trim();
  const echoed = new Set(commands.flatMap(({ program, args }) => (program === "echo" ? shape(args.join(" ")) : [])));
  return lines.map((text) => (echoed.size > 0 && echoed.has(shape(text)) ? "" : text));
}

/** A summary may have come from another command of the line. */
export function mayBeFromOtherCommand(
  summary: RunnerSummary,
  check: SimpleCommand,
  commands: readonly SimpleCommand[],
): boolean {
  return commands.some((other) => quotes(other, summary.line)) || !otherFiles(check, commands).every(isSourceFile);
}

export function printsOtherFiles(check: SimpleCommand, commands: readonly SimpleCommand[]): boolean {
  return otherFiles(check, commands).length > 0;
}

/** The files that the line prints, besides those in which it keeps the check's output. */
function otherFiles(check: SimpleCommand, commands: readonly SimpleCommand[]): string[] {
  const logs = commands
    .filter((command) => command === check || inOnePipeline(check, command))
    .flatMap((command) => fileEffects(command).writes);
  return commands
    .filter((other) => other !== check && hasTrait(other, "viewer", "grep"))
    .map(fileEffects)
    .flatMap(({ reads, unresolved, changesFiles }) => (changesFiles ? [] : [...reads, ...unresolved]))
    .filter((path) => !logs.includes(path));
}

function quotes({ args, stdin = "", redirectsOut }: SimpleCommand, line: string): boolean {
  const squeeze = (text: string): string => text.replace(/\\[nt]|[\s=]/g, "");
  const said = squeeze(line);
  // A bare "OK" is too common to look for; unittest's follows the seconds of "Ran 3 tests in 0.1s".
  return (
    redirectsOut.length === 0 && squeeze(args.join("") + stdin).includes(said.startsWith("OK") ? `s${said}` : said)
  );
}

function inOnePipeline(first: SimpleCommand, second: SimpleCommand): boolean {
  return first.pipeline !== undefined && first.pipeline === second.pipeline;
}
