import { shellAction } from "../action.ts";
import type { Outcome } from "../call.ts";
import type { Check, Obstacle, Rerun, RerunLine } from "../checks/check.ts";
import type { Evidence } from "../record.ts";
import { deriveStep, type StepFacts } from "../step.ts";
import { findTool, type Vocabulary } from "../vocabulary.ts";
import type { CheckRun } from "./runs.ts";
import type { Work } from "./work.ts";

export const OBSTACLE_WORDING: Readonly<Record<Obstacle, string>> = {
  watches: "it does not wait for its result, or never ends",
  changes: "it may change files or a server",
  depends: "it depends on a part of its line that is not safe to repeat",
  long: "its line is too long to keep",
  secret: "its line held a secret, which is not kept",
  unknown: "its line is not known as Bash",
};

/** The latest request's checks, or else those that stand from earlier ones. A script may be an edit, so none is taken. */
export function checksToVerify(work: Work): CheckRun[] {
  const checks = work.relevantRuns().filter(({ isScript }) => !isScript);
  const latest = checks.filter((run) => work.isOfThisRequest(run));
  return latest.length > 0 ? latest : checks;
}

export function rerunFor(
  { rerun, tool, command }: CheckRun,
  redact: (text: string) => string,
  vocabulary: Vocabulary,
): Rerun {
  if (rerun === undefined || findTool(vocabulary, tool)?.isPowerShell) return { obstacle: "unknown" };
  // Its result would be saved under the redacted command, as that of another check.
  return redact(command) === command ? rerun : { obstacle: "secret" };
}

/** A rerun as a step whose one check has the identity of the original. With no outcome, it was cancelled. */
export function verificationStep(
  { place, checkPatterns }: Pick<Evidence, "place" | "checkPatterns">,
  { id, original, rerun }: { readonly id: string; readonly original: Check; readonly rerun: RerunLine },
  outcome: Outcome | undefined,
): StepFacts {
  const call = { id, tool: "verify", input: { command: rerun.line, cwd: rerun.directory } };
  const action = shellAction(rerun.line, { ...place, cwd: rerun.directory });
  const step = deriveStep({ call, action, outcome: outcome ?? { status: "failed", text: "" } }, checkPatterns);
  const { kind, directory, command, packages, targets, variables } = original;
  // A project's own script is taken for a check only once it has printed a summary.
  const found = [...step.checks, ...(step.scripts ?? [])].at(-1);
  const result: Pick<Check, "status"> & Partial<Check> =
    outcome === undefined
      ? { status: "unknown", doubt: "unfinished", showedNothing: true }
      : (found ?? { status: "unknown", doubt: outcome.status === "running" ? "background" : undefined });
  const same = { kind, directory, command, packages, targets, variables, rerun };
  const check: Check = { testNames: [], position: 0, ...result, ...same };
  return { ...step, checks: [check], scripts: [], effects: [] };
}
