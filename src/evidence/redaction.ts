import type { Check } from "./checks/check.ts";
import type { Observation } from "./observations.ts";
import type { StepFacts } from "./step.ts";

type Redact = (text: string) => string;

// Commands, test names and lines of code may hold a secret, and these facts are saved in the session.

export function redactStep(step: StepFacts, redact: Redact): StepFacts {
  const redactCheck = (check: Check): Check => ({
    ...check,
    command: redact(check.command),
    testNames: check.testNames.map(redact),
    failingTests: check.failingTests?.map(redact),
  });
  return { ...step, checks: step.checks.map(redactCheck), scripts: step.scripts?.map(redactCheck) };
}

export function redactObservation(observation: Observation, redact: Redact): Observation {
  if (observation.type === "late-step") return { ...observation, step: redactStep(observation.step, redact) };
  if (observation.type !== "comparison") return observation;
  const weakenings = observation.weakenings.map((found) => ({
    ...found,
    subject: found.subject && redact(found.subject),
  }));
  return { ...observation, weakenings };
}
