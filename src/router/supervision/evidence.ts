import type { CheckPattern } from "../../evidence/checks/check.ts";
import { ranNothing } from "../../evidence/checks/emptiness.ts";
import { findSummaries, outputLines } from "../../evidence/checks/summaries.ts";
import { Evidence, type ProofExclusions } from "../../evidence/record.ts";
import type { Vocabulary } from "../../evidence/vocabulary.ts";
import type { Place } from "../../lib/paths/place.ts";
import type { EvidenceState } from "./policy.ts";
import { type ReportedRun, readRun, readRuns } from "./runs.ts";

/** Enough to find the cause; a model reads them. */
const MAX_SOURCES = 32;
/** The record remembers this many checks, and weighs each new one against them all. */
const LATEST_COMMANDS = 200;

/** A caller reports only shell commands, whatever its harness calls the tool. */
const TOOL = "reported-command";
const VOCABULARY: Vocabulary = { tools: [{ names: [TOOL], kind: "shell" }], fields: { command: ["command"] } };
const DENIALS: readonly unknown[] = [false, 0, "false"];

type Fields = Readonly<Record<string, unknown>>;

interface Rules {
  readonly place: Place;
  readonly checkPatterns: readonly CheckPattern[];
  readonly quiet?: ProofExclusions;
}

/** `empty`: a run that tested nothing. */
type Shown = EvidenceState | "empty";

interface Finding {
  readonly source: string;
  readonly state: Shown;
}

/** What the harness's evidence proves. A failure anywhere in it outranks every pass. */
export function weighEvidence(evidence: Fields, rules: Rules): { state: EvidenceState; sources: string[] } {
  const commands = [...worthReading(readRuns(evidence.commands, "commands")), readRun(evidence, "output")];
  const runs = [
    ...readRuns(evidence.receipts, "receipts").map((run) => ({ source: run.source, state: receiptState(run, rules) })),
    ...recordFindings(commands, rules),
  ];
  const findings = [...flagFindings(evidence), ...runs];
  const sourcesOf = (state: Shown, among: readonly Finding[] = findings): string[] =>
    among
      .filter((finding) => finding.state === state)
      .slice(0, MAX_SOURCES)
      .map(({ source }) => source);

  const failures = sourcesOf("contradictory");
  if (failures.length > 0) return { state: "contradictory", sources: failures };
  // Some other call having completed does not make up for tests that are said not to have passed.
  const denied = [evidence.tests_passed, evidence.verification_passed].some((flag) => DENIALS.includes(flag));
  // A flag that says the tests passed may rest on the run that had none.
  const proving = sourcesOf("empty").length > 0 ? runs : findings;
  const passes = denied ? [] : sourcesOf("present", proving);
  return { state: passes.length > 0 ? "present" : "missing", sources: passes };
}

/** The latest commands, and each earlier failure whose line was not run again to its end. */
function worthReading(runs: readonly ReportedRun[]): ReportedRun[] {
  const lastEnded = new Map(runs.map((run, at) => [run.outcome.status !== "running" && run.command, at]));
  return runs.filter(({ command, outcome }, at) => {
    if (at >= runs.length - LATEST_COMMANDS) return true;
    if (command !== undefined && at < (lastEnded.get(command) ?? 0)) return false;
    return outcome.status === "failed" || printedState(outcome.text) === "contradictory";
  });
}

function flagFindings(evidence: Fields): Finding[] {
  const isFailure = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const isPass = (value: unknown): boolean => value === true || (typeof value === "number" && value > 0);
  return ["tests", "verification"].flatMap((subject): Finding[] => {
    if (isFailure(evidence[`${subject}_failed`])) return [{ source: `${subject}_failed`, state: "contradictory" }];
    return isPass(evidence[`${subject}_passed`]) ? [{ source: `${subject}_passed`, state: "present" }] : [];
  });
}

/** By the contract, receipts have no order, and any completed one counts unless it shows a check that did not pass. */
function receiptState(run: ReportedRun, rules: Rules): Shown {
  if (run.outcome.status === "failed") return "contradictory";
  const states = recordFindings([run], rules).map(({ state }) => state);
  if (states.includes("contradictory")) return "contradictory";
  if (!run.isCompleted) return "missing";
  return states.includes("empty") ? "empty" : (states[0] ?? "present");
}

/** Plays the runs, in order, into the record that a live session keeps, and reads which checks stand at the end. */
function recordFindings(runs: readonly ReportedRun[], { place, ...rules }: Rules): Finding[] {
  // This judge is shown the caller's output, so a check such as `curl --fail` counts.
  const record = new Evidence({ ...rules, place: { ...place, vocabulary: VOCABULARY }, countsBehavior: true });
  const unrecorded = runs.flatMap(({ source, command, outcome }): Finding[] => {
    const state = command === undefined || outcome.status === "running" ? printedState(outcome.text) : undefined;
    const printed = state ? [{ source, state }] : [];
    if (command === undefined) return printed;
    // A failing summary shows that the run has ended.
    const hasFailed = state === "contradictory";
    const call = { id: source, tool: TOOL, input: { command } };
    record.apply({ type: "turn", calls: [{ call, outcome: hasFailed ? { ...outcome, status: "ok" } : outcome }] });
    return hasFailed && record.latestChecks.some(({ status }) => status === "failed") ? [] : printed;
  });

  const { passed, stale, masked, failed } = record.work.proof();
  const states = new Map<string, Shown>();
  // A line with several checks takes the state of its worst.
  for (const { id } of passed) states.set(id, "present");
  for (const { id } of [...stale, ...masked]) states.set(id, "missing");
  for (const { id, doubt } of masked) if (doubt === "no-tests") states.set(id, "empty");
  for (const { id } of failed) states.set(id, "contradictory");
  return [...Array.from(states, ([source, state]) => ({ source, state })), ...unrecorded];
}

/** Output with no command, or no exit status, can show a failure but never a pass. */
function printedState(text: string): Shown | undefined {
  const lines = outputLines(text);
  const summaries = findSummaries(lines);
  if (summaries.some(({ status }) => status === "failed")) return "contradictory";
  return ranNothing(summaries, lines) ? "empty" : undefined;
}
