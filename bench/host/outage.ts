// What a judge that is down or hanging costs a run that needs advice.
import { defaultConfig } from "../../src/config/schema.ts";
import type { JudgeReply } from "../../test/support/judge-server.ts";
import type { Row } from "../table.ts";
import { budgeted, PLUGIN_SETUPS, trial, waitsIn } from "./trial.ts";
import { troubled, type Workload } from "./workloads.ts";

const MOST_WAITS = 3;
const FAULTS: Readonly<Record<string, JudgeReply>> = { down: { fail: "reset" }, hanging: { fail: "hang" } };
const WARNING = /^Jev: The judge at/gm;

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

async function measure(workload: Workload): Promise<Row[]> {
  const bare = await trial(workload, "bare");
  const kept = (breaks: number): string => `${workload.replies.length - 1 - breaks}`;
  const rows: Row[] = [];
  for (const setup of PLUGIN_SETUPS) {
    const unaided = await trial(workload, setup);
    for (const [fault, reply] of Object.entries(FAULTS)) {
      const run = await trial(workload, setup, () => reply);
      const waits = waitsIn(run, defaultConfig().limits.timeoutMs).length;
      const warnings = run.stderr.match(WARNING)?.length ?? 0;
      const name = `${workload.name}, judge ${fault}, ${setup}`;
      rows.push(
        { measure: `${name}: wall time`, value: seconds(run.runMs), baseline: seconds(bare.runMs) },
        { measure: "  waits", value: `${waits}`, ...budgeted(setup, `${MOST_WAITS}`, waits <= MOST_WAITS) },
        { measure: "  warnings", value: `${warnings}`, ...budgeted(setup, "1", warnings === 1) },
        { measure: "  requests to the judge", value: `${run.judgeCalls}` },
        {
          measure: "  notes, beside a run with no remote judge",
          value: `${run.notes}`,
          baseline: `${unaided.notes}`,
          ...budgeted(setup, "as many", run.notes > 0 && run.notes >= unaided.notes),
        },
        {
          measure: "  requests that keep the prefix",
          value: kept(run.breaks),
          baseline: kept(bare.breaks),
          ...budgeted(setup, "as many", run.breaks <= bare.breaks),
        },
      );
    }
  }
  return rows;
}

export async function measureOutage(): Promise<Row[]> {
  return [...(await measure(troubled(6))), ...(await measure(troubled(60)))];
}
