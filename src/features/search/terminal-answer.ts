import { inert } from "../../lib/text/terminal.ts";
import { cutToWidth, widthOf } from "../../lib/text/wrap.ts";
import { placeOf } from "./format.ts";
import { keyLines, type Line, WORD } from "./key-lines.ts";
import type { Query } from "./query.ts";
import type { Excerpt } from "./result.ts";

/** Two screens of 24 lines, less the summary, its notes and the prompt. */
const MAX_LINES = 43;
/** Even a lone result is read in an editor after this many. */
const MAX_LINES_OF_ONE = 16;
/** What a line that is cut to show its match keeps before it. */
const LEAD_CHARS = 20;
const MARK = ">";

export interface Screen {
  readonly columns: number;
  paint(kind: "place" | "match" | "context", text: string): string;
}

/** Each result's place and its key lines. Better results get more of them, and each at least one. */
export function terminalAnswer(results: readonly Excerpt[], query: Query, screen: Screen): string {
  const shown = results.map((result) => ({ result, lines: keyLines(result, query), count: 1 }));
  // Each result takes its place, one line, and a blank one before the next.
  for (let room = MAX_LINES + 1 - 3 * shown.length; room > 0; room--) {
    const [next] = shown
      .map((entry, place) => ({ entry, claim: entry.count * (place + 1) }))
      .filter(({ entry }) => entry.count < Math.min(entry.lines.length, MAX_LINES_OF_ONE))
      .sort((a, b) => a.claim - b.claim);
    if (next) next.entry.count++;
  }
  return shown
    .map(({ result, lines, count }) =>
      [screen.paint("place", placeOf(result)), ...rowsOf(lines.slice(0, count), screen)].join("\n"),
    )
    .join("\n\n");
}

function rowsOf(chosen: readonly Line[], { columns, paint }: Screen): string[] {
  const lines = chosen
    .map((line) => ({ ...line, text: inert(line.text.replaceAll("\t", "  ")).trimEnd() }))
    .sort((a, b) => a.number - b.number);
  const indent = Math.max(0, Math.min(...lines.map(({ text }) => text.search(/\S/))));
  const digits = String(lines.at(-1)?.number).length;
  return lines.map(({ number, text, matches }) => {
    const label = `${matches.length > 0 ? MARK : " "} ${String(number).padStart(digits)}: `;
    const fitted = cutAround(text.slice(indent), matches[0] ?? "", columns - label.length);
    if (matches.length === 0) return paint("context", label + fitted);
    return label + fitted.replace(WORD, (word) => (matches.includes(word) ? paint("match", word) : word));
  });
}

/** Cuts a long line so that `match` stays in view. */
function cutAround(text: string, match: string, width: number): string {
  const at = text.indexOf(match);
  const isHidden = widthOf(text) > width && widthOf(text.slice(0, at) + match) >= width && at > LEAD_CHARS;
  return cutToWidth(isHidden ? `…${text.slice(at - LEAD_CHARS).toWellFormed()}` : text, width);
}
