import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { DEFAULT_LINES, summariseText } from "../src/features/logs/summary.ts";
import { readJsonLines } from "./data.ts";
import type { Row } from "./table.ts";

const logSchema = z.object({
  id: z.string(),
  status: z.enum(["passed", "failed"]),
  gold: z.array(z.tuple([z.number(), z.number()])),
  log: z.string(),
});
type Log = z.infer<typeof logSchema>;
const runSchema = z.object({ output: z.string(), exitCode: z.number() });

const TARGET = { found: 0.85, seconds: 10, megabytes: 150 };
const HUGE_BYTES = 200e6;
const CAUSE = "src/cart.c:41:7: error: 'total' undeclared";
const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

/** Scores key lines and status on recorded logs, with the exit code withheld, and times `jev log` on huge ones. */
export async function measureLogs(dataDir: string): Promise<Row[]> {
  const read = (set: string): Log[] =>
    readdirSync(join(dataDir, set)).flatMap((name) => readJsonLines(join(dataDir, set, name), logSchema));
  const [chunks, cidiff] = [read("logs-logchunks"), read("logs-cidiff")];
  const projectOf = ({ id }: Log): string => id.split("#")[0] ?? "";
  const projects = [...new Set(chunks.map(projectOf))].sort();
  const half = (side: number): Log[] => chunks.filter((log) => projects.indexOf(projectOf(log)) % 2 === side);
  const runs = ["agent", "ci"].flatMap((name) => readJsonLines(join(dataDir, "commands", `${name}.jsonl`), runSchema));
  const failedRuns = runs.filter(({ exitCode }) => exitCode !== 0);
  const passedRuns = runs.filter(({ exitCode }) => exitCode === 0);
  const isRight = ({ log, status }: Log): boolean => readsAsError(log) === (status === "failed");
  return [
    {
      ...foundRow("LogChunks", chunks),
      target: String(TARGET.found),
      met: chunks.filter(isFound).length / chunks.length >= TARGET.found,
    },
    foundRow("LogChunks, development projects", half(0)),
    foundRow("LogChunks, other projects", half(1)),
    foundRow(
      "CiDiff",
      cidiff.filter(({ status }) => status === "failed"),
    ),
    { measure: "LogChunks: right status by wording", value: share(chunks, isRight) },
    { measure: "CiDiff: right status by wording", value: share(cidiff, isRight) },
    {
      measure: "commands: Error exactly when the exit code is not 0",
      value: share(runs, ({ output, exitCode }) => readsAsError(output, exitCode) === (exitCode !== 0)),
    },
    { measure: "commands that failed: Error by wording", value: share(failedRuns, (run) => readsAsError(run.output)) },
    {
      measure: "commands that exited 0: Error by wording",
      value: share(passedRuns, (run) => readsAsError(run.output)),
    },
    await hugeRow(
      "build output",
      (n) => `[${n}] Compiling module_${n % 977} (src/part/${n % 89}/index.c) in ${n % 53} ms\n`,
    ),
    await hugeRow(
      "an error on every line",
      (n) => `12:00:${n % 60} ERROR request ${(n * 2654435761).toString(36)} failed: upstream reset the connection\n`,
    ),
    await hugeRow("one line of progress", (n) => `\rReceiving ${n} of many`),
  ];
}

function readsAsError(log: string, exitCode?: number): boolean {
  return summariseText(log, { exitCode }).status === "Error";
}

function share<Item>(items: readonly Item[], counts: (item: Item) => boolean): string {
  const count = items.filter(counts).length;
  return `${(count / items.length).toFixed(3)} (${count}/${items.length})`;
}

function holdsGold({ gold }: Log, lines: readonly { number: number }[]): boolean {
  return lines.some(({ number }) => gold.some(([first, last]) => number >= first && number <= last));
}

function isFound(log: Log): boolean {
  return holdsGold(log, summariseText(log.log, { exitCode: undefined }).lines);
}

function foundRow(name: string, logs: readonly Log[]): Row {
  const tailOf = ({ log }: Log): { number: number }[] =>
    log
      .split("\n")
      .flatMap((line, index) => (line.trim() === "" ? [] : { number: index + 1 }))
      .slice(-DEFAULT_LINES);
  const baseline = share(logs, (log) => holdsGold(log, tailOf(log)));
  return { measure: `${name}: failure in ${DEFAULT_LINES} lines`, value: share(logs, isFound), baseline };
}

/** Pipes 200 MB into the built command, with the cause in the middle. */
async function hugeRow(name: string, lineOf: (n: number) => string): Promise<Row> {
  const block = Buffer.from(Array.from({ length: 20_000 }, (_, n) => lineOf(n)).join(""));
  const half = Array.from({ length: Math.ceil(HUGE_BYTES / 2 / block.length) }, () => block);
  const home = mkdtempSync(join(tmpdir(), "jev-bench-"));
  try {
    const startedAt = performance.now();
    const child = spawn(process.execPath, ["--import", REPORT_PEAK, CLI, "log"], { cwd: home, env: { HOME: home } });
    const [stdout, stderr] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      pipeline([...half, Buffer.from(`\n${CAUSE}\n`), ...half], child.stdin),
      once(child, "close"),
    ]);
    const [seconds, megabytes] = [(performance.now() - startedAt) / 1000, Number(stderr) / 1024];
    const found = stdout.includes(CAUSE);
    return {
      measure: `200 MB, ${name}`,
      value: `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB, cause ${found ? "found" : "missed"}`,
      target: `${TARGET.seconds} s, ${TARGET.megabytes} MB`,
      met: found && seconds < TARGET.seconds && megabytes < TARGET.megabytes,
    };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}
