import { PassThrough } from "node:stream";
import { setImmediate, setTimeout } from "node:timers/promises";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { ErrorCode, type JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { ZodError } from "zod";
import { readLines } from "../files/lines.ts";
import { MAX_LINE_BYTES } from "../routing/cases.ts";
import type { Layer } from "../routing/layer.ts";
import { OPERATIONS } from "../routing/operations.ts";
import { offerCodeSearch } from "./code-search.ts";
import { createServer } from "./server.ts";

/** How long calls may go on once the input has ended. Twice the slowest provider's default wait. */
const DRAIN_MS = 10_000;
const TOO_LONG = `A message is over ${MAX_LINE_BYTES / 1024 / 1024} MiB. Send less context.`;

/** Serves on stdin and stdout. When the input ends it answers what is under way, then resolves. */
export async function serve(layer: Layer, cwd: string): Promise<void> {
  const search = await offerCodeSearch(layer, cwd);
  const { server, idle } = createServer(search ? [...OPERATIONS, search] : OPERATIONS, layer);
  // Given stdin itself, the SDK would hang up on every call because of one long line.
  const messages = new PassThrough();
  const transport = new StdioServerTransport(messages, process.stdout, { maxBufferSize: Number.POSITIVE_INFINITY });
  // Each answer that waits for a slow reader adds a listener.
  process.stdout.setMaxListeners(0);

  const refuse = (code: number, message: string): void =>
    void transport.send({ jsonrpc: "2.0", error: { code, message } });
  // The SDK's own texts quote the message, secrets and all.
  server.onerror = (error) => {
    if (error instanceof SyntaxError) refuse(ErrorCode.ParseError, "Send one JSON message a line.");
    else if (error instanceof ZodError) refuse(ErrorCode.InvalidRequest, "Not a JSON-RPC 2.0 message.");
    else console.error("Ignoring a message that is neither a request nor a valid notification.");
  };
  await server.connect(transport);
  const receive = transport.onmessage;
  transport.onmessage = (message) => receive?.(withHandshakeDefaults(message));
  for await (const { text } of readLines(process.stdin, MAX_LINE_BYTES)) {
    if (text === undefined) refuse(ErrorCode.InvalidRequest, TOO_LONG);
    else messages.write(`${text}\n`);
  }

  // The SDK starts a handler, and sends its answer, a few promises later.
  await setImmediate();
  await Promise.race([idle(), setTimeout(DRAIN_MS, undefined, { ref: false })]);
  await setImmediate();
  await server.close();
  await search?.close();
}

/** A hand-written adapter may leave out what MCP requires of a handshake. The server uses none of it. */
function withHandshakeDefaults(message: JSONRPCMessage): JSONRPCMessage {
  if (!("method" in message) || message.method !== "initialize") return message;
  const clientInfo = Object.assign({ name: "unknown", version: "0" }, message.params?.clientInfo);
  return { ...message, params: { protocolVersion: "2024-11-05", capabilities: {}, ...message.params, clientInfo } };
}
