import type { SimpleCommand } from "../../shell/command.ts";
import type { RunnerSummary, SummaryFormat } from "./formats.ts";
import type { Recognised } from "./recognise.ts";

export interface CheckCommand extends Recognised {
  readonly command: SimpleCommand;
}

/** The summaries in a line's output that belong to one check. */
export interface OwnSummaries {
  readonly summaries: readonly RunnerSummary[];
  /** Other runs of the line could have printed these just as well. */
  readonly shared: boolean;
}

/** Finds a run's own summaries among those of the whole line, by kind and then by order. */
export function reportFor(
  run: CheckCommand,
  runs: readonly CheckCommand[],
  all: readonly RunnerSummary[],
): OwnSummaries {
  const fits = (summary: RunnerSummary, { kind }: CheckCommand): boolean => summary.format.kinds.includes(kind);
  const own = all.filter((summary) => fits(summary, run));
  const peers = runs.filter((other) => other === run || own.some((summary) => fits(summary, other)));
  if (runs.length === 1) {
    // `npm test` may go on to lint, and `make` reports last: a failure of any kind after the run's summary is its own.
    const end = own.at(-1)?.at ?? -1;
    // A workspace goes on to its next package after one has failed.
    const later = all.filter(
      ({ at, status, format }) => status === "failed" && (at > end || format.tool === "workspace"),
    );
    return { summaries: run.kind === "behavior" ? [] : [...own, ...later], shared: false };
  }
  if (peers.length === 1) return { summaries: own, shared: false };

  // In `a && b` the summaries come in order and stop at the first failure.
  const chained = peers.every(({ command }) => command.mask === undefined) && own.at(-1)?.status === "failed";
  const onePerRun = own.length === peers.length || (chained && own.length < peers.length);
  const at = peers.indexOf(run);
  if (onePerRun && own.every(({ format }) => !isRepeated(format)))
    return { summaries: own.slice(at, at + 1), shared: false };
  return { summaries: own, shared: true };
}

/** These print a line for each package or fault, so counting them does not tell runs apart. */
export function isRepeated({ tool, partial, diagnostic }: SummaryFormat): boolean {
  return diagnostic === true || (partial === true && /^(go|cargo|dotnet|xctest)$/.test(tool));
}
