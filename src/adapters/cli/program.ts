import { Command, CommanderError, Help } from "commander";
import manifest from "../../../package.json" with { type: "json" };
import { debugFile, logError, logStart } from "../../lib/debug/log.ts";
import { errorCode, errorMessage } from "../../lib/text/error.ts";
import { inert, oneLine } from "../../lib/text/terminal.ts";
import { EXIT_CODES, FAILED, MISUSED } from "./exit-codes.ts";

export type CommandLoader = () => Promise<(program: Command) => void>;

const ABOUT = 'Jev watches a coding agent, and tells you when its "done" is not true.';

const EPILOGUE = `
Examples:
  jev search "retry on 429"   find code by what it does
  jev log -- npm test         run the tests, and print the key lines
  jev help audit              list a command's options

In the agent, /jev help lists the commands of a session.

Exit codes (jev log passes on its command's):
${EXIT_CODES.map(([code, meaning]) => `  ${String(code).padEnd(5)}${meaning}`).join("\n")}`;

function exitCodeOf(error: unknown): number {
  if (!(error instanceof CommanderError)) return FAILED;
  // "commander.error" is a command's own `command.error()`; the other codes are the parser's.
  return error.exitCode === 0 || error.code === "commander.error" ? error.exitCode : MISUSED;
}

export async function programWith(commands: readonly CommandLoader[]): Promise<Command> {
  const program = new Command("jev")
    .description(ABOUT)
    .usage("<command> [options] | --version")
    .version(manifest.version)
    .showHelpAfterError("Add --help to see what is accepted.")
    .addHelpText("after", EPILOGUE)
    .exitOverride();
  for (const load of commands) (await load())(program);
  // Set last, so that no command inherits it: the overview has one line for each, by name alone.
  return program.configureHelp({
    subcommandTerm: (command) => command.name(),
    visibleCommands: (parent) => new Help().visibleCommands(parent).filter((command) => command.name() !== "help"),
    formatItemList: (heading, items, helper) =>
      heading === "Options:" ? [] : new Help().formatItemList(heading, items, helper),
  });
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

  const log = debugFile();
  if (log !== undefined) console.error(`Writing a debug log to ${inert(log)}`);

  try {
    const program = await programWith(commands);
    program.hook("preAction", (_program, command) => logStart(`jev ${command.name()}`, manifest.version));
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
  const { here } = await import("./surroundings.ts");
  const { plugin, redact } = await openLayer(here());
  return plugin.valid ? redact : undefined;
}
