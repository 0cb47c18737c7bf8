import type { RunnerSummary, SummaryFormat } from "./formats.ts";

const TAP: SummaryFormat = { tool: "tap", kinds: ["test"], partial: true };
/** Its failures follow the marks, so the marks prove a pass only from their start. */
const PYTEST_MARKS: SummaryFormat = { tool: "pytest", kinds: ["test"], partial: true, opens: /^$/ };

/** The result of a runner that prints a mark for each test and no totals. */
export function summaryOfMarks(lines: readonly string[]): RunnerSummary | undefined {
  const summary = (format: SummaryFormat, at: number, passed: number, failedCount: number): RunnerSummary => ({
    format,
    at,
    line: lines[at] ?? "",
    ...(failedCount > 0 ? { status: "failed", failedCount } : { status: passed > 0 ? "passed" : "empty" }),
  });
  const planned = lines.find((line) => /^1\.\.\d+$/.test(line))?.slice("1..".length);
  const results = planned === undefined ? [] : lines.filter((line) => /^(?:not )?ok \d/.test(line));
  if (results.length > 0 && results.length === Number(planned)) {
    const ran = results.filter((line) => !/ # (?:skip|todo)/i.test(line));
    const failed = ran.filter((line) => line.startsWith("not")).length;
    return summary(TAP, lines.lastIndexOf(results.at(-1) ?? ""), ran.length - failed, failed);
  }
  const end = lines.findLastIndex((line) => /^[.sxXFE]+ +\[100%\]$/.test(line));
  if (end < 0) return undefined;
  const marks = lines.flatMap((line) => /^([.sxXFE]+) +\[ *\d+%\]$/.exec(line)?.[1] ?? []).join("");
  return summary(PYTEST_MARKS, end, marks.replace(/[^.]/g, "").length, marks.replace(/[^FE]/g, "").length);
}
