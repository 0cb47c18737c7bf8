import { Command, CommanderError } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { debugFile, logError, logStart } from "../../lib/debug/log.ts";
import { errorCode, errorMessage } from "../../lib/text/error.ts";
import { inert, oneLine } from "../../lib/text/terminal.ts";

const FAILED = 1;
export const MISUSED = 2;

export type CommandLoader = () => Promise<(program: Command) => void>;

const EPILOGUE = `
Examples:
  jev init                      set up the plugin, step by step
  jev add codex                 offer Jev's tools to Codex in this project
  jev doctor                    check the setup, and say how to mend it
  jev search "retry on 429"     find code by what it does
  jev tls -- npm test           run a command and print its key lines
  jev help audit                list a command's options

Exit codes:
  0  done
  ${FAILED}  the command failed, or doctor found an error
  ${MISUSED}  the command line is wrong

jev tls passes on the exit code of its command.
Results go to stdout and warnings to stderr. NO_COLOR=1 turns colour off.`;

function exitCodeOf(error: unknown): number {
  if (!(error instanceof CommanderError)) return FAILED;
  // "commander.error" is a command's own `command.error()`; the other codes are the parser's.
  return error.exitCode === 0 || error.code === "commander.error" ? error.exitCode : MISUSED;
}

/** Runs the command line with these commands, and sets the exit code. */
export async function runCommandLine(commands: readonly CommandLoader[]): Promise<void> {
  // A reader that has seen enough, such as `head`, is no fault.
  process.stdout.on("error", (error) => {
    if (errorCode(error) === "EPIPE") process.exit();
    console.error(oneLine(`Could not write the output: ${errorMessage(error)}`));
    process.exit(FAILED);
  });
  process.stderr.on("error", () => {});

  const program = new Command("jev")
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError("Add --help to see what is accepted.")
    .addHelpText("after", EPILOGUE)
    .exitOverride();

  const log = debugFile();
  if (log !== undefined) console.error(`Writing a debug log to ${inert(log)}`);
  program.hook("preAction", (_program, command) => logStart(`jev ${command.name()}`, manifest.version));

  try {
    for (const load of commands) (await load())(program);
    await program.parseAsync();
  } catch (error) {
    process.exitCode = exitCodeOf(error);
    if (error instanceof CommanderError) return;
    console.error(oneLine(errorMessage(error)));
    if (log !== undefined) logError("the command", error, await usersRedactor().catch(() => undefined));
  }
}

/** Undefined while the settings have a fault, since a redaction may be lost. */
async function usersRedactor(): Promise<((text: string) => string) | undefined> {
  const { openLayer } = await import("../../router/layer.ts");
  const { plugin, redact } = await openLayer({ cwd: process.cwd(), env: process.env });
  return plugin.valid ? redact : undefined;
}
