import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Tool,
  ToolSchema,
} from "@modelcontextprotocol/sdk/types.js";
import type { jsonSchemaValidator } from "@modelcontextprotocol/sdk/validation";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import manifest from "../../package.json" with { type: "json" };
import type { Layer } from "../routing/layer.ts";
import { type Operation, OperationError, parseInput } from "../routing/operation.ts";
import { cut } from "../text/cut.ts";
import { toolParameters } from "../text/schema.ts";

/** Harnesses know the server by this name. */
const SERVER_NAME = "jev-layer";
const MAX_NAME_CHARS = 80;

/** By default the SDK builds a validator at every start, though only a question to the user needs one. */
const ON_DEMAND: jsonSchemaValidator = { getValidator: (schema) => new AjvJsonSchemaValidator().getValidator(schema) };

interface ToolServer {
  readonly server: Server;
  /** Resolves when the calls now under way have ended. */
  idle(): Promise<unknown>;
}

/** Built on the SDK's lower-level server: its `McpServer` turns every error into a result, and the contract has codes. */
export function createServer(operations: readonly Operation[], layer: Layer): ToolServer {
  const server = new Server(
    { name: SERVER_NAME, version: manifest.version },
    { capabilities: { tools: {} }, jsonSchemaValidator: ON_DEMAND },
  );
  const running = new Set<Promise<object>>();

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: operations.map(toolOf) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal }): Promise<CallToolResult> => {
    const operation = operations.find(({ name }) => name === params.name);
    if (operation === undefined) {
      const known = operations.map(({ name }) => name).join(", ");
      throw new OperationError(
        "unknownTool",
        `Unknown tool ${cut(params.name, MAX_NAME_CHARS)}. Use one of: ${known}.`,
      );
    }
    const call = operation.run(parseInput(operation.input, params.arguments ?? {}), layer, signal);
    running.add(call);
    const result = await call.finally(() => running.delete(call));
    return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: { ...result } };
  });
  return { server, idle: () => Promise.allSettled(running) };
}

function toolOf({ name, description, input }: Operation): Tool {
  return ToolSchema.parse({ name, description, inputSchema: toolParameters(input) });
}
