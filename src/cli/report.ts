import { homedir } from "node:os";
import type { Command } from "commander";
import { loadConfig } from "../config/load.ts";
import { errorMessage } from "../files/read.ts";
import { reportLines, sessionCount } from "../ledger/report-lines.ts";
import { reportOnSaved } from "../ledger/saved-sessions.ts";
import { oneLine } from "../text/terminal.ts";

const NONE_FOUND =
  "No saved session was found. Run this where the agent was started, or name session files or folders.";

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .description("add up notes, waits and cost over saved sessions, subagents' included")
    .argument("[sessions...]", "session files, or folders of them (default: this project's)")
    .option("--json", "print the figures as JSON")
    .action((paths: string[], { json = false }: { json?: boolean }) =>
      printReport(paths, json).catch((error: unknown) => {
        console.error(oneLine(errorMessage(error)));
        process.exitCode = 1;
      }),
    );
}

async function printReport(paths: readonly string[], json: boolean): Promise<void> {
  const around = { cwd: process.cwd(), home: homedir(), env: process.env };
  // Of the settings, only what counts as a check is used.
  const { config, warnings } = await loadConfig({ ...around, projectTrusted: true, maintain: false });
  for (const warning of warnings) console.error(warning);
  const report = await reportOnSaved({ ...around, config, paths, warn: console.error });
  if (report.sessions === 0) console.error(NONE_FOUND);
  if (json) console.log(JSON.stringify(report, null, 2));
  else if (report.sessions > 0) console.log(reportLines(report, sessionCount(report)).join("\n"));
}
