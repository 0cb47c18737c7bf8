import { execFileSync } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { measureBursts } from "./mcp-burst.ts";
import { median, type Row } from "./table.ts";

const COMMAND = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const STARTS = 21;
const TARGET_MS = 250;

export async function measureMcp(): Promise<Row[]> {
  return [...(await measureStart()), ...(await measureBursts())];
}

/** From starting the process to the official client's finished handshake, beside a Node that does nothing. */
async function measureStart(): Promise<Row[]> {
  const home = await mkdtemp(join(tmpdir(), "jev-bench-"));
  const times = { bare: [] as number[], ready: [] as number[], listed: [] as number[] };
  try {
    for (let start = 0; start < STARTS; start++) {
      const client = new Client({ name: "bench", version: "1" });
      const env = { HOME: home, USERPROFILE: home };
      let startedAt = performance.now();
      execFileSync(process.execPath, ["-e", ""], { env });
      times.bare.push(performance.now() - startedAt);

      startedAt = performance.now();
      await client.connect(
        new StdioClientTransport({ command: process.execPath, args: [COMMAND, "mcp"], cwd: home, env }),
      );
      times.ready.push(performance.now() - startedAt);
      await client.listTools();
      times.listed.push(performance.now() - startedAt);
      await client.close();
    }
  } finally {
    await rm(home, { recursive: true, force: true });
  }
  return [
    {
      measure: "Handshake done, p50",
      value: `${Math.round(median(times.ready))} ms`,
      baseline: `${Math.round(median(times.bare))} ms (empty Node)`,
      target: `< ${TARGET_MS} ms`,
      met: Math.round(median(times.ready)) < TARGET_MS,
    },
    { measure: "Tools listed, p50", value: `${Math.round(median(times.listed))} ms` },
  ];
}
