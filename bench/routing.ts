import { execFile } from "node:child_process";
import { createWriteStream } from "node:fs";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { openLayer } from "../src/router/layer.ts";
import { parseInput } from "../src/router/operation.ts";
import { routeInput } from "../src/router/request.ts";
import { route } from "../src/router/route.ts";
import type { Row } from "./table.ts";

const CAPABILITIES = 200;
const ROUTES = 500;
const MAX_P50_MS = 5;
const CASES = 100_000;
const CAPABILITIES_A_CASE = 8;
const MAX_REPLAY_MB = 200;

const VERBS = "create delete list search update export import compare validate archive".split(" ");
const THINGS =
  "invoice ticket branch calendar bucket contact dashboard email deployment document image issue meeting message metric order playlist recipe table user".split(
    " ",
  );
const CLI = fileURLToPath(new URL("../dist/cli.js", import.meta.url));
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error(process.resourceUsage().maxRSS))";

export async function measureRouting(): Promise<Row[]> {
  const home = await mkdtemp(join(tmpdir(), "jev-bench-"));
  try {
    const repeated = await routeTimes(home, "repeated", () => requestFor(CAPABILITIES, 0));
    const changing = await routeTimes(home, "changing", (turn) => requestFor(CAPABILITIES, turn));
    const { megabytes, seconds } = await replayCost(home);
    const p50 = (times: number[]): number => times[Math.floor(times.length / 2)] ?? 0;
    const spread = (times: number[]): string =>
      `p50 ${p50(times).toFixed(1)} ms, p95 ${times[Math.floor(times.length * 0.95)]?.toFixed(1)} ms`;
    return [
      {
        measure: `Route and record, ${CAPABILITIES} capabilities`,
        value: spread(repeated),
        target: `p50 under ${MAX_P50_MS} ms`,
        met: p50(repeated) < MAX_P50_MS,
      },
      { measure: "The same, with a new catalogue each time", value: spread(changing) },
      {
        measure: `Replay of ${CASES} cases`,
        value: `${megabytes.toFixed(0)} MB at peak, ${seconds.toFixed(0)} s`,
        target: `under ${MAX_REPLAY_MB} MB`,
        met: megabytes < MAX_REPLAY_MB,
      },
    ];
  } finally {
    await rm(home, { recursive: true, force: true });
  }
}

function requestFor(count: number, offset: number): { intent: string; capabilities: object[] } {
  const capabilities = Array.from({ length: count }, (_, index) => {
    const verb = VERBS[(index + offset) % VERBS.length];
    const thing = THINGS[Math.floor((index + offset) / VERBS.length) % THINGS.length];
    const description = `Use this to ${verb} one ${thing} record in the team's workspace, and return what changed as JSON.`;
    return { id: `${verb}_${thing}`, name: `${verb}_${thing}`, description, risk: "low" };
  });
  return {
    intent: `${VERBS[offset % VERBS.length]} the ${THINGS[offset % THINGS.length]} from last week`,
    capabilities,
  };
}

/** From the parsed JSON of a request to its recorded decision, fastest first. */
async function routeTimes(home: string, name: string, request: (turn: number) => object): Promise<number[]> {
  const layer = await openLayer({ cwd: home, home, env: { JEV_REPLAY_CASES: `${name}.jsonl` } });
  const times: number[] = [];
  for (let turn = 0; turn < ROUTES; turn++) {
    const json: unknown = JSON.parse(JSON.stringify(request(turn)));
    const startedAt = performance.now();
    const { receipt } = await route(parseInput(routeInput, json), layer, new AbortController().signal);
    times.push(performance.now() - startedAt);
    if (!receipt.replay_persisted) throw new Error("A case was not recorded.");
  }
  return times.sort((a, b) => a - b);
}

/** Runs the built command, whose whole process is measured. */
async function replayCost(home: string): Promise<{ megabytes: number; seconds: number }> {
  await routeTimes(home, "seed", (turn) => requestFor(CAPABILITIES_A_CASE, turn));
  const seed = await readFile(join(home, "seed.jsonl"));
  const file = join(home, "cases.jsonl");
  await pipeline(Array<Buffer>(CASES / ROUTES).fill(seed), createWriteStream(file));
  const startedAt = performance.now();
  const args = ["--import", REPORT_PEAK, CLI, "replay", "--input", file];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: home, env: { HOME: home } });
  if (JSON.parse(stdout).summary.cases !== CASES) throw new Error("The replay missed some cases.");
  return { megabytes: Number(stderr) / 1024, seconds: (performance.now() - startedAt) / 1000 };
}
