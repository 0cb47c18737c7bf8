import { existsSync } from "node:fs";
import { join } from "node:path";
import { readSmallFile } from "../../lib/files/read.ts";
import { configFileOf, readEntry } from "../add.ts";
import { MCP_CLIENTS, type McpClient, SERVER_NAME } from "../mcp-clients.ts";
import type { CheckContext } from "./check.ts";

/** The variables that only the server and `jev cli` read. */
const SERVER_VARIABLE = /^JEV_(CONFIG|COMMAND|LAYER_\w+|REPLAY_CASES|SUPERVISION|BROWSER_FAST_PATH|CONTEXT_FILTER)$/;

/** A config that cannot be parsed counts if it has our name in it. */
async function namesServer(client: McpClient, project: string): Promise<boolean> {
  const file = await configFileOf(client, project);
  return readEntry(client, file).then(Boolean, async () =>
    Boolean((await readSmallFile(file).catch(() => undefined))?.includes(SERVER_NAME)),
  );
}

/** Whether the user asks about the MCP server, or has set it up here. */
export async function usesMcp({ mcp, command, provider, routing, env, cwd }: CheckContext): Promise<boolean> {
  if (mcp || command || provider) return true;
  if (routing.files.length > 0 || existsSync(join(routing.root, ".jev"))) return true;
  if (Object.keys(env).some((name) => env[name] && SERVER_VARIABLE.test(name))) return true;
  return (await Promise.all(MCP_CLIENTS.map((client) => namesServer(client, cwd)))).includes(true);
}
