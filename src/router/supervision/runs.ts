// Reads the commands and receipts that a caller reports, in the shapes that harnesses give them.
import * as z from "zod";
import type { Outcome } from "../../evidence/call.ts";
import { isRecord } from "../../lib/files/parse.ts";

export interface ReportedRun {
  /** Where it stands in the caller's evidence, such as `commands[2]`. */
  readonly source: string;
  readonly command: string | undefined;
  /** `running` for a run with neither a status nor an exit code, which is not known to have ended. */
  readonly outcome: Outcome;
  readonly isCompleted: boolean;
}

/** The contract says "failed". Harnesses also pass on their own words for it. */
const FAILED_STATUS = /^(?:fail|error|time(?:d.?)?out|killed|crashed)/i;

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

/** Reads a plain run, the input of `jev_record_execution`, or its receipt, which holds that input under `host`. */
export function readRun(entry: unknown, source: string): ReportedRun {
  const host = { ...fieldsOf(entry), ...fieldsOf(fieldsOf(entry).host) };
  const result = typeof host.result === "string" ? { output: host.result } : fieldsOf(host.result);
  const given = Object.entries(host).filter(([, value]) => value !== null);
  const run = runShape.parse({ ...result, ...Object.fromEntries(given) });
  return { source, command: run.command, outcome: outcomeOf(run), isCompleted: run.status === "completed" };
}

/** A single entry counts as a list, so that a failure is not lost for want of brackets. */
export function readRuns(list: unknown, name: string): ReportedRun[] {
  return [list ?? []].flat().map((entry, at) => readRun(entry, `${name}[${at}]`));
}

function outcomeOf({ status, output, stdout, stderr, ...run }: z.output<typeof runShape>): Outcome {
  const codes = [run.exit_status, run.exit_code, run.exitCode, run.returncode].filter((given) => given !== undefined);
  const exitCode = codes.find((given) => given !== 0) ?? codes[0];
  const ended = status === "completed" || exitCode !== undefined;
  const printed = [output, stdout, stderr].filter(Boolean).join("\n");
  const failed = FAILED_STATUS.test(status ?? "") || (exitCode ?? 0) !== 0;
  return { status: failed ? "failed" : ended ? "ok" : "running", text: printed, ...(exitCode ? { exitCode } : {}) };
}

function fieldsOf(value: unknown): Readonly<Record<string, unknown>> {
  return isRecord(value) ? value : {};
}
