import { stripVTControlCharacters } from "node:util";
import { countTests } from "./counts.ts";
import { FORMATS, type RunnerSummary } from "./formats.ts";
import { summaryOfMarks } from "./marks.ts";

/** Runners sum up at the end. The head is kept for the first of several commands. */
const HEAD_CHARS = 16_000;
const TAIL_CHARS = 48_000;
/** Longer than any closing line, and it bounds the work of every pattern. */
const MAX_LINE_CHARS = 300;
/** Lines of one tool this close together are one report, as with Mocha's "passing" and "failing". */
const REPORT_LINES = 4;
/** What pnpm, Turborepo and Docker Compose put before each line of a child's output. */
const TASK_PREFIX = /^(?:[\w@/.-]+[: ](?:test|build|lint|typecheck)[\w:-]*: |[\w-]+-\d+ +\| )/;
/** Of the lines of one report, the last of these decides. */
const RANKS: readonly RunnerSummary["status"][] = ["empty", "passed", "failed"];

export function isReadWhole(text: string): boolean {
  return text.length <= HEAD_CHARS + TAIL_CHARS;
}

/** The output's lines without colours or padding. Of a huge output, only the head and the tail. */
export function outputLines(text: string): string[] {
  const parts = isReadWhole(text) ? [text] : [text.slice(0, HEAD_CHARS), text.slice(-TAIL_CHARS)];
  return stripVTControlCharacters(parts.join("\n…"))
    .split(/\r\n|[\r\n]/)
    .map(outputLine);
}

/** One colourless line, as the formats expect it. */
export function outputLine(line: string): string {
  return line.trim().slice(0, MAX_LINE_CHARS).replace(TASK_PREFIX, "").trimStart();
}

let anyFormat: RegExp | undefined;

/** One cheap test for most lines. Back-references would be renumbered by the join, so they are loosened. */
function mayBeSummary(line: string): boolean {
  anyFormat ??= new RegExp(
    FORMATS.flatMap(({ failed, passed, empty }) => [failed, passed, empty])
      .flatMap((pattern) => pattern?.source.replaceAll("\\1", "\\d+") ?? [])
      .join("|"),
    "i",
  );
  return anyFormat.test(line);
}

/** Every result that a known tool reports in the output, in order. */
export function findSummaries(lines: readonly string[]): RunnerSummary[] {
  const summaries: RunnerSummary[] = [];
  for (const at of lines.keys()) {
    for (const summary of summariesAt(lines, at)) {
      const last = summaries.at(-1);
      const sameReport =
        last?.format.tool === summary.format.tool &&
        last.format !== summary.format &&
        last.format.kinds === summary.format.kinds &&
        at - last.at <= REPORT_LINES;
      if (!sameReport) summaries.push(summary);
      else if (RANKS.indexOf(summary.status) >= RANKS.indexOf(last.status))
        summaries[summaries.length - 1] = merge(last, summary);
    }
  }
  const marks = summaries.some(({ format }) => format.kinds.includes("test")) ? undefined : summaryOfMarks(lines);
  return marks === undefined ? summaries : [...summaries, marks].sort((a, b) => a.at - b.at);
}

function merge(first: RunnerSummary, second: RunnerSummary): RunnerSummary {
  return second.status === "failed" ? { ...second, failedCount: second.failedCount ?? first.failedCount } : second;
}

function summariesAt(lines: readonly string[], at: number): RunnerSummary[] {
  const line = lines[at] ?? "";
  if (/^OK( \([a-zA-Z]+[ =].*\))?$/.test(line)) return unittestSuccess(lines, at);
  if (!mayBeSummary(line)) return [];
  return FORMATS.flatMap((format): RunnerSummary[] => {
    const failure = format.failed?.exec(line);
    if (failure) return [{ format, status: "failed", failedCount: countFailures(failure), line, at }];
    if (format.passed?.test(line)) return [{ format, status: "passed", line, at }];
    return format.empty?.test(line) ? [{ format, status: "empty", line, at }] : [];
  });
}

/** unittest's bare "OK" means something only after its "Ran N tests" line. */
function unittestSuccess(lines: readonly string[], at: number): RunnerSummary[] {
  const line = lines[at] ?? "";
  const ran = /^Ran ([1-9]\d*) tests? in /m.exec(lines.slice(Math.max(0, at - REPORT_LINES), at).join("\n"))?.[1];
  const format = FORMATS.find(({ tool }) => tool === "unittest");
  if (ran === undefined || format === undefined) return [];
  return [
    { format, status: countTests([`Ran ${ran} tests in `, line]).passedCount === 0 ? "empty" : "passed", line, at },
  ];
}

function countFailures(match: RegExpExecArray): number | undefined {
  const named = Array.from(match.input.matchAll(/(?<!expected )(?:failures|errors)=(\d+)/g), ([, count]) => count);
  const counts = [...match.slice(1), ...named].filter((count) => count !== undefined);
  return counts.length === 0 ? undefined : counts.reduce((sum, count) => sum + Number(count), 0);
}

/** Whether a known tool reports a failure with this line. */
export function isFailureReport(line: string): boolean {
  return summariesAt([line], 0).some(({ status }) => status === "failed");
}
