import * as z from "zod";
import { shellAction } from "../../evidence/action.ts";
import type { Outcome } from "../../evidence/call.ts";
import type { CheckPattern } from "../../evidence/checks/check.ts";
import { ranNothing } from "../../evidence/checks/emptiness.ts";
import { findChecks } from "../../evidence/checks/find.ts";
import { findSummaries, outputLines } from "../../evidence/checks/summaries.ts";
import { isRecord } from "../../lib/files/parse.ts";
import type { Place } from "../../lib/paths/place.ts";
import type { EvidenceState } from "./policy.ts";

/** Enough to find the cause; a model reads them. */
const MAX_SOURCES = 32;

/** The contract says "failed". Harnesses also pass on their own words for it. */
const FAILED_STATUS = /^(?:fail|error|time(?:d.?)?out|killed|crashed)/i;
const DENIALS: readonly unknown[] = [false, 0, "false"];

type Fields = Readonly<Record<string, unknown>>;

interface Rules {
  readonly place: Place;
  readonly checkPatterns: readonly CheckPattern[];
}

/** `empty`: a run that tested nothing. */
type Shown = EvidenceState | "empty";

interface Finding {
  readonly source: string;
  readonly state: Shown;
}

const text = z.string().optional().catch(undefined);
/** A receipt may give its exit status as text. One such as "SIGKILL" is a failure too. */
const writtenCode = z
  .string()
  .trim()
  .min(1)
  .transform((written) => (/^-?\d+$/.test(written) ? Number(written) : 1));
const code = z.number().or(writtenCode).optional().catch(undefined);
const runShape = z.object({
  status: text,
  command: text,
  output: text,
  stdout: text,
  stderr: text,
  exit_status: code,
  exit_code: code,
  exitCode: code,
  returncode: code,
});
type Run = z.infer<typeof runShape>;

/** What the harness's evidence proves. A failure anywhere in it outranks every pass. */
export function weighEvidence(evidence: Fields, rules: Rules): { state: EvidenceState; sources: string[] } {
  const runs = [
    ...listOf(evidence.receipts).map((receipt, at) => ({
      source: `receipts[${at}]`,
      state: receiptState(runOf(receipt), rules),
    })),
    ...commandFindings(evidence, rules),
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

function flagFindings(evidence: Fields): Finding[] {
  const isFailure = (value: unknown): boolean => (Array.isArray(value) ? value.length > 0 : Boolean(value));
  const isPass = (value: unknown): boolean => value === true || (typeof value === "number" && value > 0);
  return ["tests", "verification"].flatMap((subject): Finding[] => {
    if (isFailure(evidence[`${subject}_failed`])) return [{ source: `${subject}_failed`, state: "contradictory" }];
    return isPass(evidence[`${subject}_passed`]) ? [{ source: `${subject}_passed`, state: "present" }] : [];
  });
}

function receiptState(run: Run, rules: Rules): Shown {
  const outcome = outcomeOf(run);
  if (outcome.status === "failed") return "contradictory";
  const shown = readRun(run, rules).state;
  if (shown === "contradictory") return shown;
  return run.status === "completed" ? (shown ?? "present") : "missing";
}

/** Commands are in the order run: a later run replaces one of the same line, and an edit outdates the passes. */
function commandFindings(evidence: Fields, rules: Rules): Finding[] {
  const runs = listOf(evidence.commands).map((entry, at) => ({ source: `commands[${at}]`, run: runOf(entry) }));
  const failures = new Map<string, Finding>();
  let standing: Finding[] = [];
  for (const { source, run } of [...runs, { source: "output", run: runOf(evidence) }]) {
    const { state, edits } = readRun(run, rules);
    if (edits) standing = [];
    if (state === "contradictory") failures.set(run.command ?? source, { source, state });
    if (state === "present") failures.delete(run.command ?? source);
    if (state === "present" || state === "empty") standing.push({ source, state });
  }
  return [...failures.values(), ...standing];
}

/** `state` is undefined for a run that is no check. */
function readRun(run: Run, { place, checkPatterns }: Rules): { state: Shown | undefined; edits: boolean } {
  const outcome = outcomeOf(run);
  if (run.command === undefined || outcome.status === "running") {
    const lines = outputLines(outcome.text);
    const summaries = findSummaries(lines);
    if (summaries.some(({ status }) => status === "failed")) return { state: "contradictory", edits: false };
    if (ranNothing(summaries, lines)) return { state: "empty", edits: false };
  }
  const action = shellAction(run.command ?? "", place);
  const checks = findChecks(action, outcome, checkPatterns);
  const edits = action.changesFiles;
  if (checks.length === 0) return { state: undefined, edits };
  if (checks.some(({ status }) => status === "failed")) return { state: "contradictory", edits };
  if (checks.some(({ doubt }) => doubt === "no-tests")) return { state: "empty", edits };
  const proved = checks.every(({ status, editedAfter }) => status === "passed" && !editedAfter);
  return { state: proved ? "present" : "missing", edits };
}

/** A run with neither a status nor an exit code is not known to have ended. */
function outcomeOf({ status, output, stdout, stderr, ...run }: Run): Outcome {
  const codes = [run.exit_status, run.exit_code, run.exitCode, run.returncode].filter((given) => given !== undefined);
  const exitCode = codes.find((given) => given !== 0) ?? codes[0];
  const ended = status === "completed" || exitCode !== undefined;
  const printed = [output, stdout, stderr].filter(Boolean).join("\n");
  const failed = FAILED_STATUS.test(status ?? "") || (exitCode ?? 0) !== 0;
  return { status: failed ? "failed" : ended ? "ok" : "running", text: printed, ...(exitCode ? { exitCode } : {}) };
}

/** Reads a plain run, the input of `jev_record_execution`, or its receipt, which holds that input under `host`. */
function runOf(entry: unknown): Run {
  const host = { ...fieldsOf(entry), ...fieldsOf(fieldsOf(entry).host) };
  const result = typeof host.result === "string" ? { output: host.result } : fieldsOf(host.result);
  const given = Object.entries(host).filter(([, value]) => value !== null);
  return runShape.parse({ ...result, ...Object.fromEntries(given) });
}

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : {};
}

/** A failure must not be lost for want of brackets. */
function listOf(value: unknown): readonly unknown[] {
  return [value ?? []].flat();
}
