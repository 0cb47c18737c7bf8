// A healthy run's time, memory and cache prefix, beside the bare host's.
import type { JudgeHandler } from "../../test/support/judge-server.ts";
import { median, type Row } from "../table.ts";
import { budgeted, interleaved, PLUGIN_SETUPS, type Setup, type Trial, trial, waitsIn } from "./trial.ts";
import { bulky, healthy, paced, reads, type Workload } from "./workloads.ts";

const JUDGE_MS = 300;
const PACED_PROJECT_FILES = 5000;
/** One at the prompt, and one when a check first passes on new edits. */
const WAITS = 2;
/** Two runs of the bare host differ by more than the budget allows, so a verdict takes many. */
const ROUNDS = 15;
/** Each takes minutes. */
const LONG_ROUNDS = 3;
/** Still several times quicker than a real model. */
const MODEL_MS = 100;
const EVERYTHING_ON_STRIDE = 5;

/** Beside the bare host, and the waits for the judge apart. */
interface Budget {
  readonly setup: Setup;
  readonly timeRatio: number;
  readonly extraMb?: number;
}

const READS_BUDGET: Budget = { setup: "defaults", timeRatio: 1.1 };
const PACED_BUDGET: Budget = { setup: "defaults", timeRatio: 1.03, extraMb: 30 };
const LONG_BUDGET: Budget = { setup: "everything on", timeRatio: 1.4 };

/** Sees progress, and takes the first check offered as proof of each requirement. */
const content: JudgeHandler = ({ body }) => {
  const answers = Object.entries(body.questions).flatMap(([id, { criteria }]) => {
    if (id === "progress") return [[id, Object.keys(criteria).length - 1]];
    return /^requirement_\d+$/.test(id) ? [[id, Object.keys(criteria)[0]]] : [];
  });
  return { answers: Object.fromEntries(answers), delayMs: JUDGE_MS };
};

const waits = (run: Trial): number => waitsIn(run, JUDGE_MS).length;
const ownMs = (run: Trial): number =>
  waitsIn(run, JUDGE_MS).reduce((rest, ms) => rest - Math.min(ms, JUDGE_MS), run.runMs);
const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`;

async function measure(workload: Workload, rounds: number, budget?: Budget): Promise<Row[]> {
  const stride = budget?.setup === "everything on" ? 1 : EVERYTHING_ON_STRIDE;
  const trials = await interleaved(rounds, (setup) => trial(workload, setup, content), stride);
  const turns = workload.replies.length;
  return PLUGIN_SETUPS.flatMap((setup): Row[] => {
    const compare = (read: (run: Trial) => number, show: (value: number) => string) => {
      const [ours, bare] = [median(trials[setup].map(read)), median(trials.bare.map(read))];
      return { ours, bare, cells: { value: show(ours), baseline: show(bare) } };
    };
    const waited = compare(waits, String);
    const time = compare(ownMs, seconds);
    const memory = compare(
      (run) => run.peakMb,
      (mb) => `${mb.toFixed(0)} MB`,
    );
    const kept = compare((run) => turns - 1 - run.breaks, String);
    const { timeRatio, extraMb } = budget?.setup === setup ? budget : {};
    const ratio = time.ours / time.bare;
    return [
      { measure: `${workload.name}, ${setup}: wall time`, ...compare((run) => run.runMs, seconds).cells },
      { measure: "  waits for the judge", ...waited.cells, ...budgeted(setup, `${WAITS}`, waited.ours <= WAITS) },
      { measure: "  wall time less those waits", ...time.cells },
      {
        measure: "  against the bare host",
        value: `${ratio.toFixed(3)} ×`,
        ...(timeRatio && { target: `${timeRatio} ×`, met: ratio <= timeRatio }),
      },
      { measure: "  which adds to a turn", value: `${((time.ours - time.bare) / turns).toFixed(1)} ms` },
      { measure: "  CPU time", ...compare((run) => run.cpuMs, seconds).cells },
      {
        measure: "  peak memory",
        ...memory.cells,
        ...(extraMb && { target: `${extraMb} MB more`, met: memory.ours <= memory.bare + extraMb }),
      },
      {
        measure: "  requests that keep the prefix",
        ...kept.cells,
        ...budgeted(setup, "as many", kept.ours >= kept.bare),
      },
    ];
  });
}

export async function measureRun(): Promise<Row[]> {
  return [
    ...(await measure(reads(200), ROUNDS, READS_BUDGET)),
    ...(await measure(healthy(200), ROUNDS)),
    ...(await measure(bulky(1), ROUNDS)),
  ];
}

export async function measureLargeRun(): Promise<Row[]> {
  return [...(await measure(healthy(200, 1000), ROUNDS)), ...(await measure(bulky(10), ROUNDS))];
}

export function measurePacedRun(): Promise<Row[]> {
  return measure({ ...paced(healthy(200), MODEL_MS), otherFiles: PACED_PROJECT_FILES }, LONG_ROUNDS, PACED_BUDGET);
}

export function measureLongRun(): Promise<Row[]> {
  return measure(healthy(2000), LONG_ROUNDS, LONG_BUDGET);
}
