import { commandsFor } from "./commands.ts";
import { runCommandLine } from "./program.ts";

await runCommandLine(commandsFor(process.argv[2]));
