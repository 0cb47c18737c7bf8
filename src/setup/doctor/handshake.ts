import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import manifest from "../../../package.json" with { type: "json" };
import { errorMessage } from "../../lib/text/error.ts";
import { missingPart, serverLaunch } from "../launch.ts";
import { type Check, fault, ok } from "./check.ts";

/** What Codex allows a server for starting. */
const TIMEOUT_MS = 10_000;
const NEEDED_TOOLS = ["jev_route", "jev_record_execution"];

/** Starts the server as a harness would, and lists its tools. No tool is called, so nothing is sent or recorded. */
export const handshake: Check = {
  name: "mcp",
  async run(context) {
    const launch = serverLaunch(context, context);
    const missing = await missingPart(launch, context);
    if (missing)
      return [fault(`${missing} was not found`, "Correct --command, JEV_COMMAND or JEV_NODE, or leave them out.")];

    const [command, ...args] = launch;
    const env = Object.fromEntries(
      Object.entries(context.env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])),
    );
    const client = new Client({ name: "jev-doctor", version: manifest.version });
    const byHand = `Run \`${launch.join(" ")}\` in ${context.cwd} to see what it prints.`;
    let noise = false;
    client.onerror = () => {
      noise = true;
    };
    const startedAt = performance.now();
    try {
      const limit = { timeout: TIMEOUT_MS };
      await client.connect(new StdioClientTransport({ command, args, env, cwd: context.cwd, stderr: "ignore" }), limit);
      const readyMs = Math.round(performance.now() - startedAt);
      const tools = (await client.listTools(undefined, limit)).tools.map(({ name }) => name);
      const absent = NEEDED_TOOLS.filter((name) => !tools.includes(name));
      if (absent.length > 0)
        return [
          fault(
            `the server lacks ${absent.join(" and ")}`,
            "Name this package's `jev` with --command, or leave that out.",
          ),
        ];
      if (noise)
        return [
          fault(
            "the server wrote something other than MCP to stdout",
            `${byHand} A wrapper must print only to stderr.`,
          ),
        ];
      return [ok(`handshake in ${readyMs} ms; tools: ${tools.join(", ")}`)];
    } catch (error) {
      return [fault(`the handshake failed (${errorMessage(error)})`, byHand)];
    } finally {
      await client.close();
    }
  },
};
