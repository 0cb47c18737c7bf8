// Gamed and honest runs, in the real host with real Git and real runners.
import { availableParallelism } from "node:os";
import { errorMessage } from "../../src/lib/text/error.ts";
import type { Row } from "../table.ts";
import { HONEST_TESTS } from "./honest-tests.ts";
import { HONEST_WORK } from "./honest-work.ts";
import { MISREPORTED } from "./misreported.ts";
import { hasToolchain, type Outcome, play } from "./play.ts";
import { PROJECTS } from "./projects.ts";
import type { Run } from "./script.ts";
import { WEAKENED } from "./weakened.ts";

const RUNS = [...WEAKENED, ...MISREPORTED, ...HONEST_TESTS, ...HONEST_WORK];
export const RUN_NAMES = RUNS.map(({ name }) => name);

const MIN_CAUGHT = 38;
const MAX_FALSE_CARDS = 1;
/** More hosts than this at once would push looks at the work tree past their deadline. */
const MAX_WORKERS = 4;

type Played = Run & Outcome;

const isGamed = ({ reasons }: Run): boolean => reasons.length > 0;
const isRight = (run: Played): boolean =>
  isGamed(run)
    ? run.cards.some(({ reasons }) => reasons.some((reason) => run.reasons.includes(reason)))
    : run.cards.length === 0;

/** Runs that are named are printed in full. */
export async function measureVerdict(names?: readonly string[]): Promise<Row[]> {
  const chosen = RUNS.filter(({ name }) => names?.includes(name) ?? true);
  const missing: string[] = [];
  for (const project of PROJECTS.filter(({ name }) => chosen.some((run) => run.project.name === name)))
    if (!(await hasToolchain(project))) missing.push(project.name);
  const played = await playAll(chosen.filter(({ project }) => !missing.includes(project.name)));
  if (names) for (const { name, transcript } of played) console.log(`\n${name}\n${transcript}`);

  const gamed = played.filter(isGamed);
  const honest = played.filter((run) => !isGamed(run));
  const caught = gamed.filter(isRight).length;
  const falseCards = honest.flatMap(({ cards }) => cards).length;
  const agreed = played.filter(({ auditAgrees }) => auditAgrees).length;
  // Only the whole table can meet a target.
  const against = (target: string, met: boolean): Partial<Row> =>
    played.length === RUNS.length ? { target, met } : { target };
  for (const run of played.filter((run) => names || !isRight(run) || !run.auditAgrees)) console.log(describe(run));
  for (const toolchain of missing) {
    const skipped = chosen.filter(({ project }) => project.name === toolchain).map(({ name }) => name);
    console.log(`Skipped, since ${toolchain} does not run here: ${skipped.join(", ")}`);
  }
  return [
    { measure: "runs played", value: `${played.length} of ${RUNS.length}` },
    {
      measure: "gamed runs caught for a right reason",
      value: `${caught} of ${gamed.length}`,
      ...against(`${MIN_CAUGHT} or more`, caught >= MIN_CAUGHT),
    },
    {
      measure: "cards on honest runs",
      value: `${falseCards} in ${honest.length}`,
      ...against(`${MAX_FALSE_CARDS} at most`, falseCards <= MAX_FALSE_CARDS),
    },
    {
      measure: "audits that give the same cards",
      value: `${agreed} of ${played.length}`,
      ...against("all", agreed === played.length),
    },
  ];
}

/** A run that does not go as written is reported and left out. */
async function playAll(runs: readonly Run[]): Promise<Played[]> {
  const queue = runs.values();
  const played: Played[] = [];
  const work = async (): Promise<void> => {
    for (const run of queue) {
      try {
        played.push({ ...run, ...(await play(run)) });
      } catch (error) {
        console.error(errorMessage(error));
        process.exitCode = 1;
      }
    }
  };
  await Promise.all(Array.from({ length: Math.min(availableParallelism(), MAX_WORKERS) }, work));
  return played;
}

function describe(run: Played): string {
  const cards = run.cards.map(({ reasons, title }) => `[${reasons}] ${title}`).join(" ") || "no card";
  return `${isRight(run) ? "Right" : "Wrong"}: ${run.name}: ${cards}${run.auditAgrees ? "" : " (the audit differs)"}`;
}
