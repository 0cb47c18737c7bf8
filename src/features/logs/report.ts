import { plural } from "../../lib/text/words.ts";
import type { LogLine } from "./excerpt.ts";
import { type LogSummary, redactAndCut } from "./summary.ts";

export interface ExitStatus {
  readonly exitCode?: number | undefined;
  readonly signal?: string | undefined;
  readonly cancelled?: boolean | undefined;
}

export interface LogProgress {
  readonly seconds: number;
  readonly lineCount: number;
  /** Plain, but not yet redacted. */
  readonly latest: string;
}

/** Such as "Error (exit code 1): 30 of 812 lines". */
export function headline(
  { status, lines, totalLines }: LogSummary,
  { exitCode, signal, cancelled }: ExitStatus,
): string {
  const code = exitCode === undefined ? "no exit code; judged by wording" : `exit code ${exitCode}`;
  const how = cancelled ? "cancelled" : signal ? `killed by ${signal}` : code;
  return `${status} (${how}): ${totalLines === 0 ? "no output" : `${lines.length} of ${plural(totalLines, "line")}`}`;
}

export function numbered(lines: readonly LogLine[]): string[] {
  const width = String(lines.at(-1)?.number).length;
  return lines.map(({ number, text }) => `${String(number).padStart(width)}| ${text}`.trimEnd());
}

export function progressLine({ seconds, lineCount, latest }: LogProgress, redact: (text: string) => string): string {
  return `${seconds} s, ${plural(lineCount, "line")}${latest && `: ${redactAndCut(latest, redact).trim()}`}`;
}
