// `node dist/hermes-server.js`. The Python plugin starts it, lists its tools, and sends each event to an unlisted one.
import { homedir } from "node:os";
import manifest from "../../../package.json" with { type: "json" };
import { logError, logStart } from "../../lib/debug/log.ts";
import { openLayer } from "../../router/layer.ts";
import { OPERATIONS } from "../../router/operations.ts";
import { offerCodeSearch } from "../mcp/code-search.ts";
import { serve } from "../mcp/serve.ts";
import { eventOperation } from "./operation.ts";

/** A session's first event holds all its messages. The Python plugin has the same figure. */
const MAX_LINE_BYTES = 64 * 1024 * 1024;

logStart("the server for Hermes", manifest.version);
process.on("unhandledRejection", (error) => logError("the server for Hermes", error));
process.stdout.on("error", () => process.exit());

const { env } = process;
const home = homedir();
const cwd = process.cwd();
const events = eventOperation({ home, env });
const layer = await openLayer({ cwd, home, env });
const search = await offerCodeSearch(layer, cwd);
await serve(layer, cwd, {
  operations: [...OPERATIONS, ...(search ? [search] : []), events],
  maxLineBytes: MAX_LINE_BYTES,
});
await Promise.all([events.close(), search?.close()]);
