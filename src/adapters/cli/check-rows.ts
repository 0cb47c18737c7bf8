import { homedir } from "node:os";
import { sep } from "node:path";
import {
  checkLines,
  type Report,
  reportLines,
  STATUS_WIDTH,
  type Status,
} from "../../features/settings/doctor-report.ts";
import { wrap } from "../../lib/text/wrap.ts";
import { painter } from "./output.ts";

type Row = Report["checks"][number];

const paint = painter<Status>({ ok: "green", warning: "yellow", error: "red" });
const INDENT = " ".repeat(STATUS_WIDTH + 1);
/** A path, or a command in backticks, stays on one line, so that it can be copied. */
const BETWEEN_WORDS = [{ at: / (?=(?:[^`]*`[^`]*`)*[^`]*$)/, glue: " " }];

/** For a terminal: with `~` for the home folder, and wrapped clear of the statuses. A pipe gets the row as it is. */
function fitted(row: Row): Row {
  const { isTTY, columns } = process.stdout;
  if (!isTTY || !columns) return row;
  const wrapped = (label: string, text: string): string =>
    wrap(`${label}: ${text}`.replaceAll(` ${homedir()}${sep}`, ` ~${sep}`), columns - INDENT.length, BETWEEN_WORDS)
      .join(`\n${INDENT}`)
      .slice(`${label}: `.length);
  const [detail, mend] = [wrapped(row.name, row.detail), row.mend && wrapped("Mend", row.mend)];
  return { ...row, detail, mend };
}

export function printRow(row: Row): void {
  console.log(checkLines(fitted(row), paint).join("\n"));
}

export function printReport(report: Report): void {
  console.log(reportLines({ ...report, checks: report.checks.map(fitted) }, paint).join("\n"));
}
