// `node dist/hook-server.js claude|codex`. The harness starts it as an MCP server, and its hooks call the tool `hook`.
import { homedir } from "node:os";
import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { logError, logStart } from "../../lib/debug/log.ts";
import { executionOperation } from "../../router/execution.ts";
import { openLayer } from "../../router/layer.ts";
import type { Operation } from "../../router/operation.ts";
import { routeOperation } from "../../router/route.ts";
import { offerCodeSearch } from "../mcp/code-search.ts";
import { serve } from "../mcp/serve.ts";
import { HookBridge } from "./bridge.ts";
import { CLAUDE } from "./claude/dialect.ts";
import { CODEX } from "./codex/dialect.ts";
import { HOOK_TOOL } from "./install/names.ts";
import { MAX_PAYLOAD_BYTES } from "./payload.ts";

logStart("the hooks' server", manifest.version);
// Codex never starts a server again, so one stray rejection would end all advice.
process.on("unhandledRejection", (error) => logError("the hooks' server", error));
process.stdout.on("error", () => process.exit());

const dialect = process.argv[2] === "codex" ? CODEX : CLAUDE;
const { env } = process;
const home = homedir();
const cwd = dialect.projectFolder({ cwd: process.cwd(), home, env });
const around = { cwd, home, env };
const bridge = new HookBridge(dialect, around);
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => bridge.close().finally(() => process.exit()));

const hook: Operation = {
  name: HOOK_TOOL,
  description: "Takes an event from the harness's hooks.",
  isUnlisted: true,
  input: z.unknown(),
  run: (payload) => bridge.answer(payload),
};
const [layer, isTrusted] = await Promise.all([openLayer(around), dialect.isTrusted(around)]);
const search = isTrusted ? await offerCodeSearch(layer, cwd, () => bridge.readFilter()) : undefined;
const routing = dialect === CODEX ? [routeOperation, executionOperation] : [];

await serve(layer, cwd, {
  operations: [hook, ...routing, ...(search ? [search] : [])],
  maxLineBytes: MAX_PAYLOAD_BYTES,
});
await Promise.all([bridge.close(), search?.close()]);
