import { shellAction } from "../../evidence/action.ts";
import { ranNothing } from "../../evidence/checks/emptiness.ts";
import { findChecks } from "../../evidence/checks/find.ts";
import { findSummaries, outputLine } from "../../evidence/checks/summaries.ts";
import { cut } from "../../lib/text/cut.ts";
import { type Excerpt, Excerpter, type LogLine } from "./excerpt.ts";
import { everyLine, pickLines, type SignedLine } from "./pick.ts";
import { redactAfterLine, redactOrWithhold } from "./plain.ts";
import { endingOf, SIGN, signOf } from "./signs.ts";

export const LOG_STATUSES = ["Success", "Warning", "Error"] as const;
export type LogStatus = (typeof LOG_STATUSES)[number];

export const DEFAULT_LINES = 30;
const SHOWN_CHARS = 400;
/** A CI service states the job's result within this many lines of the end. */
const CLOSING_LINES = 3;

export interface LogSummary {
  readonly status: LogStatus;
  readonly lines: readonly LogLine[];
  readonly totalLines: number;
}

interface Options {
  /** Undefined when nobody knows it, and the wording must decide. */
  readonly exitCode: number | undefined;
  /** The shell line that wrote the log. */
  readonly command?: string | undefined;
  readonly maxLines?: number;
  readonly redact?: (text: string) => string;
}

export function summarise({ lines, totalLines }: Excerpt, options: Options): LogSummary {
  const { exitCode, command, maxLines = DEFAULT_LINES, redact = (text) => text } = options;
  const signed = lines.map((line) => ({ ...line, sign: signOf(outputLine(line.text)) }));
  const status = statusOf(signed, exitCode, command);
  // A pipe may have hidden the exit code of the part that failed.
  const troubled = status === "Error" || (status === "Warning" && signed.some(({ sign }) => sign === SIGN.error));
  const chosen = everyLine({ lines, totalLines }, maxLines) ?? pickLines(signed, troubled, maxLines);
  const texts = new Map(lines.map(({ number, text }) => [number, text]));
  const show = ({ number, text }: LogLine): LogLine => ({
    number,
    text: redactAndCut(text, redactAfterLine(texts.get(number - 1), redact)),
  });
  return { status, lines: chosen.map(show), totalLines };
}

export function summariseText(text: string, options: Options): LogSummary {
  const excerpter = new Excerpter(options.redact);
  excerpter.push(Buffer.from(text));
  return summarise(excerpter.end(), options);
}

/** Redacts, then cuts. */
export function redactAndCut(text: string, redact: (text: string) => string): string {
  return cut(redactOrWithhold(text, redact), SHOWN_CHARS);
}

function statusOf(lines: readonly SignedLine[], exitCode: number | undefined, command: string | undefined): LogStatus {
  if (exitCode !== undefined && exitCode !== 0) return "Error";
  const texts = lines.map(({ text }) => outputLine(text));
  const reports = findSummaries(texts);
  const passedAt = reports.findLast(({ status }) => status === "passed")?.at ?? -1;
  // An error before a runner's passing report is one that a test provoked, or that a retry overcame.
  const looksFailed =
    reports.some(({ status }) => status === "failed") ||
    lines.some(({ sign }, at) => at > passedAt && sign === SIGN.error);
  const ending = exitCode === 0 ? "passed" : texts.slice(-CLOSING_LINES).map(endingOf).findLast(Boolean);
  if (ending === "failed" || (ending === undefined && looksFailed)) return "Error";
  const isDoubtful = ranNothing(reports, texts) || (command !== undefined && hasBadCheck(command, texts));
  return looksFailed || isDoubtful || lines.some(({ sign }) => sign === SIGN.warning) ? "Warning" : "Success";
}

/** Whether a line that exited with 0 holds a check that failed or tested nothing. */
function hasBadCheck(command: string, lines: readonly string[]): boolean {
  const action = shellAction(command, { cwd: "/", home: "/" });
  const checks = findChecks(action, { status: "ok", exitCode: 0, text: lines.join("\n") }, []);
  return checks.some(({ status, doubt }) => status === "failed" || doubt === "no-tests" || doubt === "not-started");
}
