import type { Command } from "commander";
import type { Provider } from "../../config/providers.ts";
import { openLayer } from "../../router/layer.ts";
import { keepHeapSmall } from "./memory.ts";
import { providerOption } from "./options.ts";
import { printWarnings } from "./output.ts";
import { here } from "./surroundings.ts";

export function addMcpCommand(program: Command): void {
  program
    .command("mcp")
    .summary("run the MCP server; a harness starts this")
    .description("serve Jev's tools to a harness, over MCP on stdin and stdout")
    .addOption(providerOption("the judge for requests that name none"))
    .action(async ({ provider }: { provider?: Provider }) => {
      const cwd = process.cwd();
      const [layer, { serve }] = await Promise.all([openLayer({ ...here(), provider }), import("../mcp/serve.ts")]);
      printWarnings(layer.notices);
      if (process.stdin.isTTY) console.error("Waiting for MCP messages. `jev add` sets up a harness; Ctrl-D quits.");
      keepHeapSmall();
      await serve(layer, cwd);
    });
}
