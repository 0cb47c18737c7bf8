import { Argument, type Command } from "commander";
import { addServer } from "../../setup/add.ts";
import { MCP_CLIENT_NAMES, mcpClientNamed } from "../../setup/mcp-clients.ts";
import { providerOption } from "./options.ts";
import { printMessages, projectOf, projectOption, type SetupFlags } from "./setup-options.ts";
import { here } from "./surroundings.ts";

export function addAddCommand(program: Command): void {
  program
    .command("add")
    .summary("offer Jev's tools to a harness, over MCP")
    .description("register the MCP server with a harness, keeping the rest of its config")
    .addArgument(new Argument("<harness>", "generic and mcp mean any MCP client").choices(MCP_CLIENT_NAMES))
    .addOption(projectOption())
    .addOption(providerOption("start the server with this provider, whatever the config says"))
    .option("--command <path>", "a jev executable to name (default: this copy, by its full path)")
    .option("--file <path>", "edit this config file in place of the harness's usual one")
    .option("--force", "replace the command of an existing jev entry")
    .action(async (name: string, flags: SetupFlags & { file?: string }) =>
      printMessages(await addServer(mcpClientNamed(name), { ...flags, project: projectOf(flags) }, here())),
    );
}
