import { Command, Option } from "commander";
import { errorMessage } from "../src/files/read.ts";
import { measureAudit } from "./audit.ts";
import { measureCommands } from "./commands.ts";
import { measureControl } from "./control.ts";
import { measureEditor } from "./editor.ts";
import { configuredJudging, embeddedJudging, type Judging } from "./judging.ts";
import { measureLogs } from "./logs.ts";
import { measureLoops } from "./loops.ts";
import { measureMcp } from "./mcp.ts";
import { measurePermissions } from "./permissions.ts";
import { measurePruning } from "./pruning.ts";
import { measureRouting } from "./routing.ts";
import { measureSearch } from "./search.ts";
import { measureSearchSpeed } from "./search-speed.ts";
import { measureSelection } from "./selection.ts";
import { printTable, type Row } from "./table.ts";

type Suite = (dataDir: string, judging: Judging) => Promise<Row[]>;

const SUITES: Readonly<Record<string, Suite>> = {
  loops: measureLoops,
  commands: measureCommands,
  selection: measureSelection,
  audit: measureAudit,
  routing: measureRouting,
  pruning: measurePruning,
  mcp: measureMcp,
  control: measureControl,
  editor: measureEditor,
  logs: measureLogs,
  permissions: measurePermissions,
  search: (dataDir) => measureSearch(dataDir, program.opts<{ checkouts?: string }>().checkouts),
  "search-speed": () => measureSearchSpeed(program.opts<{ largeTree?: boolean }>().largeTree === true),
};

const program = new Command("npm run bench --")
  .argument("<data>", "the folder of evaluation sets; see docs/benchmarks.md")
  .addOption(new Option("--only <suites...>", "run only these").choices(Object.keys(SUITES)))
  .option("--judge", "ask your configured judge: about 7,000 calls, which send it the evaluation data")
  .option("--checkouts <folder>", "the repositories of the code search set, each in a folder of its name")
  .option("--large-tree", "also search 50,000 generated files: about two minutes and 1 GB of disk")
  .showHelpAfterError()
  .parse();
const { only = Object.keys(SUITES), judge } = program.opts<{ only?: string[]; judge?: boolean }>();

try {
  const judging = judge ? await configuredJudging() : embeddedJudging();
  console.log(`Measured with ${judging.name}.`);
  for (const [name, measure] of Object.entries(SUITES).filter(([name]) => only.includes(name))) {
    const rows = await measure(program.args[0] ?? "", judging);
    printTable(name, rows);
    if (rows.some(({ met }) => met === false)) process.exitCode = 1;
  }
  judging.judge?.close();
} catch (error) {
  console.error(errorMessage(error));
  process.exit(2);
}
