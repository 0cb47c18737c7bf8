import type { DecisionKey } from "../config/schema.ts";
import type { Advisor } from "./advisor.ts";
import { completion } from "./completion/completion.ts";
import { loopDetection } from "./loop-detection.ts";
import { modelRouting } from "./model-routing.ts";
import { nextAction } from "./next-action.ts";
import { resultAssessment } from "./result-assessment.ts";
import { skills } from "./skills.ts";
import { thinkingLevel } from "./thinking-level.ts";
import { toolActivation } from "./tool-activation.ts";
import { toolDiscovery } from "./tool-discovery.ts";

/** Answers are read in this order, so an advisor sees what those before it have found. */
export const ADVISORS: readonly Advisor[] = [
  completion,
  loopDetection,
  resultAssessment,
  skills,
  nextAction,
  toolDiscovery,
  toolActivation,
  modelRouting,
  thinkingLevel,
];

/** What `act` adds to `advise`. The first and the last two are decided outside the rounds. */
export const ACT_DECISIONS: readonly DecisionKey[] = [
  "toolPreflight",
  ...ADVISORS.filter(({ acts }) => acts).map(({ id }) => id),
  "completionFollowUp",
  "exactStatus",
];
