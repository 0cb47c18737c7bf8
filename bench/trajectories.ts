import { join } from "node:path";
import * as z from "zod";
import { withWording } from "../src/adapters/pi/outcome.ts";
import { parseRequest } from "../src/adapters/pi/request.ts";
import { PI_VOCABULARY } from "../src/adapters/pi/vocabulary.ts";
import type { Card } from "../src/advisors/advisor.ts";
import { ADVISORS } from "../src/advisors/registry.ts";
import { Engine } from "../src/engine/engine.ts";
import type { Advice } from "../src/engine/notes.ts";
import type { RunEvent } from "../src/evidence/events.ts";
import { Evidence } from "../src/evidence/record.ts";
import { readJsonLines } from "./data.ts";
import type { Judging } from "./judging.ts";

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
    return {
      type: "turn",
      calls: [{ call: { id: `call_${index}`, tool, input }, outcome: withWording(outcome, tool) }],
    };
  });
  return [...(request ? [{ type: "prompt", request } as const] : []), ...turns];
}

/** What the shipped engine says along a recorded run. The set holds no final replies, so each run ends on an empty one. */
export async function play(
  run: Trajectory,
  { config, judge, redact }: Judging,
): Promise<{ notes: Advice[]; cards: Card[] }> {
  const tools = [...new Set(run.steps.map(({ tool }) => tool))].map((name) => ({ name, description: "" }));
  const evidence = new Evidence({
    place: { cwd: "/testbed", home: "/root", vocabulary: PI_VOCABULARY },
    checkPatterns: [],
    countsBehavior: false,
  });
  const engine = new Engine({
    config,
    judge,
    redact,
    evidence,
    advisors: ADVISORS,
    catalogue: () => ({ skills: [], tools }),
    givenKeys: [],
    onRound: () => {},
    onError: (error) => {
      throw error;
    },
  });
  const said: (Advice | undefined)[] = [];
  for (const event of eventsOf(run)) {
    engine.observe(event);
    for (const comparison of await evidence.compare()) engine.observe(comparison);
    await engine.idle();
    said.push(engine.takeAdvice());
  }
  engine.observe({ type: "reply", text: "", interrupted: false });
  return { notes: said.filter((advice) => advice !== undefined), cards: engine.conclude() };
}
