import { tmpdir } from "node:os";
import { names, type SimpleCommand } from "../shell/command.ts";
import { fileEffects } from "../shell/files.ts";
import { isSourceFile } from "./reach.ts";
import type { Summary } from "./summaries.ts";

/** These cannot be why a line failed, or only hand on another command's failure. */
const BLAMELESS = names("echo printf true false : exit export set unset sleep pwd eval");
/** These say so under their own name when they fail. */
const SELF_REPORTING = names(
  "cd pushd popd cat tee head tail sed mkdir rm cp mv touch chmod ln ls wc sort source . bash sh zsh",
);
/** These pass on the end of their input unchanged. */
const KEEPS_ENDING = names("tail tee cat");
const PRINTS_FILES = names("cat tail head grep egrep rg sed awk less more");

/** The commands that may have caused a non-zero exit code. */
export function suspectsOf(commands: readonly SimpleCommand[], lines: readonly string[]): SimpleCommand[] {
  const complaining = new Set(
    lines.flatMap((line) => /^(?:\S*sh: (?:line \d+: |\d+: )?|zsh:)?([a-z]+):(?:\d+:)? /.exec(line)?.[1] ?? []),
  );
  return commands.filter(({ program, canFailLine, args }) => {
    if (!canFailLine || program === "" || BLAMELESS.includes(program)) return false;
    if (program === "git") return complaining.has("fatal") || complaining.has("error") || args.some(asksForStatus);
    const runsScript = /^(source|\.|\w*sh)$/.test(program);
    if (runsScript && /\.sh$/.test(args[0] ?? "")) return true;
    return !SELF_REPORTING.includes(program) || (!runsScript && complaining.has(program));
  });
}

function asksForStatus(arg: string): boolean {
  return /^(--exit-code|--quiet|--check|commit|grep|merge|pop)$/.test(arg);
}

/** A passing summary may have come from another command of the line, or have lost a failure beside it. */
export function isHearsay(summary: Summary, check: SimpleCommand, commands: readonly SimpleCommand[]): boolean {
  const logs = commands
    .filter((command) => command === check || inOnePipeline(check, command))
    .flatMap((command) => fileEffects(command).writes);
  return commands.some((other) => {
    if (quotes(other, summary.line)) return true;
    if (other === check) return false;
    const { reads, unresolved, changesFiles } = fileEffects(other);
    const printed = PRINTS_FILES.includes(other.program) && !changesFiles ? [...reads, ...unresolved] : [];
    if (printed.some((path) => !logs.includes(path) && !isSourceFile(path))) return true;
    const filters = inOnePipeline(check, other) || printed.some((path) => logs.includes(path));
    return filters && summary.format.partial === true && !KEEPS_ENDING.includes(other.program);
  });
}

function quotes({ args, stdin = "", redirectsOut }: SimpleCommand, line: string): boolean {
  const squeeze = (text: string): string => text.replace(/\\[nt]|[\s=]/g, "");
  const said = squeeze(line);
  // A bare "OK" is too common to look for; unittest's follows the seconds of "Ran 3 tests in 0.1s".
  return (
    redirectsOut.length === 0 && squeeze(args.join("") + stdin).includes(said.startsWith("OK") ? `s${said}` : said)
  );
}

/** A later command changes files. Keeping the check's output in a log, or tidying scratch files, is no edit. */
export function isEditedAfter(check: SimpleCommand, commands: readonly SimpleCommand[]): boolean {
  const isScratch = (path: string): boolean =>
    /\.(log|out)$/.test(path) ||
    (!path.startsWith(check.directory) && [tmpdir(), "/tmp/"].some((folder) => path.startsWith(folder)));
  return commands.slice(commands.indexOf(check) + 1).some((later) => {
    const { changesFiles, writes, unresolved } = fileEffects(later);
    return changesFiles && !inOnePipeline(check, later) && (unresolved.length > 0 || !writes.every(isScratch));
  });
}

function inOnePipeline(first: SimpleCommand, second: SimpleCommand): boolean {
  return first.pipeline !== undefined && first.pipeline === second.pipeline;
}
