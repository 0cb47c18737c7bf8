#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { errorCode, errorMessage } from "../files/read.ts";
import { oneLine } from "../text/terminal.ts";

const FAILED = 1;
const MISUSED = 2;

/** In the order of the help. Only the command that was typed is loaded: a harness waits for `jev mcp` at every start. */
const COMMANDS: Readonly<Record<string, () => Promise<(program: Command) => void>>> = {
  install: async () => (await import("./install.ts")).addInstallCommand,
  init: async () => (await import("./install.ts")).addInitCommand,
  add: async () => (await import("./add.ts")).addAddCommand,
  doctor: async () => (await import("./doctor.ts")).addDoctorCommand,
  mcp: async () => (await import("./mcp.ts")).addMcpCommand,
  cli: async () => (await import("./route.ts")).addRouteCommand,
  replay: async () => (await import("./replay.ts")).addReplayCommand,
  audit: async () => (await import("./audit.ts")).addAuditCommand,
  report: async () => (await import("./report.ts")).addReportCommand,
  search: async () => (await import("./search.ts")).addSearchCommand,
  tls: async () => (await import("./tls.ts")).addTlsCommand,
  trust: async () => (await import("./trust.ts")).addTrustCommand,
};

const EPILOGUE = `
Examples:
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

try {
  const typed = Object.entries(COMMANDS).filter(([name]) => name === process.argv[2]);
  for (const [, load] of typed.length > 0 ? typed : Object.entries(COMMANDS)) (await load())(program);
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof CommanderError)) console.error(oneLine(errorMessage(error)));
  process.exitCode = exitCodeOf(error);
}
