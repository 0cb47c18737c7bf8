import { once } from "node:events";
import { createReadStream } from "node:fs";
import { readFile, stat } from "node:fs/promises";
import { type Command, Option } from "commander";
import { getNodeValue } from "jsonc-parser";
import type { Provider } from "../../config/providers.ts";
import { lineAt, parseJsonc } from "../../lib/files/jsonc.ts";
import { type Line, readLines } from "../../lib/files/lines.ts";
import { parseJson } from "../../lib/files/parse.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { printableJson } from "../../lib/text/terminal.ts";
import { MAX_LINE_BYTES } from "../../router/cases.ts";
import { fallbackDecision } from "../../router/decision.ts";
import { type Layer, openLayer } from "../../router/layer.ts";
import { ERROR_CODES, parseInput } from "../../router/operation.ts";
import { ENGINES, routeInput } from "../../router/request.ts";
import { route } from "../../router/route.ts";
import { keepHeapSmall } from "./memory.ts";
import { providerOption } from "./options.ts";
import { printWarnings } from "./output.ts";
import { here } from "./surroundings.ts";

/** An indented object, which is one request however broken. */
const SPREAD_OVER_LINES = /^\{\s*\n.*\n\}$/s;

interface Flags {
  readonly input?: string;
  readonly provider?: Provider;
}

export function addRouteCommand(program: Command): void {
  program
    .command("cli")
    .summary("route requests given as JSON lines")
    .description("route requests given as JSON lines on stdin, and print one decision a line")
    .option("--input <file>", "read one request, or JSON lines, from a file")
    .addOption(providerOption("the judge, unless a request names one"))
    .addOption(new Option("--engine <name>", "both names mean the built-in router").choices(ENGINES))
    .addHelpText("after", "\nExits with 1 if a request was invalid. A fallback is an answer, and exits with 0.")
    .action((flags: Flags) =>
      routeAll(flags).catch((error: unknown) => {
        throw new Error(`Cannot read ${flags.input ?? "stdin"}: ${errorMessage(error)}`, { cause: error });
      }),
    );
}

async function routeAll({ input = "-", provider }: Flags): Promise<void> {
  const layer = await openLayer({ ...here(), provider });
  printWarnings(layer.notices);
  if (input === "-" && process.stdin.isTTY) console.error("Type one JSON request a line. Ctrl-D ends.");
  keepHeapSmall();
  for await (const line of input === "-" ? readLines(process.stdin, MAX_LINE_BYTES) : requestsIn(input)) {
    if (!process.stdout.write(`${await answer(line, layer)}\n`)) await once(process.stdout, "drain");
  }
}

async function* requestsIn(file: string): AsyncGenerator<Line> {
  const stats = await stat(file);
  const text = stats.isFile() && stats.size <= MAX_LINE_BYTES ? (await readFile(file, "utf8")).trim() : "";
  if (text !== "" && (SPREAD_OVER_LINES.test(text) || !parseJsonc(text).error)) yield { number: 1, text };
  else yield* readLines(createReadStream(file), MAX_LINE_BYTES);
}

async function answer(line: Line, layer: Layer): Promise<string> {
  try {
    const request = parseInput(routeInput, parseRequest(line));
    return printableJson(await route(request, layer, new AbortController().signal));
  } catch (error) {
    process.exitCode = 1;
    const message = `Line ${line.number}: ${errorMessage(error)}`;
    return printableJson({
      ...fallbackDecision(layer.receiptName(), { type: "adapter_error", reason: message }),
      status: "error",
      error: { code: ERROR_CODES.badInput, message, line: line.number },
    });
  }
}

/** The errors are our own, because `JSON.parse` quotes the text, which may hold a secret. */
function parseRequest({ text }: Line): unknown {
  if (text === undefined) throw new Error(`longer than ${MAX_LINE_BYTES / 1024 / 1024} MiB; send less context`);
  if (text === "{") throw new Error("a request must be on one line here; give an indented one with --input FILE");
  const strict = parseJson(text);
  if (strict !== undefined) return strict;
  const { root, error } = parseJsonc(text);
  if (!error) return root && getNodeValue(root);
  const place = text.includes("\n") ? `line ${lineAt(text, error.offset)}` : `column ${error.offset + 1}`;
  throw new Error(`${error.message} at ${place}`);
}
