import { type Command, Option } from "commander";
import { diagnose } from "../../setup/doctor/doctor.ts";
import { printReport } from "./check-rows.ts";
import { INSTALLERS } from "./installers.ts";
import { providerOption } from "./options.ts";
import { printJson } from "./output.ts";
import { existingProject, projectOption, type SetupFlags } from "./setup-options.ts";
import { here } from "./surroundings.ts";

interface Flags extends SetupFlags {
  readonly json?: boolean;
  readonly live?: boolean;
  readonly mcp?: boolean;
}

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("check what is set up, and say how to mend each fault")
    .addOption(projectOption())
    .option("--live", "also ask the judge six known questions; shows answers, latency and cost")
    .option("--mcp", "check the MCP server even if this project does not use it")
    .addOption(providerOption("check the server with this provider"))
    .option("--command <path>", "check this jev executable's server (default: this copy's)")
    .option("--json", "print JSON (the default when stdout is not a terminal)")
    .option("--no-json", "print text")
    // jev-layer's scripts pass the same flags to every setup command.
    .addOption(new Option("--force").hideHelp())
    .action(printDiagnosis);
}

async function printDiagnosis(flags: Flags): Promise<void> {
  const { json = !process.stdout.isTTY, command, provider, live, mcp } = flags;
  const report = await diagnose(
    { ...here(), cwd: await existingProject(flags), command, provider, live, mcp },
    INSTALLERS,
  );
  if (json) printJson(report);
  else printReport(report);
  if (!report.ok) process.exitCode = 1;
}
