import { Command, Option } from "commander";
import { errorMessage } from "../src/lib/text/error.ts";
import { measureAudit } from "./audit.ts";
import { measureCards } from "./cards.ts";
import { measureCommands } from "./commands.ts";
import { measureControl } from "./control.ts";
import { measureEditor } from "./editor.ts";
import { measureHooks } from "./hooks.ts";
import { measureHandlers } from "./host/handlers.ts";
import { measureLoad } from "./host/load.ts";
import { measureOutage } from "./host/outage.ts";
import { measureLargeRun, measureLongRun, measurePacedRun, measureRun } from "./host/runs.ts";
import { measureJudgeTokens } from "./judge-tokens.ts";
import { configuredJudging, embeddedJudging, type Judging } from "./judging.ts";
import { measureKorean } from "./korean/suite.ts";
import { measureLogs } from "./logs.ts";
import { measureLoops } from "./loops.ts";
import { measureMcp } from "./mcp.ts";
import { measurePermissions } from "./permissions.ts";
import { measurePruning } from "./pruning.ts";
import { measureRedaction } from "./redaction.ts";
import { measureRouting } from "./routing.ts";
import { measureRunners } from "./runners.ts";
import { measureSearch } from "./search.ts";
import { measureSearchSpeed } from "./search-speed.ts";
import { measureSelection } from "./selection.ts";
import { printTable, type Row } from "./table.ts";
import { measureVerdict, RUN_NAMES } from "./verdict/suite.ts";

type Suite = (dataDir: string, judging: Judging) => Promise<Row[]>;

const SUITES: Readonly<Record<string, Suite>> = {
  load: measureLoad,
  run: measureRun,
  "large-run": measureLargeRun,
  "paced-run": measurePacedRun,
  "long-run": measureLongRun,
  handlers: measureHandlers,
  outage: measureOutage,
  "judge-tokens": measureJudgeTokens,
  loops: measureLoops,
  cards: measureCards,
  commands: measureCommands,
  runners: measureRunners,
  verdict: () => measureVerdict(program.opts<{ runs?: string[] }>().runs),
  selection: measureSelection,
  korean: (dataDir, judging) => measureKorean(dataDir, judging, program.opts<{ heldOut?: boolean }>().heldOut === true),
  audit: measureAudit,
  routing: measureRouting,
  pruning: measurePruning,
  mcp: measureMcp,
  hooks: measureHooks,
  control: measureControl,
  editor: measureEditor,
  logs: measureLogs,
  redaction: measureRedaction,
  permissions: measurePermissions,
  search: (dataDir) => measureSearch(dataDir, program.opts<{ checkouts?: string }>().checkouts),
  "search-speed": () => measureSearchSpeed(program.opts<{ largeTree?: boolean }>().largeTree === true),
};

const NEED_DATA = [
  "loops",
  "cards",
  "commands",
  "runners",
  "selection",
  "korean",
  "pruning",
  "logs",
  "redaction",
  "permissions",
  "search",
];

const program = new Command("npm run bench --")
  .argument("[data]", "the folder of evaluation sets (see docs/benchmarks.md); without it, the other suites run")
  .addOption(new Option("--only <suites...>", "run only these").choices(Object.keys(SUITES)))
  .option("--judge", "ask your configured judge: about 7,000 calls, which send it the evaluation data")
  .option("--checkouts <folder>", "the repositories of the code search set, each in a folder of its name")
  .option("--held-out", "also measure the held-out Korean twins: for a final figure, not while tuning")
  .option("--large-tree", "also search 50,000 generated files: about two minutes and 1 GB of disk")
  .addOption(new Option("--runs <names...>", "play and print only these runs of the verdict suite").choices(RUN_NAMES))
  .showHelpAfterError()
  .parse();
const [dataDir] = program.args;
const runnable = Object.keys(SUITES).filter((name) => dataDir !== undefined || !NEED_DATA.includes(name));
const { only = runnable, judge } = program.opts<{ only?: string[]; judge?: boolean }>();
const lacking = only.filter((name) => !runnable.includes(name));
if (lacking.length > 0)
  program.error(`Name the folder of evaluation sets to run: ${lacking.join(", ")}.`, { exitCode: 2 });

try {
  const judging = judge ? await configuredJudging() : embeddedJudging();
  console.log(`Measured with ${judging.name}.`);
  for (const [name, measure] of Object.entries(SUITES).filter(([name]) => only.includes(name))) {
    const rows = await measure(dataDir ?? "", judging);
    printTable(name, rows);
    if (rows.some(({ met }) => met === false)) process.exitCode = 1;
  }
  judging.judge?.close();
} catch (error) {
  console.error(errorMessage(error));
  process.exit(2);
}
