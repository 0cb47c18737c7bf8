import { homedir } from "node:os";
import { type Command, Option } from "commander";
import { installLayer } from "../setup/install.ts";
import { printOutcome, projectOf, projectOption, providerOption, type SetupFlags } from "./setup-options.ts";

export function addInstallCommand(program: Command): void {
  installs(program.command("install").description("create .jev/config.json, the MCP server's settings for a project"));
}

export function addInitCommand(program: Command): void {
  installs(program.command("init").description("set up a project, as install does"));
}

function installs(command: Command): void {
  command
    .addOption(projectOption())
    .addOption(providerOption("the judge to write into the config; demo is the embedded one"))
    .option("--force", "back up an existing config, and start again from the defaults")
    // jev-layer's scripts pass the same flags to every setup command.
    .addOption(new Option("--command <path>").hideHelp())
    .action(async (flags: SetupFlags) =>
      printOutcome(await installLayer({ ...flags, project: projectOf(flags), home: homedir() })),
    );
}
