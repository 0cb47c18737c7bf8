// What the plugin adds to the host's start.
import { CHECKOUT } from "../../test/support/host.ts";
import { startJudgeServer } from "../../test/support/judge-server.ts";
import type { Sandbox } from "../../test/support/sandbox.ts";
import { median, type Row } from "../table.ts";
import { budgeted, interleaved, PLUGIN_SETUPS, SETUPS, type Setup, sandboxFor } from "./trial.ts";
import { skillsOf, USUAL_SKILLS } from "./workloads.ts";

const BUDGET_MS = 50;
const ROUNDS = 9;
/** Loaded first, on the bare host too: whichever extension is first pays for starting the host's loader. */
const EMPTY_EXTENSION = "export default () => {};";
/** The host's own account, under PI_TIMING. */
const TIMING = /entry\.js (?:module import|factory): (\d+)ms/g;

async function start(box: Sandbox, setup: Setup): Promise<{ loadMs: number; readyMs: number }> {
  const startedAt = performance.now();
  const session = await box.open({ args: ["--approve", ...(setup === "bare" ? [] : ["-e", CHECKOUT])] });
  const readyMs = performance.now() - startedAt;
  await session.quit();
  const steps = [...session.stderr.matchAll(TIMING)].map(([, ms]) => Number(ms));
  if (setup !== "bare" && steps.length === 0) throw new Error("This host does not report an extension's load time.");
  return { loadMs: steps.reduce((sum, ms) => sum + ms, 0), readyMs };
}

async function measure(skills: number): Promise<Row[]> {
  const judge = await startJudgeServer(() => ({ fail: "hang" }));
  const options = { skills: skillsOf(skills), extensions: [EMPTY_EXTENSION], env: { PI_TIMING: "1" } };
  const boxes = new Map<Setup, Sandbox>();
  try {
    for (const setup of SETUPS) boxes.set(setup, await sandboxFor(setup, judge.url, options));
    const startOnce = (setup: Setup) => start(boxes.get(setup) as Sandbox, setup);
    // Fills the runtime's compile cache.
    await interleaved(1, startOnce);
    const starts = await interleaved(ROUNDS, startOnce);
    const ready = (setup: Setup): string => `${median(starts[setup].map(({ readyMs }) => readyMs)).toFixed(0)} ms`;
    const size = `${skills.toLocaleString("en")} skills`;
    const sent = judge.requests.length + judge.pings.length;
    return [
      ...PLUGIN_SETUPS.flatMap((setup): Row[] => {
        const ms = median(starts[setup].map(({ loadMs }) => loadMs));
        return [
          {
            measure: `${size}, ${setup}: load`,
            value: `${ms} ms`,
            ...budgeted(setup, `${BUDGET_MS} ms`, ms <= BUDGET_MS),
          },
          { measure: "  from launch to ready", value: ready(setup), baseline: ready("bare") },
        ];
      }),
      { measure: `${size}: requests to the judge at start`, value: `${sent}`, target: "0", met: sent === 0 },
    ];
  } finally {
    await Promise.all([judge.close(), ...[...boxes.values()].map((box) => box.close())]);
  }
}

export async function measureLoad(): Promise<Row[]> {
  return [...(await measure(USUAL_SKILLS)), ...(await measure(10 * USUAL_SKILLS))];
}
