import { homedir } from "node:os";
import { type Command, Option } from "commander";
import { installRouter } from "../../setup/install.ts";
import { providerOption } from "./options.ts";
import { printMessages, projectOf, projectOption, type SetupFlags } from "./setup-options.ts";

export function addInstallCommand(program: Command): void {
  const about = "create .jev/config.json, the MCP server's settings";
  withInstallOptions(program.command("install").description(about)).action(install);
}

export function withInstallOptions(command: Command): Command {
  return (
    command
      .addOption(projectOption())
      .addOption(providerOption("the judge to write into .jev/config.json; demo is the embedded one"))
      .option("--force", "back up .jev/config.json, and start again from the defaults")
      // jev-layer's scripts pass the same flags to every setup command.
      .addOption(new Option("--command <path>").hideHelp())
  );
}

export async function install(flags: SetupFlags): Promise<void> {
  printMessages(await installRouter({ ...flags, project: projectOf(flags), home: homedir() }));
}
