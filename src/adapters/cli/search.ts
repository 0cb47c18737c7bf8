import { realpath } from "node:fs/promises";
import type { Command } from "commander";
import { type Config, isJudging } from "../../config/schema.ts";
import { projectReadFilter } from "../../features/permissions/project.ts";
import { CodeIndex } from "../../features/search/code-index.ts";
import { progressText, summaryOf } from "../../features/search/format.ts";
import { MAX_RESULTS, resultOf } from "../../features/search/result.ts";
import { search } from "../../features/search/search.ts";
import { type Screen, terminalAnswer } from "../../features/search/terminal-answer.ts";
import type { Exchange } from "../../judge/exchange.ts";
import { connectJudge, type RemoteJudge } from "../../judge/remote.ts";
import { addSpend, NO_SPEND, spendOf, spendText } from "../../judge/spend.ts";
import { resolveTarget } from "../../judge/target.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { findGitRoot } from "../../lib/git/root.ts";
import { painter, printJson } from "./output.ts";
import { loadSettings } from "./surroundings.ts";

/** A search that ends sooner shows no progress. */
const PROGRESS_MS = 1_000;
/** Where no terminal gives a width, usual source lines fit. */
const PIPED_COLUMNS = 120;

interface Flags {
  readonly json?: boolean;
  readonly local?: boolean;
  readonly limit: number;
}

export function addSearchCommand(program: Command): void {
  program
    .command("search")
    .summary("find code by what it does")
    .description("find code in a Git project by what it does, or by an identifier")
    .argument("<query>", "what to look for, in quotes")
    .argument("[dir]", "the folder or file to search", ".")
    .option("--json", "print the results as JSON")
    .option("--limit <n>", `most results, up to ${MAX_RESULTS}`, Number, 10)
    .option("--local", "send nothing to the judge, even with experimentalCodeSearch on")
    .action(printSearch);
}

async function printSearch(query: string, dir: string, { json, local, limit }: Flags): Promise<void> {
  const path = await realpath(dir).catch(undefinedIfAbsent);
  if (path === undefined) throw new Error(`${dir} does not exist. Give a folder or file, and put the query in quotes.`);
  const root = await findGitRoot(path);
  if (root === undefined) throw new Error(`${path} is not in a Git project. Search inside one, or run \`git init\`.`);
  // The searched project's redactions are the ones that matter.
  const loaded = await loadSettings(path);
  const { config } = loaded;
  const mayRead = await projectReadFilter(path, loaded);

  let spent = NO_SPEND;
  const judge = local ? undefined : judgeFor(config, (exchange) => (spent = addSpend(spent, spendOf(exchange))));
  const index = new CodeIndex({ root, maxFileBytes: config.limits.searchFileBytes });
  try {
    const scope = { mayRead, signal: new AbortController().signal };
    const cwd = process.cwd();
    const result = await search({ index, root, cwd, query, path, limit, judge, onProgress: progress(), ...scope });
    if (json) printJson(resultOf(result));
    else if (result.results.length > 0) console.log(terminalAnswer(result.results, result.query, screen()));
    console.error(summaryOf(result));
    if (spent.requests > 0) console.error(`Jev usage: ${spendText(spent)}`);
  } finally {
    judge?.close();
    await index.close();
  }
}

function screen(): Screen {
  const paint = painter({ place: "bold", match: "yellow", context: "dim" });
  return { columns: process.stdout.columns || PIPED_COLUMNS, paint };
}

function judgeFor(config: Config, onExchange: (exchange: Exchange) => void): RemoteJudge | undefined {
  if (!config.experimentalCodeSearch || !isJudging(config)) return undefined;
  const { env } = process;
  const target = resolveTarget(config, env);
  return target.kind === "remote" ? connectJudge({ config, env, target, onExchange }) : undefined;
}

function progress(): (done: number, total: number) => void {
  let shownAt = Date.now();
  return (done, total) => {
    if (Date.now() - shownAt < PROGRESS_MS) return;
    shownAt = Date.now();
    console.error(progressText(done, total));
  };
}
