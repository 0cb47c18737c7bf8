import { Argument, type Command } from "commander";
import { typedPath } from "../../lib/paths/resolve.ts";
import { findEditors } from "../../setup/init/editors.ts";
import { carryOut } from "../../setup/init/steps.ts";
import { MCP_CLIENT_NAMES, MCP_CLIENTS, mcpClientNamed } from "../../setup/mcp-clients.ts";
import { removalSteps } from "../../setup/remove.ts";
import { printRow } from "./check-rows.ts";
import { HOSTS } from "./installers.ts";
import { existingProject, projectOption, type SetupFlags } from "./setup-options.ts";
import { here } from "./surroundings.ts";

const NAMES = [...new Set([...HOSTS.map(({ name }) => name), ...MCP_CLIENT_NAMES])];

export function addRemoveCommand(program: Command): void {
  program
    .command("remove")
    .summary("take out what init and add put in")
    .description("take out what init and add put in; your settings and data stay")
    .addArgument(new Argument("[harnesses...]", "only from these (default: all, and editors)").choices(NAMES))
    .addOption(projectOption())
    .option("--file <path>", "only take the MCP server out of this config file, in the named harness's format")
    .action(remove);
}

async function remove(names: readonly string[], flags: SetupFlags & { file?: string }): Promise<void> {
  const around = { ...here(), cwd: await existingProject(flags) };
  const file = flags.file && typedPath(flags.file, here());
  const named = names.filter((name) => MCP_CLIENT_NAMES.includes(name)).map(mcpClientNamed);
  if (file && named.length !== 1)
    throw new Error("With --file, name one harness, as in `jev remove hermes --file CONFIG`.");
  const isAll = names.length === 0;
  const removal = {
    hosts: file ? [] : HOSTS.filter(({ name }) => isAll || names.includes(name)),
    clients: isAll ? MCP_CLIENTS : named,
    editors: isAll ? await findEditors(around) : [],
    file,
  };
  let rows = 0;
  for await (const row of carryOut(removalSteps(removal, HOSTS, around), "jev remove")) {
    rows += 1;
    if (row.status === "error") process.exitCode = 1;
    printRow(row);
  }
  console.log(rows === 0 ? "Nothing to remove." : "Your settings, presets, pins, cases and sessions are kept.");
}
