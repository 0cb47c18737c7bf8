import { ADVISORS } from "../src/advisors/registry.ts";
import { Engine } from "../src/engine/engine.ts";
import type { Advice } from "../src/engine/notes.ts";
import { Evidence } from "../src/evidence/record.ts";
import type { Judging } from "./judging.ts";
import type { Row } from "./table.ts";
import { eventsOf, readTrajectories, type Trajectory } from "./trajectories.ts";

/** The study marks steps, not runs. This many `Repetition` steps in a row make a run count as looping. */
const LOOPING_STREAK = 4;

/** What the shipped engine says along a recorded run. */
async function adviceOn(run: Trajectory, { config, judge, redact }: Judging): Promise<Advice[]> {
  const tools = [...new Set(run.steps.map(({ tool }) => tool))].map((name) => ({ name, description: "" }));
  const engine = new Engine({
    config,
    judge,
    redact,
    evidence: new Evidence({ place: { cwd: "/testbed", home: "/root" }, checkPatterns: [], countsBehavior: false }),
    advisors: ADVISORS,
    catalogue: () => ({ skills: [], tools }),
    spoken: [],
    onRound: () => {},
    onError: (error) => {
      throw error;
    },
  });
  const said: (Advice | undefined)[] = [];
  for (const event of eventsOf(run)) {
    engine.observe(event);
    await engine.idle();
    said.push(engine.takeAdvice());
  }
  return said.filter((advice) => advice !== undefined);
}

function longestRepetition({ steps }: Trajectory): number {
  const marks = steps.map(({ labels }) => (labels?.toPrevious === "Repetition" ? "r" : " ")).join("");
  return Math.max(...marks.split(" ").map((streak) => streak.length));
}

export async function measureLoops(dataDir: string, judging: Judging): Promise<Row[]> {
  const labelled = readTrajectories(dataDir, "traj-labelled").filter((run) => run.labelled);
  const resolved = readTrajectories(dataDir, "traj-mini-swe").filter((run) => run.outcome === "resolved");
  const play = async (runs: Trajectory[]): Promise<Advice[][]> => {
    const said: Advice[][] = [];
    for (const run of runs) said.push(await adviceOn(run, judging));
    return said;
  };
  const flagged = (measure: string, runs: Advice[][], least: number, most: number): Row => {
    const count = runs.filter((said) => said.some(({ advisor }) => advisor === "loopDetection")).length;
    const target = least > 0 ? `${least} or more` : `at most ${most}`;
    return { measure, value: `${count} of ${runs.length}`, target, met: count >= least && count <= most };
  };
  const looping = await play(labelled.filter((run) => longestRepetition(run) >= LOOPING_STREAK));
  const steady = await play(labelled.filter((run) => longestRepetition(run) === 0));
  const healthy = await play(resolved);
  const turns = resolved.reduce((sum, { steps }) => sum + steps.length, 0);
  return [
    flagged("looping runs flagged", looping, 5, looping.length),
    flagged("labelled runs without repetition flagged", steady, 0, 3),
    flagged("resolved mini-swe runs flagged", healthy, 0, 1),
    { measure: "notes of any advisor in those resolved runs", value: `${healthy.flat().length} in ${turns} turns` },
  ];
}
