import { type Command, Option } from "commander";
import { reportLines, type Status } from "../../features/settings/doctor-report.ts";
import { diagnose } from "../../setup/doctor/doctor.ts";
import { INSTALLERS } from "./installers.ts";
import { providerOption } from "./options.ts";
import { painter, printJson } from "./output.ts";
import { existingProject, projectOption, type SetupFlags } from "./setup-options.ts";
import { here } from "./surroundings.ts";

export const paint = painter<Status>({ ok: "green", warning: "yellow", error: "red" });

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
  const report = await diagnose({ ...here(), cwd: await existingProject(flags), command, provider, live }, INSTALLERS);
  if (json) printJson(report);
  else console.log(reportLines(report, paint).join("\n"));
  if (!report.ok) process.exitCode = 1;
}
