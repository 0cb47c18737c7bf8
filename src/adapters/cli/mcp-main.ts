import { addMcpCommand } from "./mcp.ts";
import { runCommandLine } from "./program.ts";

await runCommandLine([async () => addMcpCommand]);
