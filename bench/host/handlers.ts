// The time that the host spends in the plugin's handlers, late in a long session.
import { median, quantile, type Row } from "../table.ts";
import { budgeted, interleaved, PLUGIN_SETUPS, type Trial, trial } from "./trial.ts";
import { healthy } from "./workloads.ts";

const TURNS = 100;
/** 2 ms at 1,000 messages, and no worse than linear past that. */
const BUDGET_MS_PER_MESSAGE = 2 / 1000;

/** Split at the first request, up to which the resumed session is being read. */
function timesOf({ handlers }: Trial): { resume: number[]; turns: number[] } {
  const times = handlers.map(([, ms]) => ms);
  const split = handlers.findIndex(([event]) => event === "tool_execution_start");
  return { resume: times.slice(0, split), turns: times.slice(split) };
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

async function measure(messages: number, rounds: number): Promise<Row[]> {
  // No remote judge, so no wait is counted. The embedded judge's work is.
  const trials = await interleaved(rounds, (setup) => trial({ ...healthy(TURNS), earlierMessages: messages }, setup));
  const budget = messages * BUDGET_MS_PER_MESSAGE;
  const perTurn = (runs: readonly Trial[]): string =>
    `${(median(runs.map(({ runMs }) => runMs)) / TURNS).toFixed(1)} ms`;
  return PLUGIN_SETUPS.flatMap((setup): Row[] => {
    const times = trials[setup].map(timesOf);
    const p99 = median(times.map(({ turns }) => quantile(turns, 0.99)));
    return [
      {
        measure: `${messages.toLocaleString("en")} messages, ${setup}: a handler, p99`,
        value: `${p99.toFixed(2)} ms`,
        ...budgeted(setup, `${budget} ms`, p99 < budget),
      },
      {
        measure: "  all handlers of a turn",
        value: `${(median(times.map(({ turns }) => sum(turns))) / TURNS).toFixed(2)} ms`,
      },
      { measure: "  a whole turn", value: perTurn(trials[setup]), baseline: perTurn(trials.bare) },
      {
        measure: "  resuming, to the first request",
        value: `${median(times.map(({ resume }) => sum(resume))).toFixed(0)} ms`,
      },
    ];
  });
}

export async function measureHandlers(): Promise<Row[]> {
  return [...(await measure(1000, 3)), ...(await measure(10_000, 1))];
}
