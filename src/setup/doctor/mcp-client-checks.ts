import { join } from "node:path";
import { errorMessage } from "../../lib/text/error.ts";
import { configFileOf, readEntry } from "../add.ts";
import { missingPart, serverLaunch } from "../launch.ts";
import { MCP_CLIENTS, type McpClient } from "../mcp-clients.ts";
import { type Check, type CheckContext, type CheckResult, fault, ok, warning } from "./check.ts";

/** An entry's command is looked for but never run: a cloned repository can put anything there. */
async function examine(client: McpClient, context: CheckContext): Promise<CheckResult[]> {
  const file = await configFileOf(client, context.cwd);
  const add = `\`jev add ${client.name}\``;
  const entry = await readEntry(client, file).catch(errorMessage);
  if (typeof entry === "string") return [fault(`${file}: ${entry}`, `Correct the file, then run ${add}.`)];
  if (entry === undefined) return [];
  if (entry.isRemote) return [ok(`${file} names a remote server, which was not contacted`)];
  if (entry.isDisabled) return [warning(`${file} has the server turned off`, "Enable the entry in that file.")];
  if (entry.launch === undefined) return [fault(`${file} has no usable command for the server`, `Run ${add}.`)];

  const missing = await missingPart(entry.launch, context);
  if (missing) return [fault(`${file} runs ${missing}, which was not found`, `Run ${add}.`)];
  const tested = serverLaunch({ command: context.command }, context);
  const isTested = tested.every((part, index) => entry.launch?.[index] === part);
  const place = file === join(context.cwd, client.snippet) ? `${file} (a snippet to copy)` : file;
  return [
    ok(`${place} runs ${isTested ? "the server tested here" : "another command, which exists and was not started"}`),
  ];
}

export const mcpClientChecks: readonly Check[] = MCP_CLIENTS.map((client) => ({
  name: `harness_${client.name}`,
  run: (context) => examine(client, context),
}));
