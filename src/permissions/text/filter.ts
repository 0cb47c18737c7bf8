import { setImmediate } from "node:timers/promises";
import { plural } from "../../text/words.ts";
import { type Allowed, onlyProtected } from "./allowed.ts";
import { Sought } from "./letters.ts";
import { piecesOf } from "./pieces.ts";
import { isLog, type Source } from "./source.ts";

/** A script that prints a result as JSON has all of its lines on one. */
const AFTER_LINE = /(?<=\n|\\n)/;
/** The pieces of this much output take some 20 MB while they are sought. */
const BATCH_CHARS = 256 * 1024;
/** Nobody reads a longer line for its own sake, so it is judged, and left out, in parts. */
const LINE_PART = /.{1,16384}/gs;

export interface Printed {
  readonly text: string;
  /** The call could print protected files, so a small piece of one counts. */
  readonly exposed: boolean;
  /** The files that it names. */
  readonly named: readonly string[];
}

export interface Filtered {
  readonly text: string;
  /** Where in `text` the first of them stood. */
  readonly at: number;
  /** How many were left out. */
  readonly lines: number;
  /** The pattern that protects the first of them. */
  readonly rule: string;
}

interface Line extends Printed {
  rule?: string;
}

/** Each text without the lines that hold protected text, or undefined where none does. */
export async function filterTexts(
  texts: readonly Printed[],
  sources: readonly Source[],
  allowed: Allowed,
): Promise<(Filtered | undefined)[]> {
  if (sources.length === 0) return texts.map(() => undefined);
  const split = texts.map((printed) =>
    printed.text
      .split(AFTER_LINE)
      .flatMap((line) => line.match(LINE_PART) ?? [])
      .map((text): Line => ({ ...printed, text })),
  );
  // A test prints again what an old log holds, without having read it.
  const groups = [
    { exposed: true, among: sources },
    { exposed: false, among: sources.filter(({ path }) => !isLog(path)) },
  ];
  for (const { exposed, among } of groups) {
    const lines = split.flat().filter((line) => line.exposed === exposed);
    for (const batch of batches(lines)) await mark(batch, among, allowed);
  }
  return split.map((lines) => {
    const kept = lines.filter(({ rule }) => rule === undefined).map(({ text }) => text);
    const first = lines.findIndex(({ rule }) => rule !== undefined);
    const rule = lines[first]?.rule;
    const at = kept.slice(0, first).join("").length;
    return rule === undefined ? undefined : { text: kept.join(""), at, lines: lines.length - kept.length, rule };
  });
}

function* batches(lines: readonly Line[]): Generator<Line[]> {
  let [start, chars] = [0, 0];
  for (const [at, { text }] of lines.entries()) {
    chars += text.length;
    if (chars < BATCH_CHARS && at < lines.length - 1) continue;
    yield lines.slice(start, at + 1);
    [start, chars] = [at + 1, 0];
  }
}

async function mark(lines: readonly Line[], sources: readonly Source[], allowed: Allowed): Promise<void> {
  await setImmediate();
  const pieces = lines.map(({ text, exposed }) => piecesOf(text.replace(/\n$|\\n$/, ""), exposed));
  const sought = new Sought(pieces.flat());
  const rules = new Map<string, string>();
  for (const { letters, rule } of sources) for (const piece of sought.takeFrom(letters)) rules.set(piece, rule);
  if (rules.size === 0) return;
  // In an allowed file a piece may stand anywhere in a line.
  const bare = (piece: string): string => piece.replaceAll("\n", "");
  const telling = await onlyProtected(Array.from(rules.keys(), bare), allowed, {
    named: [...new Set([...new Set(lines.map(({ named }) => named))].flat())],
    printed: lines.map(({ text }) => text).join(""),
  });
  for (const [at, line] of lines.entries())
    line.rule = rules.get(pieces[at]?.find((piece) => rules.has(piece) && telling.has(bare(piece))) ?? "");
}

/** `ending` says whose files they were from. The notice takes their place, since a host's first and last lines tell how a call went. */
export function withNotice({ text, at, lines }: Filtered, ending: string): string {
  return `${text.slice(0, at)}[jev] ${plural(lines, "line")} ${ending}\n${text.slice(at)}`;
}
