import { once } from "node:events";
import { PassThrough } from "node:stream";
import { setImmediate } from "node:timers/promises";
import { deserializeMessage, type JSONRPCMessage, ProtocolErrorCode } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { logError } from "../../lib/debug/log.ts";
import { readLines } from "../../lib/files/lines.ts";
import { MAX_LINE_BYTES } from "../../router/cases.ts";
import type { Layer } from "../../router/layer.ts";
import type { Operation } from "../../router/operation.ts";
import { OPERATIONS } from "../../router/operations.ts";
import { RunningCalls } from "./calls.ts";
import { offerCodeSearch } from "./code-search.ts";
import { createServer } from "./server.ts";

/** How long calls may wait for a judge once the input has ended. Twice the slowest provider's default wait. */
const DRAIN_MS = 10_000;
/** Answers that the client has not read. Generous, since a simple client writes all its requests before it reads. */
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;
/** Only calls wait for room: a cancellation or a ping behind a full set of them is read at once. */
const TOOL_CALL = /"tools\\?\/call"/;
/** Clients put a request's id first or last. With it, one that sent too long a line need not wait for its timeout. */
const ID_AT_AN_END = /^\{(?:"jsonrpc":"2\.0",)?"id":(\d+),|,"id":(\d+)(?:,"jsonrpc":"2\.0")?\}$/;
const END_BYTES = 64;

/** For a command that serves something other than the routing layer's tools and code search. */
export interface Offer {
  readonly operations: readonly Operation[];
  readonly maxLineBytes: number;
}

/** Serves on stdin and stdout. When the input ends it answers every call, then resolves. */
export async function serve(layer: Layer, cwd: string, offer?: Offer): Promise<void> {
  const search = offer ? undefined : await offerCodeSearch(layer, cwd);
  const { operations = search ? [...OPERATIONS, search] : OPERATIONS, maxLineBytes = MAX_LINE_BYTES } = offer ?? {};
  const tooLong = `A message is over ${maxLineBytes / 1024 / 1024} MiB. Send less context.`;
  const calls = new RunningCalls();
  // We read stdin ourselves. The SDK would hang up on every call at one long line, or when the input ends.
  const transport = new StdioServerTransport(new PassThrough(), process.stdout);
  // Each answer that waits for a slow reader adds a listener.
  process.stdout.setMaxListeners(0);

  const refuse = (code: number, message: string, id?: string): void =>
    void transport.send({ jsonrpc: "2.0", id: id === undefined ? id : Number(id), error: { code, message } });
  const receive = (text: string): void => {
    try {
      transport.onmessage?.(withHandshakeDefaults(deserializeMessage(text)));
    } catch (error) {
      // The SDK's own texts quote the message, secrets and all.
      if (error instanceof SyntaxError) refuse(ProtocolErrorCode.ParseError, "Send one JSON message a line.");
      else refuse(ProtocolErrorCode.InvalidRequest, "Not a JSON-RPC 2.0 message.");
      logError("reading a message", error);
    }
  };
  const onerror = (error: Error): void => {
    console.error("Ignoring a message that is neither a valid request nor a valid notification.");
    logError("reading a message", error);
  };
  // The client's first message chooses the revision of MCP.
  const server = serveStdio(() => Object.assign(createServer(operations, layer, calls), { onerror }), {
    transport,
    onerror,
  });
  for await (const { text, ends = "" } of readLines(process.stdin, maxLineBytes, offer ? END_BYTES : 0)) {
    if (text !== undefined && TOOL_CALL.test(text)) await calls.roomFor(text.length);
    if (process.stdout.writableLength > MAX_UNREAD_BYTES) await once(process.stdout, "drain");
    if (text === undefined)
      refuse(ProtocolErrorCode.InvalidRequest, tooLong, ID_AT_AN_END.exec(ends)?.slice(1).find(Boolean));
    else receive(text);
    // The SDK starts a handler, and sends its answer, a few promises later.
    await setImmediate();
  }

  const deadline = setTimeout(() => calls.abortAll(), DRAIN_MS);
  await calls.idle();
  clearTimeout(deadline);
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
