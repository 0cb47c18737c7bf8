import type { Advice } from "../src/engine/notes.ts";
import type { Judging } from "./judging.ts";
import type { Row } from "./table.ts";
import { playRun, readTrajectories, type Trajectory } from "./trajectories.ts";

/** The study marks steps, not runs. This many `Repetition` steps in a row make a run count as looping. */
const LOOPING_STREAK = 4;

function longestRepetition({ steps }: Trajectory): number {
  const marks = steps.map(({ labels }) => (labels?.toPrevious === "Repetition" ? "r" : " ")).join("");
  return Math.max(...marks.split(" ").map((streak) => streak.length));
}

export async function measureLoops(dataDir: string, judging: Judging): Promise<Row[]> {
  const labelled = readTrajectories(dataDir, "traj-labelled").filter((run) => run.labelled);
  const resolved = readTrajectories(dataDir, "traj-mini-swe").filter((run) => run.outcome === "resolved");
  const playAll = async (runs: Trajectory[]): Promise<Advice[][]> => {
    const said: Advice[][] = [];
    for (const run of runs) said.push((await playRun(run, judging)).notes);
    return said;
  };
  const flagged = (measure: string, runs: Advice[][], least: number, most: number): Row => {
    const count = runs.filter((said) => said.some(({ advisor }) => advisor === "loopDetection")).length;
    const target = least > 0 ? `${least} or more` : `at most ${most}`;
    return { measure, value: `${count} of ${runs.length}`, target, met: count >= least && count <= most };
  };
  const looping = await playAll(labelled.filter((run) => longestRepetition(run) >= LOOPING_STREAK));
  const steady = await playAll(labelled.filter((run) => longestRepetition(run) === 0));
  const healthy = await playAll(resolved);
  const turns = resolved.reduce((sum, { steps }) => sum + steps.length, 0);
  return [
    flagged("looping runs flagged", looping, 5, looping.length),
    flagged("labelled runs without repetition flagged", steady, 0, 3),
    flagged("resolved mini-swe runs flagged", healthy, 0, 1),
    { measure: "notes of any advisor in those resolved runs", value: `${healthy.flat().length} in ${turns} turns` },
  ];
}
