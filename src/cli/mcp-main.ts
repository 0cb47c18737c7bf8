import { addMcpCommand } from "./mcp.ts";
import { runProgram } from "./program.ts";

await runProgram([async () => addMcpCommand]);
