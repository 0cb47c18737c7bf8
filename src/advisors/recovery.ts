import type { FailureKind } from "../evidence/failure.ts";
import { hasOpenRefusal, isImproving, type TurnStep } from "../evidence/repeats.ts";
import type { Step } from "../evidence/step.ts";
import { type ActionKind, toolKind } from "../evidence/vocabulary.ts";
import type { Findings, Situation } from "./advisor.ts";
import { toolName } from "./wording.ts";

/** A tool used within this many results has been tried, and is no alternative. */
const TRIED_RESULTS = 4;

interface Remedy {
  readonly name: string;
  readonly advice: string;
  /** The kinds of tool likeliest to help, best first. */
  readonly tools: readonly ActionKind[];
}

const INSPECTING_TOOLS: readonly ActionKind[] = ["search", "read", "lsp", "shell"];

export const REMEDIES: Readonly<Record<FailureKind, Remedy>> = {
  "missing-tool": { name: "a missing tool", advice: "Use only tools that are in your list.", tools: ["shell", "read"] },
  "missing-command": {
    name: "a missing command",
    advice: "See which commands the project provides, or install it, before running it again.",
    tools: ["read", "search"],
  },
  "missing-path": {
    name: "a missing path",
    advice: "List the parent folder or search for the name instead of guessing the path.",
    tools: ["search", "shell", "read"],
  },
  permission: {
    name: "a permission error",
    advice: "A retry will not grant access: use a place that you may use, or ask the user.",
    tools: INSPECTING_TOOLS,
  },
  timeout: {
    name: "a timeout",
    advice: "Run a smaller part, or run it in the background, and check whether it waits for input.",
    tools: INSPECTING_TOOLS,
  },
  http: {
    name: "an HTTP error",
    advice: "Read the status and body, and check the URL and credentials before sending it again.",
    tools: ["web", ...INSPECTING_TOOLS],
  },
  "edit-mismatch": {
    name: "an edit that does not match the file",
    advice: "Read the file again and copy the text as it is now.",
    tools: INSPECTING_TOOLS,
  },
  other: {
    name: "an error",
    advice: "Read the error again and test a different cause.",
    tools: [...INSPECTING_TOOLS, "edit"],
  },
};

/** Whether the rules have already found a loop, which leaves nothing to ask about this turn. */
export function rulesFoundLoop({ evidence, config }: Situation): boolean {
  return evidence.loop !== undefined && config.decisions.loopDetection;
}

export const AFTER_REFUSAL = "a call was refused, and only the user may lift that";

/** While a refusal is open, suggesting another tool or path could lead the agent round a guard or its user. */
export function isRefused({ evidence }: Situation): boolean {
  return hasOpenRefusal(evidence.history);
}

export function isStalled(situation: Situation): boolean {
  return situation.found().progress?.stalled === true;
}

/** The latest turn's failure, unless it is a step on the way: fewer failing tests, or a wait. */
export function openFailure({ evidence }: Situation): TurnStep | undefined {
  return evidence.latest.findLast((step) => step.failure && !step.waiting && !isImproving(evidence.history, step));
}

function alternativeTool({ evidence, catalogue }: Situation, step: Step): string | undefined {
  const { vocabulary } = evidence.place;
  const tried = new Set([
    step.tool,
    vocabulary.toolSearch,
    ...evidence.history.slice(-TRIED_RESULTS).map(({ tool }) => tool),
  ]);
  const untried = catalogue.tools.map(({ name }) => name).filter((name) => !tried.has(name));
  const kinds = REMEDIES[step.failure?.kind ?? "other"].tools;
  return kinds.flatMap((kind) => untried.filter((name) => toolKind(vocabulary, name) === kind))[0];
}

interface RecoveryAdvice {
  readonly advice: string;
  readonly recovery: NonNullable<Findings["recovery"]>;
}

/** Advice that fits the step's failure, and another tool to try. */
export function recoveryAdvice(situation: Situation, step: Step): RecoveryAdvice {
  const failure = step.failure?.kind;
  const recovery = { kind: failure ? "failure" : "stalled", tool: step.tool, failure } as const;
  if (isRefused(situation)) {
    return { advice: "If you cannot go on without the refused call, ask the user or report the block.", recovery };
  }
  const other = alternativeTool(situation, step);
  const advice = failure ? REMEDIES[failure].advice : "Use the results that you have, or change the approach.";
  return {
    advice: other === undefined ? advice : `${advice} ${toolName(situation, other)} may help.`,
    recovery: { ...recovery, alternativeTool: other },
  };
}

/** A note's `stillApplies`: true for one more turn, if that used the same tool and failed or not as `step` did. */
export function whileStuckOn(situation: Situation, step: TurnStep): () => boolean {
  const { evidence } = situation;
  const isAlike = (next: Step): boolean =>
    next.tool === step.tool && (next.failure === undefined) === (step.failure === undefined);
  const wasRefused = isRefused(situation);
  return () => evidence.turn <= step.turn + 1 && evidence.latest.some(isAlike) && (wasRefused || !isRefused(situation));
}
