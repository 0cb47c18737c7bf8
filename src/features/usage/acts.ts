import type { ActDecision } from "../../engine/decisions.ts";
import { costText } from "../../judge/spend.ts";
import { withCommas } from "../../lib/text/words.ts";

export const NO_ACT_TOTALS = {
  preflightCalls: 0,
  blocked: 0,
  /** In shadow. */
  wouldBlock: 0,
  /** Those that `preflightOnError` decided. */
  unjudged: 0,
  switches: 0,
  cacheTokensLost: 0,
  /** What the agent's own model charged for those tokens, where the harness lists prices. */
  knownCacheCost: 0,
  unpricedSwitches: 0,
};
/** What `act` did over some sessions. */
export type ActTotals = Readonly<typeof NO_ACT_TOTALS>;

export function addAct(acts: ActTotals, act: ActDecision): ActTotals {
  if (act.kind === "follow-up") return acts;
  if (act.kind === "switch") {
    const { tokens, estimatedCost } = act.cacheBreak;
    return {
      ...acts,
      switches: acts.switches + 1,
      cacheTokensLost: acts.cacheTokensLost + tokens,
      knownCacheCost: acts.knownCacheCost + (estimatedCost ?? 0),
      unpricedSwitches: acts.unpricedSwitches + Number(estimatedCost === null),
    };
  }
  const objections = act.mode === "shadow" ? "wouldBlock" : "blocked";
  return {
    ...acts,
    preflightCalls: acts.preflightCalls + 1,
    [objections]: acts[objections] + Number(act.blocked),
    unjudged: acts.unjudged + Number(act.unjudged !== undefined),
  };
}

export function actLines(acts: ActTotals): string[] {
  const { preflightCalls, blocked, wouldBlock, unjudged, switches } = acts;
  const preflight = [
    `Preflight: ${withCommas(blocked)} of ${withCommas(preflightCalls)} blocked`,
    wouldBlock > 0 && `${withCommas(wouldBlock)} would have been, but for shadow mode`,
    unjudged > 0 && `${withCommas(unjudged)} had no verdict`,
  ];
  const cost = costText(acts.knownCacheCost, acts.unpricedSwitches > 0);
  return [
    ...(preflightCalls > 0 ? [preflight.filter(Boolean).join(" · ")] : []),
    ...(switches > 0
      ? [`Switches: ${switches} · ${withCommas(acts.cacheTokensLost)} cached tokens lost, ${cost}`]
      : []),
  ];
}
