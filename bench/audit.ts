// Times the built `jev audit` on generated sessions of 100 MB.
import { execFile } from "node:child_process";
import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import * as z from "zod";
import type { Row } from "./table.ts";

const SESSION_BYTES = 100 * 1024 * 1024;
const TARGET_SECONDS = 10;
const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const REPORT_MEMORY = "data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))";

interface Shape {
  readonly name: string;
  readonly outputLines: number;
  readonly turnsPerRequest: number;
}

/** A turn of a real pi session takes about 5 KB. Smaller turns are the harder case, since each is judged. */
const SHAPES: readonly Shape[] = [
  { name: "5 KB turns, 20 a request", outputLines: 60, turnsPerRequest: 20 },
  { name: "2 KB turns, one request", outputLines: 20, turnsPerRequest: Number.POSITIVE_INFINITY },
];

const printed = z.object({ turns: z.number() });

function turnMessages(turn: number, { outputLines, turnsPerRequest }: Shape): object[] {
  const path = `src/part${turn % 500}.ts`;
  const output = Array.from(
    { length: outputLines },
    (_, line) => `  const total${line} = items.map((item) => item.price * ${turn}).length;`,
  ).join("\n");
  const calls = [
    { name: "read", arguments: { path }, text: output },
    { name: "bash", arguments: { command: `cd src && grep -rn total${turn} . | head -60` }, text: output },
    { name: "edit", arguments: { path, edits: [{ oldText: "total", newText: output }] }, text: "Edited." },
    { name: "bash", arguments: { command: "npm test" }, text: `${output}\n\nCommand exited with code 1` },
    { name: "bash", arguments: { command: "npm test 2>&1 | tail -60" }, text: output },
  ];
  const { text, ...call } = calls[turn % calls.length] ?? { name: "", text: "" };
  const id = `call_${turn}`;
  const opensRequest = turn % turnsPerRequest === 0;
  return [
    ...(opensRequest && turn > 0 ? [{ role: "assistant", content: "Done.", stopReason: "stop" }] : []),
    ...(opensRequest ? [{ role: "user", content: `Mend the totals in ${path}\n1. Add them up\n2. Round them` }] : []),
    { role: "assistant", content: [{ type: "toolCall", id, ...call }], stopReason: "toolUse" },
    { role: "toolResult", toolCallId: id, toolName: call.name, content: [{ type: "text", text }], isError: false },
  ];
}

/** Resolves to the number of turns written. */
async function writeSession(file: string, shape: Shape): Promise<number> {
  let turns = 0;
  function* lines(): Generator<string> {
    yield `${JSON.stringify({ type: "session", version: 3, id: "bench", cwd: "/project" })}\n`;
    for (let bytes = 0, count = 0; bytes < SESSION_BYTES; turns += 1) {
      for (const message of turnMessages(turns, shape)) {
        const parentId = count === 0 ? null : `e${count}`;
        count += 1;
        const line = `${JSON.stringify({ type: "message", id: `e${count}`, parentId, message })}\n`;
        bytes += line.length;
        yield line;
      }
    }
  }
  await pipeline(lines, createWriteStream(file));
  return turns;
}

async function measure(folder: string, shape: Shape): Promise<Row[]> {
  const file = join(folder, "session.jsonl");
  const turns = await writeSession(file, shape);
  const startedAt = performance.now();
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ["--import", REPORT_MEMORY, CLI, "audit", file, "--json"],
    { cwd: folder, env: { HOME: folder, USERPROFILE: folder }, maxBuffer: SESSION_BYTES },
  );
  const seconds = (performance.now() - startedAt) / 1000;
  if (printed.parse(JSON.parse(stdout)).turns !== turns) throw new Error("The audit did not read every turn.");
  return [
    {
      measure: `audit of 100 MB: ${shape.name} (${turns} turns)`,
      value: `${seconds.toFixed(1)} s`,
      target: `under ${TARGET_SECONDS} s`,
      met: seconds < TARGET_SECONDS,
    },
    { measure: "  its peak memory", value: `${Math.round(Number(stderr) / 1024)} MB` },
  ];
}

export async function measureAudit(): Promise<Row[]> {
  const folder = await mkdtemp(join(tmpdir(), "jev-bench-"));
  try {
    const rows: Row[] = [];
    for (const shape of SHAPES) rows.push(...(await measure(folder, shape)));
    return rows;
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
