import { join } from "node:path";
import * as z from "zod";
import type { RunEvent } from "../src/evidence/events.ts";
import { parseRequest } from "../src/evidence/request.ts";
import { readJsonLines } from "./data.ts";

const trajectorySchema = z.object({
  id: z.string(),
  request: z.string().nullable(),
  outcome: z.string().nullable(),
  labelled: z.boolean().optional(),
  steps: z.array(
    z.object({
      tool: z.string(),
      input: z.record(z.string(), z.unknown()).catch({}),
      output: z.string(),
      isError: z.boolean().nullable(),
      exitCode: z.number().nullish(),
      labels: z.object({ toPrevious: z.string().nullish() }).nullish(),
    }),
  ),
});
export type Trajectory = z.output<typeof trajectorySchema>;

export function readTrajectories(dataDir: string, set: string): Trajectory[] {
  return readJsonLines(join(dataDir, set, "trajectories.jsonl"), trajectorySchema);
}

/** One turn a step, under the recorded tool names. Labels are left behind. */
export function eventsOf({ request: prompt, steps }: Trajectory): RunEvent[] {
  const request = parseRequest(prompt ?? "Fix the bug.");
  const turns = steps.map(({ tool, input, output, isError, exitCode }, index): RunEvent => {
    const outcome = { status: isError ? "failed" : "ok", exitCode: exitCode ?? undefined, text: output } as const;
    return { type: "turn", calls: [{ call: { id: `call_${index}`, tool, input }, outcome }] };
  });
  return [...(request ? [{ type: "prompt", request } as const] : []), ...turns];
}
