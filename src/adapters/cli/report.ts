import type { Command } from "commander";
import { reportLines, sessionCount } from "../../features/usage/report-lines.ts";
import { reportOnSaved } from "../../features/usage/saved-sessions.ts";
import { everyArchive } from "./archive.ts";
import { printJson } from "./output.ts";
import { here, loadSettings } from "./surroundings.ts";

const NONE_FOUND =
  "No saved session was found. Run this where the agent was started, or name session files or folders.";

export function addReportCommand(program: Command): void {
  program
    .command("report")
    .summary("add up what Jev said, cost and saved")
    .description("add up notes, waits and cost over saved sessions, subagents' included")
    .argument("[sessions...]", "session files, or folders of them (default: this project's)")
    .option("--json", "print the figures as JSON")
    .action(printReport);
}

async function printReport(paths: readonly string[], { json }: { json?: boolean }): Promise<void> {
  // Of the settings, only what counts as a check is used.
  const { config } = await loadSettings();
  const archive = everyArchive(here(), console.error);
  const report = await reportOnSaved({ ...here(), archive, config, paths, warn: console.error });
  if (report.sessions === 0) console.error(NONE_FOUND);
  if (json) printJson(report);
  else if (report.sessions > 0) console.log(reportLines(report, sessionCount(report)).join("\n"));
}
