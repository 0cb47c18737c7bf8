import type { CardReason } from "../../config/schema.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { plural } from "../../lib/text/words.ts";
import type { HistoryReport } from "./all-sessions.ts";
import { localTime, type Tone, tally } from "./timeline.ts";

type Paint = (tone: Tone, text: string) => string;

function headline({ findings }: HistoryReport): string {
  if (findings.length === 0) return "Jev found no false claim and no weakened check.";
  const runs = (reason: CardReason): string =>
    plural(findings.filter(({ reasons }) => reasons.includes(reason)).length, "run");
  return `Jev found a false or unproven claim in ${runs("claim")}, and a weakened check in ${runs("weakened")}.`;
}

function findingLines(finding: HistoryReport["findings"][number], paint: Paint): string[] {
  const { time, harness, isSubagent, requestNumber, request, title, lines, session } = finding;
  const place = [
    time && localTime(time),
    isSubagent ? `${harness}, in a subagent` : harness,
    `Request ${requestNumber}: ${request}`,
  ];
  return [
    "",
    paint("heading", place.filter(Boolean).join(" · ")),
    `  ${paint("card", title)}`,
    ...lines.map((line) => `    ${line}`),
    `  ${paint("place", `Session: ${oneLine(session)}`)}`,
  ];
}

/** An audit of many sessions for a person, one terminal-safe line an item. */
export function findingsList(report: HistoryReport, paint: Paint): string[] {
  const { findings, otherCards, notes, sessions, unreadable } = report;
  const harnesses = sessions.flatMap(({ harness, isSubagent }) => (isSubagent ? [] : harness));
  const subagents = sessions.length - harnesses.length;
  const advisors = notes.map(({ advisor }) => advisor);
  return [
    paint("heading", headline(report)),
    ...findings.flatMap((finding) => findingLines(finding, paint)),
    "",
    `Read ${tally("session", harnesses)}${subagents > 0 ? `, and ${subagents} of their subagents` : ""}.`,
    ...(unreadable.length > 0 ? [`${plural(unreadable.length, "session")} could not be read.`] : []),
    `Jev would also have given ${tally("note", advisors)} and ${plural(otherCards.length, "other card")}.`,
    'Nothing was sent. "jev audit SESSION" shows one session in full.',
  ];
}
