import { type CallToolResult, Server, type Tool } from "@modelcontextprotocol/server";
import manifest from "../../../package.json" with { type: "json" };
import { explainError } from "../../lib/debug/log.ts";
import { cut } from "../../lib/text/cut.ts";
import { toolParameters } from "../../lib/text/schema.ts";
import type { Layer } from "../../router/layer.ts";
import { type Operation, OperationError, parseInput } from "../../router/operation.ts";
import type { RunningCalls } from "./calls.ts";

/** Harnesses know the server by this name. */
const SERVER_NAME = "jev-layer";
const MAX_NAME_CHARS = 80;

/** Built on the SDK's lower-level server: its `McpServer` turns every error into a result, and the contract has codes. */
export function createServer(operations: readonly Operation[], layer: Layer, calls: RunningCalls): Server {
  const server = new Server({ name: SERVER_NAME, version: manifest.version }, { capabilities: { tools: {} } });

  const listed = operations.filter(({ isUnlisted }) => !isUnlisted);
  server.setRequestHandler("tools/list", () => ({ tools: listed.map(toolOf) }));
  server.setRequestHandler("tools/call", async ({ params }, { mcpReq: { signal } }): Promise<CallToolResult> => {
    const operation = operations.find(({ name }) => name === params.name);
    if (operation === undefined) {
      const known = listed.map(({ name }) => name).join(", ");
      throw new OperationError(
        "unknownTool",
        `Unknown tool ${cut(params.name, MAX_NAME_CHARS)}. Use one of: ${known}.`,
      );
    }
    const input = parseInput(operation.input, params.arguments ?? {});
    const result = await calls
      .run(signal, (stop) => operation.run(input, layer, stop))
      .catch((error: unknown) => {
        const cause = explainError(operation.name, error, layer.redact);
        throw error instanceof OperationError ? error : new OperationError("failed", cause);
      });
    return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: { ...result } };
  });
  return server;
}

function toolOf({ name, description, input }: Operation): Tool {
  return { name, description, inputSchema: { ...toolParameters(input), type: "object" } };
}
