// What the plugin adds to the host's start, beside what an earlier commit added.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CHECKOUT } from "../../test/support/host.ts";
import { startJudgeServer } from "../../test/support/judge-server.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { median, type Row } from "../table.ts";
import { budgeted, PLUGIN_SETUPS, type Setup, sandboxFor } from "./trial.ts";
import { skillsOf, USUAL_SKILLS } from "./workloads.ts";

const BASELINE_COMMIT = "b0fdc6a";
const BUDGET_RATIO = 0.7;
const ROUNDS = 9;
/** Loaded first, on the bare host too: whichever extension is first pays for starting the host's loader. */
const EMPTY_EXTENSION = "export default () => {};";
/** The host's own account, under PI_TIMING. The baseline's file is entry.js. */
const TIMING = /(?:index|entry)\.js (?:module import|factory): (\d+)ms/g;

interface Start {
  readonly loadMs: number;
  readonly readyMs: number;
}

/** With this checkout's libraries, so that only our own code differs. */
function buildBaseline(folder: string): void {
  const archive = join(folder, "source.tar");
  execFileSync("git", ["archive", "--output", archive, BASELINE_COMMIT], { cwd: CHECKOUT });
  execFileSync("tar", ["-xf", archive], { cwd: folder });
  symlinkSync(join(CHECKOUT, "node_modules"), join(folder, "node_modules"));
  execFileSync("npm", ["run", "--silent", "build"], { cwd: folder });
}

async function start(box: Sandbox, plugin: string | undefined): Promise<Start> {
  const startedAt = performance.now();
  const session = await box.open({ args: ["--approve", ...(plugin ? ["-e", plugin] : [])] });
  const readyMs = performance.now() - startedAt;
  await session.quit();
  const steps = [...session.stderr.matchAll(TIMING)].map(([, ms]) => Number(ms));
  if (plugin && steps.length === 0) throw new Error("This host does not report an extension's load time.");
  return { loadMs: steps.reduce((sum, ms) => sum + ms, 0), readyMs };
}

async function measure(skills: number, baseline: string): Promise<Row[]> {
  const judge = await startJudgeServer(() => ({ fail: "hang" }));
  const options = { skills: skillsOf(skills), extensions: [EMPTY_EXTENSION], env: { PI_TIMING: "1" } };
  const subjects: { name: string; box: Sandbox; plugin: string | undefined; starts: Start[] }[] = [];
  const add = async (name: string, setup: Setup, plugin?: string): Promise<unknown> =>
    subjects.push({ name, box: await sandboxFor(setup, judge.url, options), plugin, starts: [] });
  const medianOf = (name: string, key: keyof Start): number =>
    median(subjects.find((one) => one.name === name)?.starts.map((each) => each[key]) ?? []);
  const shown = (name: string, key: keyof Start): string => `${medianOf(name, key).toFixed(0)} ms`;
  try {
    await add("bare", "bare");
    await add(BASELINE_COMMIT, "defaults", baseline);
    for (const setup of PLUGIN_SETUPS) await add(setup, setup, CHECKOUT);
    // Fills the runtime's compile cache.
    for (const { box, plugin } of subjects) await start(box, plugin);
    for (let round = 0; round < ROUNDS; round++) {
      for (const { box, plugin, starts } of subjects) starts.push(await start(box, plugin));
    }
    const size = `${skills.toLocaleString("en")} skills`;
    const sent = judge.requests.length + judge.pings.length;
    const rowsOf = (name: string): Row[] => [
      { measure: `${size}, ${name}: load`, value: shown(name, "loadMs") },
      { measure: "  from launch to ready", value: shown(name, "readyMs"), baseline: shown("bare", "readyMs") },
    ];
    return [
      ...rowsOf(BASELINE_COMMIT),
      ...PLUGIN_SETUPS.flatMap((setup): Row[] => {
        const ratio = medianOf(setup, "loadMs") / medianOf(BASELINE_COMMIT, "loadMs");
        const verdict = budgeted(setup, `${BUDGET_RATIO} ×`, ratio <= BUDGET_RATIO);
        return [
          ...rowsOf(setup),
          { measure: `  load against ${BASELINE_COMMIT}`, value: `${ratio.toFixed(2)} ×`, ...verdict },
        ];
      }),
      { measure: `${size}: requests to the judge at start`, value: `${sent}`, target: "0", met: sent === 0 },
    ];
  } finally {
    await Promise.all([judge.close(), ...subjects.map(({ box }) => box.close())]);
  }
}

export async function measureLoad(): Promise<Row[]> {
  const baseline = mkdtempSync(join(tmpdir(), "jev-baseline-"));
  try {
    buildBaseline(baseline);
    return [...(await measure(USUAL_SKILLS, baseline)), ...(await measure(10 * USUAL_SKILLS, baseline))];
  } finally {
    rmSync(baseline, { recursive: true, force: true });
  }
}
