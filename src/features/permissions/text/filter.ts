import { resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { statOf } from "../../../lib/files/stamp.ts";
import { plural } from "../../../lib/text/words.ts";
import { type AllowedFiles, notInAllowedFiles } from "./allowed.ts";
import { StringSearch } from "./letters.ts";
import { piecesOf, withoutMarks } from "./pieces.ts";
import { isLog, type ProtectedPaths, type ProtectedText, type UnreadFile } from "./protected-text.ts";
import { readingsOf, searchUnread } from "./unread.ts";

/** A script that prints a result as JSON has all of its lines on one. */
const AFTER_LINE = /(?<=\n|\\n)/;
/** The pieces of this much output take some 20 MB while they are sought. */
const BATCH_CHARS = 256 * 1024;
/** A longer line is checked, and left out, in parts of this size. */
const LINE_PART = /.{1,16384}/gs;
/** The file that a search names before a line of it. */
const HIT = /^([^:\0]{1,300}?)(?::|-\d{1,9}-)/;

export interface OutputToFilter {
  readonly text: string;
  /** The files that the call could print, where a short match counts. Calls that share the list form a batch. */
  readonly exposedTo: readonly ProtectedText[];
  /** The files that it names. */
  readonly named: readonly string[];
  /** The folders that a search's file names may be relative to. */
  readonly folders: readonly string[];
  /** The protected files that it could print, and whose text is too large to keep. */
  readonly unread: readonly UnreadFile[];
  /** Its lines stay if `unread` is too much to read through. */
  readonly isLenient: boolean;
}

export interface FilteredText {
  readonly text: string;
  /** The offset in `text` of the first line that was left out. */
  readonly at: number;
  /** How many lines were left out. */
  readonly lines: number;
  /** The pattern that protects the first of them. */
  readonly rule: string;
  /** Some were left out because they could not be checked in time. */
  readonly isUnsure: boolean;
}

interface Line extends OutputToFilter {
  rule?: string;
  isUnsure?: boolean;
}

/** Each text without the lines that hold protected text, or undefined where none does. */
export async function filterTexts(
  texts: readonly OutputToFilter[],
  sources: readonly ProtectedText[],
  paths: ProtectedPaths,
  allowed: AllowedFiles,
): Promise<(FilteredText | undefined)[]> {
  if (sources.length === 0 && texts.every(({ unread }) => unread.length === 0)) return texts.map(() => undefined);
  const split = texts.map((printed) =>
    printed.text
      .split(AFTER_LINE)
      .flatMap((line) => line.match(LINE_PART) ?? [])
      .map((text): Line => ({ ...printed, text, rule: ruleOfHit(text, printed.folders, paths) })),
  );
  const open = (): Line[] => split.flat().filter(({ rule }) => rule === undefined);
  for (const among of new Set(texts.map(({ exposedTo }) => exposedTo).filter(({ length }) => length > 0))) {
    for (const batch of batches(open().filter(({ exposedTo }) => exposedTo === among)))
      await mark(batch, among, true, allowed);
  }
  // A test prints again what an old log holds, without having read it.
  const noLogs = sources.filter(({ path }) => !isLog(path, allowed.vocabulary));
  for (const batch of batches(open().filter(({ exposedTo }) => exposedTo !== sources)))
    await mark(batch, noLogs, false, allowed);
  const pastLimits = open().filter(({ unread }) => unread.length > 0);
  if (pastLimits.length > 0) await markUnread(pastLimits, paths, allowed);
  return split.map((lines) => {
    const kept = lines.filter(({ rule }) => rule === undefined).map(({ text }) => text);
    const first = lines.findIndex(({ rule }) => rule !== undefined);
    const rule = lines[first]?.rule;
    const at = kept.slice(0, first).join("").length;
    const isUnsure = lines.some((line) => line.isUnsure);
    return rule === undefined
      ? undefined
      : { text: kept.join(""), at, lines: lines.length - kept.length, rule, isUnsure };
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

/** The rule for a search's hit in a protected file. Its text is irrelevant: that `.env` matches is itself a leak. */
function ruleOfHit(text: string, folders: readonly string[], paths: ProtectedPaths): string | undefined {
  const name = HIT.exec(text)?.[1];
  if (name === undefined) return undefined;
  const file = folders
    .map((folder) => resolve(folder, name))
    .find((path) => paths.ruleFor(path) && statOf(path)?.isFile());
  return file && paths.ruleFor(file);
}

async function mark(
  lines: readonly Line[],
  sources: readonly ProtectedText[],
  exposed: boolean,
  allowed: AllowedFiles,
): Promise<void> {
  await setImmediate();
  const pieces = lines.map((line) => piecesIn(line, exposed));
  const sought = new StringSearch(pieces.flat());
  const rules = new Map<string, string>();
  for (const { letters, rule } of sources) for (const piece of sought.takeFrom(letters)) rules.set(piece, rule);
  await markFound(lines, pieces, rules, allowed);
}

/** Reads through the unread files only for lines that no allowed file accounts for, which are rare. */
async function markUnread(lines: readonly Line[], paths: ProtectedPaths, allowed: AllowedFiles): Promise<void> {
  const readings = lines.map(({ text }) => readingsOf(text, allowed.vocabulary));
  const isDoubtful = (at: number, missing: ReadonlySet<string>): boolean =>
    readings[at]?.every((parts) => parts.some((part) => missing.has(part))) ?? true;
  const missing = await notInAllowedFiles(readings.flat(2), allowed, {
    ...contextOf(lines),
    isEnough: (left) => !lines.some((_, at) => isDoubtful(at, left)),
  });
  const doubtful = lines.filter((_, at) => isDoubtful(at, missing));
  // One batch bounds the memory and the wait.
  const [sought = []] = batches(doubtful);
  const pieces = sought.map((line) => piecesIn(line, true));
  const unread = [...new Set(sought.map((line) => line.unread))].flat();
  const { rules, unfinished } = await searchUnread(new StringSearch(pieces.flat()), unread, paths);
  await markFound(sought, pieces, rules, allowed);
  for (const line of doubtful.slice(unfinished ? 0 : sought.length)) {
    if (!line.rule && !line.isLenient) Object.assign(line, { rule: line.unread[0]?.rule, isUnsure: true });
  }
}

/** Marks the lines with a piece that no allowed file holds. `rules` has the pieces that protected files hold. */
async function markFound(
  lines: readonly Line[],
  pieces: readonly string[][],
  rules: ReadonlyMap<string, string>,
  allowed: AllowedFiles,
): Promise<void> {
  if (rules.size === 0) return;
  const telling = await notInAllowedFiles(Array.from(rules.keys(), withoutMarks), allowed, contextOf(lines));
  for (const [at, line] of lines.entries())
    line.rule = rules.get(pieces[at]?.find((piece) => rules.has(piece) && telling.has(withoutMarks(piece))) ?? "");
}

function piecesIn({ text }: Line, exposed: boolean): string[] {
  return piecesOf(text.replace(/\n$|\\n$/, ""), exposed);
}

function contextOf(lines: readonly Line[]): { named: string[]; printed: string } {
  return {
    named: [...new Set([...new Set(lines.map(({ named }) => named))].flat())],
    printed: lines.map(({ text }) => text).join(""),
  };
}

/**
 * The filtered text, with a notice where the lines were, since a harness's own first and last lines must stay put.
 * `ending` says whose files they were from.
 */
export function withNotice({ text, at, lines, isUnsure }: FilteredText, ending: string): string {
  const doubt = isUnsure ? " Those files are too large to be sure of every line: keep the call away from them." : "";
  return `${text.slice(0, at)}[jev] ${plural(lines, "line")} ${ending}${doubt}\n${text.slice(at)}`;
}
