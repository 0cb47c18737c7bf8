import { spawn } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import type { Row } from "./table.ts";

const COMMAND = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const CALLS = 2000;
const CAPABILITIES = 20;
const TARGET_RATIO = 2;
const ANSWER_WAIT_MS = 600_000;
/** Makes the command write down its peak memory, in KiB, as it exits. */
const PROBE = `--import=data:text/javascript,${encodeURIComponent(
  'import fs from "node:fs"; process.on("exit", () => fs.writeFileSync("peak", String(process.resourceUsage().maxRSS)));',
)}`;

const REQUEST = {
  intent: "extract the tables from this PDF",
  capabilities: Array.from({ length: CAPABILITIES }, (_, index) => ({
    id: `tool-${index}`,
    name: `tool_${index}`,
    description:
      index === 0 ? "Extract tables from a PDF document" : `Send report number ${index} to its owner by email`,
  })),
};

/** Sends that many requests at once, and counts the decisions. */
type Burst = (calls: number, home: string) => Promise<number>;

const throughMcp: Burst = async (calls, home) => {
  const client = new Client({ name: "bench", version: "1" });
  const [args, env] = [[PROBE, COMMAND, "mcp"], { HOME: home, USERPROFILE: home }];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: home, env }));
  const call = (): Promise<unknown> =>
    client.callTool({ name: "jev_route", arguments: REQUEST }, undefined, { timeout: ANSWER_WAIT_MS });
  const results = await Promise.allSettled(Array.from({ length: calls }, call));
  await client.close();
  return results.filter(({ status }) => status === "fulfilled").length;
};

const throughCli: Burst = async (calls, home) => {
  const child = spawn(process.execPath, [PROBE, COMMAND, "cli"], { cwd: home, env: { HOME: home, USERPROFILE: home } });
  child.stdin.end(`${JSON.stringify(REQUEST)}\n`.repeat(calls));
  return (await text(child.stdout)).match(/^\{.*"correlation_id"/gm)?.length ?? 0;
};

async function peakOf(burst: Burst, calls: number): Promise<{ answered: number; megabytes: number }> {
  const home = await mkdtemp(join(tmpdir(), "jev-bench-"));
  try {
    const answered = await burst(calls, home);
    return { answered, megabytes: Number(await readFile(join(home, "peak"), "utf8")) / 1024 };
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

/** Peak memory under a burst of routing requests, beside that of a server that gets none. */
export async function measureBursts(): Promise<Row[]> {
  const idle = await peakOf(throughMcp, 0);
  const rows: Row[] = [];
  for (const [name, burst] of Object.entries({ "jev mcp": throughMcp, "jev cli": throughCli })) {
    const { answered, megabytes } = await peakOf(burst, CALLS);
    rows.push({
      measure: `${CALLS} requests at once, ${name}`,
      value: `${answered} answered, ${Math.round(megabytes)} MB`,
      baseline: `${Math.round(idle.megabytes)} MB (idle server)`,
      target: `all, < ${TARGET_RATIO} ×`,
      met: answered === CALLS && megabytes < TARGET_RATIO * idle.megabytes,
    });
  }
  return rows;
}
