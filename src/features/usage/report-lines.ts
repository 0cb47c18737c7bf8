import { costText, spendText } from "../../judge/spend.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { plural, withCommas } from "../../lib/text/words.ts";
import { NOT_CAUSAL, summaryLines } from "../shadow/feedback.ts";
import { actLines } from "./acts.ts";
import type { Report } from "./report.ts";

/** Under the smallest sum that is shown, a difference is only rounding. */
const LEAST_DOLLARS = 0.0000005;

function table(rows: readonly (readonly string[])[]): string[] {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widthOf(column)))
      .join("  ")
      .trimEnd(),
  );
}

export function reportLines({ advisors, cards, judge, act, agent, shadow }: Report, scope: string): string[] {
  const rows = Object.entries(advisors).map(([name, { notes, assessed, followed, waitedMs, knownCost, unpriced }]) => [
    oneLine(name),
    String(notes),
    assessed > 0 ? `${followed} of ${assessed}` : "-",
    `${(waitedMs / 1000).toFixed(1)} s`,
    costText(knownCost, unpriced),
  ]);
  const unassigned = Object.values(advisors).reduce((left, { knownCost }) => left - knownCost, judge.knownCost);
  const cache =
    agent.cacheHitRate === null
      ? "unknown, since its model reported no tokens"
      : `${(agent.cacheHitRate * 100).toFixed(1)}% of ${withCommas(agent.promptTokens)} prompt tokens`;
  const reasons = Object.entries(cards.reasons).map(([reason, count]) => `${count} ${reason}`);
  return [
    `Jev report: ${scope}`,
    ...table([["advisor", "notes", "followed", "waited", "cost"], ...rows]),
    `Cards shown: ${cards.shown}${reasons.length > 0 ? ` (${reasons.join(", ")})` : ""}`,
    `Judge: ${spendText(judge)}`,
    ...(unassigned > LEAST_DOLLARS
      ? [`Of that, the earlier plugin recorded ${costText(unassigned, false)}, under no advisor.`]
      : []),
    ...actLines(act),
    `Agent's cache hit rate: ${cache}`,
    ...(shadow.turns > 0 ? ["Shadow:", ...summaryLines(shadow)] : []),
    "Followed: within three turns the agent read the skill, used the tool, ran a check, or stopped repeating itself.",
    `${NOT_CAUSAL}. Costs are estimates.`,
    'For a page with timelines and evidence, run "jev report --html FILE".',
  ];
}

export function sessionCount({ sessions, subagentSessions }: Report): string {
  return `${plural(sessions, "session")}${subagentSessions > 0 ? `, ${subagentSessions} of them by subagents` : ""}`;
}
