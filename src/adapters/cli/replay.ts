import { realpath } from "node:fs/promises";
import { resolve } from "node:path";
import type { Command } from "commander";
import { type Provider, ROUTER_SPELLING } from "../../config/providers.ts";
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { olderParts, readParts } from "../../lib/files/rotation.ts";
import { replaceFile } from "../../lib/files/write.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine, printableJson } from "../../lib/text/terminal.ts";
import { openLayer } from "../../router/layer.ts";
import { replay } from "../../router/replay/replay.ts";
import { providerOption, wholeNumber } from "./options.ts";
import { printWarnings } from "./output.ts";
import { here } from "./surroundings.ts";

interface Flags {
  readonly input?: string;
  readonly output?: string;
  readonly provider: Provider;
  readonly limit?: number;
}

export function addReplayCommand(program: Command): void {
  program
    .command("replay")
    .summary("decide the recorded routing cases again")
    .description("decide the recorded cases again, and print a JSON report of agreement, outcomes, latency and cost")
    .option("--input <file>", "the cases (default: the project's .jev/replay/cases.jsonl)")
    .addOption(
      providerOption("the judge; any but demo is sent the cases").env("JEV_REPLAY_PROVIDER").default("local", '"demo"'),
    )
    .option("--limit <n>", "replay only the first n cases", wholeNumber(1))
    .option("--output <file>", "also write the report to this file")
    .action(printReplay);
}

async function printReplay({ input, output, provider, limit }: Flags): Promise<void> {
  const layer = await openLayer({ ...here(), provider });
  printWarnings(layer.notices);
  if (!layer.settings.enabled && provider !== "local") {
    throw new Error(
      `JEV_LAYER_ENABLED turns the layer off, so nothing is sent to ${ROUTER_SPELLING[provider]}. Unset it, or use demo.`,
    );
  }
  const file = resolve(input ?? layer.settings.casesFile);
  const realOf = (path: string): Promise<string | undefined> => realpath(path).catch(undefinedIfAbsent);
  const parts = (await Promise.all([...(await olderParts(file)), file].map(realOf))).filter(Boolean);
  if (parts.length === 0)
    throw new Error(`${file} does not exist. Route a request first, or name a file with --input.`);
  if (output !== undefined && parts.includes(await realOf(output))) {
    throw new Error("--output names the cases file itself. Give another.");
  }
  const report = await replay(readParts(file), layer, limit).catch((error: unknown) => {
    throw new Error(`Cannot read ${file}: ${errorMessage(error)}`, { cause: error });
  });
  const text = printableJson({ input: file, ...report }, 2);
  console.log(text);
  const [first] = report.skipped;
  if (first) {
    const { skipped_lines: lines } = report.summary;
    console.error(oneLine(`Skipped ${lines} of the lines. The first is ${first.file}:${first.line}: ${first.reason}.`));
  }
  if (output !== undefined) await replaceFile(resolve(output), Buffer.from(`${text}\n`));
}
