import { type Command, Option } from "commander";
import { diagnose } from "../setup/doctor/doctor.ts";
import { reportLines, type Status } from "../setup/doctor/report.ts";
import { existingProject, here, projectOption, providerOption, type SetupFlags } from "./setup-options.ts";

/** Green, yellow and red. */
const COLOURS: Readonly<Record<Status, number>> = { ok: 32, warning: 33, error: 31 };

interface Flags extends SetupFlags {
  readonly json?: boolean;
  readonly live?: boolean;
}

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check configs, keys, trust, the plugin and the MCP server, and say how to mend each fault")
    .addOption(projectOption())
    .addOption(providerOption("check this provider, whatever the config says"))
    .option("--command <path>", "shake hands with this jev executable (default: this copy)")
    .option("--live", "also ask the plugin's judge six known questions; shows answers, latency and cost")
    .option("--json", "print JSON (the default when stdout is not a terminal)")
    .option("--no-json", "print text")
    // jev-layer's scripts pass the same flags to every setup command.
    .addOption(new Option("--force").hideHelp())
    .action(printDiagnosis);
}

async function printDiagnosis(flags: Flags): Promise<void> {
  const { json = !process.stdout.isTTY, command, provider, live } = flags;
  const report = await diagnose({ ...here(), cwd: await existingProject(flags), command, provider, live });
  console.log(json ? JSON.stringify(report, null, 2) : reportLines(report, paint).join("\n"));
  if (!report.ok) process.exitCode = 1;
}

export function paint(status: Status, text: string): string {
  // `hasColors` heeds NO_COLOR and TERM=dumb.
  return process.stdout.isTTY && process.stdout.hasColors() ? `\x1b[${COLOURS[status]}m${text}\x1b[0m` : text;
}
