import { setImmediate, setTimeout } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import { ZodError } from "zod";
import type { Layer } from "../routing/layer.ts";
import { OPERATIONS } from "../routing/operations.ts";
import { oneLine } from "../text/terminal.ts";
import { offerCodeSearch } from "./code-search.ts";
import { createServer } from "./server.ts";

/** How long calls may go on once the input has ended. Twice the slowest provider's default wait. */
const DRAIN_MS = 10_000;

/** Serves on stdin and stdout. When the input ends it answers what is under way, then resolves to true. */
export async function serve(layer: Layer, cwd: string): Promise<boolean> {
  const search = await offerCodeSearch(layer, cwd);
  const { server, idle } = createServer(search ? [...OPERATIONS, search] : OPERATIONS, layer);
  const transport = new StdioServerTransport();
  // Each answer that waits for a slow reader adds a listener.
  process.stdout.setMaxListeners(0);

  server.onerror = (error) => {
    const refusal = refusalOf(error);
    if (refusal) void transport.send({ jsonrpc: "2.0", error: refusal });
    else console.error(oneLine(layer.redact(error.message)));
  };
  const inputEnded = new Promise<boolean>((resolve) => {
    process.stdin.once("end", () => resolve(true));
    // The SDK hangs up on a line that is over its size limit.
    server.onclose = () => resolve(false);
  });
  await server.connect(transport);
  const ended = await inputEnded;

  // The SDK starts a handler, and sends its answer, a few promises later.
  await setImmediate();
  await Promise.race([idle(), setTimeout(DRAIN_MS, undefined, { ref: false })]);
  await setImmediate();
  await server.close();
  process.stdin.destroy();
  await search?.close();
  return ended;
}

/** The parser's own message would quote the line, secrets and all. */
function refusalOf(error: Error): { code: number; message: string } | undefined {
  if (error instanceof SyntaxError) return { code: ErrorCode.ParseError, message: "Send one JSON message a line." };
  if (error instanceof ZodError) return { code: ErrorCode.InvalidRequest, message: "Not a JSON-RPC 2.0 message." };
  return undefined;
}
