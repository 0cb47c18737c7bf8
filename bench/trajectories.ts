import { join } from "node:path";
import * as z from "zod";
import { withWording } from "../src/adapters/pi/outcome.ts";
import { parseRequest } from "../src/adapters/pi/request.ts";
import { PI_VOCABULARY } from "../src/adapters/pi/vocabulary.ts";
import type { Card } from "../src/advisors/advisor.ts";
import type { Advice } from "../src/engine/notes.ts";
import type { RunEvent } from "../src/evidence/events.ts";
import { advice } from "../src/features/advice/feature.ts";
import { nextNote, play, playbackHarness } from "../src/runtime/playback.ts";
import { startSession } from "../src/runtime/start.ts";
import { readJsonLines } from "./data.ts";
import { asLoaded, type Judging } from "./judging.ts";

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

/** What a session says along a recorded run. The set holds no final replies, so each run ends on an empty one. */
export async function playRun(run: Trajectory, { config, env }: Judging): Promise<{ notes: Advice[]; cards: Card[] }> {
  const tools = [...new Set(run.steps.map(({ tool }) => tool))].map((name) => ({ name, description: "" }));
  const warnings: string[] = [];
  const harness = playbackHarness({
    place: { cwd: "/testbed", home: "/root", vocabulary: PI_VOCABULARY },
    env,
    catalogue: () => ({ skills: [], tools }),
    warn: (message) => warnings.push(message),
  });
  const session = await startSession(harness, asLoaded({ ...config, mode: "advise" }), [advice]);
  const notes: Advice[] = [];
  const cards: Card[] = [];
  session.on("advice", (given) => notes.push(given.advice));
  session.on("verdict", (card) => cards.push(card));
  for (const event of eventsOf(run)) {
    await play(session, event);
    await nextNote(session);
  }
  await play(session, { type: "reply", text: "", interrupted: false });
  await session.close();
  // After an internal error or a judge's outage, the figures would be wrong.
  if (warnings.length > 0) throw new Error(`${run.id}: ${warnings[0]}`);
  return { notes, cards };
}
