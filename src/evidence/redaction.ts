import type { Redact } from "../lib/redaction/redact.ts";
import type { Check, Rerun } from "./checks/check.ts";
import type { Observation } from "./observations.ts";
import type { StepFacts } from "./step.ts";

// Commands, test names and lines of code may hold a secret, and these facts are saved in the session.

export function redactStep(step: StepFacts, redact: Redact): StepFacts {
  const { checks, scripts } = step;
  return { ...step, checks: redactChecks(checks, redact), scripts: scripts && redactChecks(scripts, redact) };
}

function redactChecks(checks: readonly Check[], redact: Redact): Check[] {
  return checks.map((check) => ({
    ...check,
    command: redact(check.command),
    rerun: check.rerun && withoutSecret(check.rerun, redact),
    testNames: check.testNames.map(redact),
    failingTests: check.failingTests?.map(redact),
  }));
}

/** A line with a placeholder in it would be another command. */
function withoutSecret(rerun: Rerun, redact: Redact): Rerun {
  return "line" in rerun && redact(rerun.line) !== rerun.line ? { obstacle: "secret" } : rerun;
}

export function redactObservation(observation: Observation, redact: Redact): Observation {
  if (observation.type === "late-step") return { ...observation, step: redactStep(observation.step, redact) };
  if (observation.type === "job-result") return { ...observation, checks: redactChecks(observation.checks, redact) };
  if (observation.type !== "comparison") return observation;
  const weakenings = observation.weakenings.map((found) => ({
    ...found,
    subject: found.subject && redact(found.subject),
  }));
  return { ...observation, weakenings };
}
