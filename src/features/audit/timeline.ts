import { oneLine } from "../../lib/text/terminal.ts";
import { plural } from "../../lib/text/words.ts";
import { type AuditCard, type AuditNote, isNote, type Report } from "./report.ts";

export type Tone = "heading" | "place" | "card";

interface TimelineOptions {
  /** The file's path, or other words for the session. */
  readonly name: string;
  readonly paint?: (tone: Tone, text: string) => string;
  /** Show only this many of the latest notes and cards. */
  readonly latest?: number;
}

/** Swedish writes dates as 2025-12-09 00:53:29, in the reader's own time zone. */
export function localTime(time: string): string {
  return new Date(time).toLocaleString("sv-SE");
}

function placeOf(item: AuditNote | AuditCard): string {
  const moment = !isNote(item) ? "end of the run" : item.turn === 0 ? "at the prompt" : `turn ${item.turn}`;
  const cause = isNote(item) ? [item.advisor, item.call && `after ${item.call}`] : ["card for you"];
  return [item.time && localTime(item.time), moment, ...cause].filter(Boolean).join(" · ");
}

/** "3 checks (2 passed, 1 failed)". */
export function tally(noun: string, names: readonly string[]): string {
  const counts = [...new Set(names)].map((name) => `${names.filter((other) => other === name).length} ${name}`);
  return plural(names.length, noun) + (counts.length > 0 ? ` (${counts.join(", ")})` : "");
}

function summary({ said, checks, requests, turns, judge, catalogueRecorded }: Report): string[] {
  const advisors = said.filter(isNote).map(({ advisor }) => advisor);
  const statuses = checks.map(({ status }) => status);
  return [
    `${plural(requests, "request")}, ${plural(turns, "turn")}, ${tally("check", statuses)}.`,
    said.length === 0
      ? "Jev would have said nothing."
      : `Jev would have given ${tally("note", advisors)} and ${plural(said.length - advisors.length, "card")}.`,
    judge === undefined ? "The embedded judge answered; nothing was sent." : `Questions went to ${judge}.`,
    ...(catalogueRecorded
      ? []
      : ["This session lists no skills or tools, so the skills installed now and the tools that it used stood in."]),
  ];
}

/** The report for a person, one terminal-safe line an item. Requests that drew nothing are left out. */
export function timeline(report: Report, { name, paint = (_, text) => text, latest }: TimelineOptions): string[] {
  const shown = latest === undefined ? report.said : report.said.slice(-latest);
  const items = shown.flatMap((item, index) => [
    ...(item.requestNumber === shown[index - 1]?.requestNumber
      ? []
      : ["", paint("heading", `Request ${item.requestNumber}: ${item.request}`)]),
    `  ${paint("place", placeOf(item))}`,
    ...(isNote(item)
      ? [`    ${item.text}`]
      : [`    ${paint("card", item.title)}`, ...item.lines.map((line) => `      ${line}`)]),
  ]);
  const cutShort = `The latest ${shown.length} of ${report.said.length} notes and cards follow; "jev audit" in a terminal prints all.`;
  return [
    paint("heading", `Audit of ${oneLine(name)}`),
    ...(shown.length < report.said.length ? [cutShort] : []),
    ...items,
    "",
    ...summary(report),
  ];
}
