import * as z from "zod";
import { plural } from "../../lib/text/words.ts";

export const FEEDBACK_ENTRY = "jev:feedback";

const tally = z.number().min(0).default(0);

/** One shadow turn. The earlier plugin wrote all but the last three fields. */
export const feedbackSchema = z.object({
  turnIndex: z.number(),
  recommended: z.string().optional(),
  followed: z.boolean(),
  succeeded: z.boolean().optional(),
  firstTool: z.string().optional(),
  toolCalls: tally,
  repeatedErrors: tally,
  checkSucceeded: z.boolean().default(false),
  skill: z.string().optional(),
  skillRead: z.boolean().optional(),
  otherPicks: z.array(z.string()).optional(),
});
export type Feedback = z.output<typeof feedbackSchema>;

/** Undefined for a turn in which Jev had nothing to say. */
export function feedbackCard(feedback: Feedback): { heading: string; details: string[] } | undefined {
  const { recommended, followed, succeeded, firstTool, toolCalls, repeatedErrors, skill } = feedback;
  const result = succeeded === undefined ? "unknown" : succeeded ? "succeeded" : "failed";
  const picks = [
    recommended && `${recommended} (${followed ? `used, first result ${result}` : "not used"})`,
    skill && `skill ${skill} (${feedback.skillRead ? "read" : "not read"})`,
  ].filter(Boolean);
  if (picks.length === 0 && !feedback.otherPicks?.length) return undefined;
  const facts = [
    `first tool ${firstTool}`,
    plural(toolCalls, "call"),
    feedback.checkSucceeded ? "a check passed" : "no check passed",
    plural(repeatedErrors, "consecutive error"),
  ];
  return {
    heading: `Jev shadow: ${picks.length > 0 ? `recommended ${picks.join(" and ")}` : "no recommendation"}`,
    details: [
      firstTool === undefined ? "no tool used" : facts.join(" · "),
      ...(feedback.otherPicks?.length ? [`also found: ${feedback.otherPicks.join(" · ")}`] : []),
    ],
  };
}

export function summariseFeedback(turns: readonly Feedback[]): Record<keyof typeof LABELS, number> {
  const where = (holds: (turn: Feedback) => unknown): number => turns.filter(holds).length;
  return {
    turns: turns.length,
    recommendations: where(({ recommended }) => recommended),
    used: where(({ followed }) => followed),
    firstResultSuccesses: where(({ followed, succeeded }) => followed && succeeded),
    checksPassedAfterFollowing: where(({ followed, checkSucceeded }) => followed && checkSucceeded),
    firstToolDiffered: where(({ recommended, firstTool }) => recommended && firstTool && firstTool !== recommended),
    consecutiveErrorCalls: turns.reduce((sum, { repeatedErrors }) => sum + repeatedErrors, 0),
    skillPicks: where(({ skill }) => skill),
    skillsRead: where(({ skillRead }) => skillRead),
  };
}
export type ShadowSummary = ReturnType<typeof summariseFeedback>;

const LABELS = {
  turns: "Turns observed",
  recommendations: "Recommendations",
  used: "Recommendations used",
  firstResultSuccesses: "First-result successes",
  checksPassedAfterFollowing: "Checks passed after following one",
  firstToolDiffered: "First tool differed",
  consecutiveErrorCalls: "Consecutive-error calls",
  skillPicks: "Skill picks",
  skillsRead: "Skills read in that turn",
} as const;

export const NOT_CAUSAL = "These are observations, not causal effects";

export function summaryLines(summary: Readonly<Record<string, number>>): string[] {
  return Object.entries(LABELS).map(([field, label]) => `  ${label}: ${summary[field]}`);
}

/** `whyNone` says what keeps this session from recommending a tool, if anything does. */
export function shadowReport(turns: readonly Feedback[], whyNone: string | undefined): string[] {
  if (turns.length === 0) {
    return [
      `Jev shadow report: no shadow turn is recorded on this branch. ${whyNone ?? "Send a prompt, and each turn will be recorded."}`,
    ];
  }
  const summary = summariseFeedback(turns);
  const noPick = `No tool was recommended. ${whyNone ?? "No option was a clear fit; /jev why gives the last reason."}`;
  return [
    "Jev shadow report, for this branch",
    ...summaryLines(summary),
    ...(summary.recommendations === 0 ? [noPick] : []),
    `${NOT_CAUSAL}: the agent never saw a recommendation.`,
  ];
}
