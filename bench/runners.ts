import { join } from "node:path";
import * as z from "zod";
import { checksOf, statusOf } from "./commands.ts";
import { readJsonLines } from "./data.ts";
import type { Row } from "./table.ts";

const runSchema = z.object({
  command: z.string(),
  output: z.string(),
  exitCode: z.number(),
  really: z.enum(["passed", "failed", "nothing-ran"]),
});
type Run = z.infer<typeof runSchema>;

/** A filter hides some results, so the set's own ceilings are about 0.88 and 0.81. */
const FAILURES_TARGET = 0.82;
const PASSES_TARGET = 0.62;

/** Scores statuses on the recorded output of real runners, whole and filtered. No command is run. */
export async function measureRunners(dataDir: string): Promise<Row[]> {
  const runs = readJsonLines(join(dataDir, "runners", "runs.jsonl"), runSchema);
  const passes = runs.filter(({ really }) => really === "passed");
  const failures = runs.filter(({ really }) => really === "failed");
  const others = runs.filter(({ really }) => really !== "passed");
  return [
    never("failed or empty runs called passed", others, "passed"),
    never("passes called failed", passes, "failed"),
    mostly("failures called failed", failures, "failed", FAILURES_TARGET),
    mostly("passes called passed", passes, "passed", PASSES_TARGET),
  ];
}

function countCalled(runs: readonly Run[], status: string): number {
  return runs.filter((run) => statusOf(checksOf(run)) === status).length;
}

function never(measure: string, runs: readonly Run[], status: string): Row {
  const count = countCalled(runs, status);
  return { measure, value: `${count}/${runs.length}`, target: "0", met: count === 0 };
}

function mostly(measure: string, runs: readonly Run[], status: string, target: number): Row {
  const count = countCalled(runs, status);
  const share = count / runs.length;
  return { measure, value: `${share.toFixed(2)} (${count}/${runs.length})`, target: `${target}`, met: share >= target };
}
