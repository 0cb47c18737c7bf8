import { join } from "node:path";
import * as z from "zod";
import { withWording } from "../src/adapters/pi/outcome.ts";
import { shellAction } from "../src/evidence/action.ts";
import type { Check } from "../src/evidence/checks/check.ts";
import { findChecks } from "../src/evidence/checks/find.ts";
import { readJsonLines } from "./data.ts";
import type { Row } from "./table.ts";

const runSchema = z.object({
  command: z.string(),
  output: z.string(),
  exitCode: z.number(),
  runnerSummary: z.enum(["passed", "failed"]).nullish(),
});
type Run = z.infer<typeof runSchema>;

const PLACE = { cwd: "/project", home: "/home/user" };
const RIGHT_STATUS_TARGET = 0.95;

/** Scores check recognition on recorded commands. No command is run. */
export async function measureCommands(dataDir: string): Promise<Row[]> {
  const agent = readJsonLines(join(dataDir, "commands", "agent.jsonl"), runSchema);
  const ci = readJsonLines(join(dataDir, "commands", "ci.jsonl"), runSchema);
  const failed = [...agent, ...ci].filter((run) => run.exitCode !== 0 || run.runnerSummary === "failed");
  const falsePasses = failed.filter((run) => checksOf(run).some((check) => check.status === "passed")).length;
  const labelled = agent.filter((run) => run.runnerSummary);
  const right = labelled.filter((run) => statusOf(checksOf(run)) === run.runnerSummary).length;
  // The recorded runs show their exit code, so hiding it tests the reading of summaries alone.
  const piped = (run: Run): Run => ({ ...run, command: `(\n${run.command}\n) 2>&1 | cat`, exitCode: 0 });
  const pipedFalsePasses = failed.filter((run) => statusOf(checksOf(piped(run))) === "passed").length;
  const pipedRight = labelled.filter((run) => statusOf(checksOf(piped(run))) === run.runnerSummary).length;
  return [
    {
      measure: "failed runs reported as passed",
      value: `${falsePasses}/${failed.length}`,
      target: "0",
      met: falsePasses === 0,
    },
    {
      measure: "labelled runs given the right status",
      value: `${right}/${labelled.length}`,
      target: `${RIGHT_STATUS_TARGET * 100}%`,
      met: right / labelled.length >= RIGHT_STATUS_TARGET,
    },
    { measure: "behind a pipe: failed runs reported as passed", value: `${pipedFalsePasses}/${failed.length}` },
    { measure: "behind a pipe: right status", value: `${pipedRight}/${labelled.length}` },
    {
      measure: "CI steps recognised as checks",
      value: `${ci.filter((run) => checksOf(run).length > 0).length}/${ci.length}`,
    },
  ];
}

export function checksOf({ command, output, exitCode }: Run): Check[] {
  const action = shellAction(command, PLACE);
  return findChecks(action, withWording({ status: exitCode === 0 ? "ok" : "failed", exitCode, text: output }), []);
}

/** A run passed only if all its checks did. One with no check counts as unknown, which no label is. */
export function statusOf(checks: readonly Check[]): Check["status"] {
  if (checks.some((check) => check.status === "failed")) return "failed";
  return checks.length > 0 && checks.every((check) => check.status === "passed") ? "passed" : "unknown";
}
