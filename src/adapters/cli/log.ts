import type { Command } from "commander";
import { createRedactor } from "../../config/redactor.ts";
import { type CapturedLog, captureCommand, captureLog } from "../../features/logs/capture.ts";
import { Excerpter, MAX_LINES } from "../../features/logs/excerpt.ts";
import { headline, type LogProgress, numbered, progressLine } from "../../features/logs/report.ts";
import { savedLines } from "../../features/logs/saved-log.ts";
import { DEFAULT_LINES, summarise } from "../../features/logs/summary.ts";
import { inert } from "../../lib/text/terminal.ts";
import { wrap } from "../../lib/text/wrap.ts";
import { joinWords } from "../../shell/command.ts";
import { MISUSED } from "./exit-codes.ts";
import { wholeNumber } from "./options.ts";
import { printJson } from "./output.ts";
import { loadSettings } from "./surroundings.ts";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
/** Where a line cannot be redrawn, as in CI, progress is printed this seldom. */
const QUIET_SECONDS = 10;
const ERASE_LINE = "\r\u001b[K";

interface Flags {
  readonly json?: boolean;
  readonly exitCode?: number;
  readonly maxLines: number;
}

export function addLogCommand(program: Command): void {
  program
    .command("log")
    .alias("tls")
    .summary("run a command, and print its key lines")
    .description("run a command, or read a log on stdin, and print its status and key lines")
    .usage("[options] [-- command...]")
    .argument("[command...]", "a program and its arguments, or one quoted line for the shell")
    .option("--json", "print the summary as JSON")
    .option("--exit-code <n>", "the exit code of the command that wrote the log on stdin", wholeNumber(0, 255))
    .option("--max-lines <n>", `most key lines, up to ${MAX_LINES}`, wholeNumber(1, MAX_LINES), DEFAULT_LINES)
    .action(async (words: string[], flags: Flags, log: Command) => {
      if (words.length === 0 && process.stdin.isTTY)
        log.error("Give a command, as in `jev log -- npm test`, or pipe a log in.", { exitCode: MISUSED });
      if (words[0]?.trim() === "") log.error("The command is empty.", { exitCode: MISUSED });
      if (words.length > 0 && flags.exitCode !== undefined)
        log.error("--exit-code is for a log on stdin. A command gives its own.", { exitCode: MISUSED });
      await printSummary(words, flags);
    });
}

async function printSummary(words: readonly string[], { json, maxLines, exitCode: given }: Flags): Promise<void> {
  const { config } = await loadSettings();
  if (!config.tls.enabled) throw new Error('Log summaries are off, so nothing was run. Set "tls.enabled" to true.');

  const redact = createRedactor(config, process.env);
  const { excerpt, ...outcome } =
    words.length > 0
      ? await run(words, redact)
      : { ...(await captureLog(process.stdin, new Excerpter(redact))), exitCode: given };
  const command = words.length > 1 ? joinWords(words) : words[0];
  const summary = summarise(excerpt, { exitCode: outcome.exitCode, command, maxLines, redact });
  process.exitCode = outcome.exitCode;
  if (json) printJson({ ...summary, ...outcome });
  else
    console.log([headline(summary, outcome), ...numbered(summary.lines), ...savedLines(outcome).map(inert)].join("\n"));
}

async function run(words: readonly string[], redact: (text: string) => string): Promise<CapturedLog> {
  const cancel = new AbortController();
  for (const signal of STOP_SIGNALS) process.on(signal, () => cancel.abort(signal));
  const { stderr } = process;
  const redraws = stderr.isTTY && process.env.TERM !== "dumb";
  let printedAt = 0;
  const show = (progress: LogProgress): void => {
    if (redraws) stderr.write(ERASE_LINE + wrap(progressLine(progress, redact), (stderr.columns || 80) - 1)[0]);
    else if (progress.seconds >= printedAt + QUIET_SECONDS) {
      printedAt = progress.seconds;
      console.error(progressLine(progress, redact));
    }
  };
  const command = words.length === 1 ? words.join("") : words;
  const captured = await captureCommand(
    { command, cwd: process.cwd(), stdin: "inherit", signal: cancel.signal },
    redact,
    show,
  );
  if (redraws) stderr.write(ERASE_LINE);
  return captured;
}
