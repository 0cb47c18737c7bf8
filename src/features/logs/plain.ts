import { stripVTControlCharacters } from "node:util";
import { explainError } from "../../lib/debug/log.ts";
import type { Redact } from "../../lib/redaction/redact.ts";
import { CostlyPatternError } from "../../lib/text/pattern.ts";
import { inert } from "../../lib/text/terminal.ts";
import { HINT } from "./signs.ts";

/** What is kept at each end of a huge line, and around the first hint of trouble in it. */
const PIECE_CHARS = 400;
/** What GitHub Actions, Docker and Jenkins put before each line. */
const TIMESTAMP = /^\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? /;
/** Marks that Travis and GitLab write for their web pages, and then erase. */
const FOLD_MARK = /^(?:travis_(?:time|fold)|section_(?:start|end)):/;

/** Bounds a huge line before redaction, with margins wide enough that any secret in the shown pieces is still whole. */
export const boundLongLine = (line: string): string => squeeze(line, 8 * PIECE_CHARS);

/** Cuts fall between words. */
function squeeze(line: string, piece: number): string {
  if (line.length <= 4 * piece) return line;
  const found = line.slice(0, -piece / 2).search(HINT);
  const hint = found < piece / 2 ? -1 : found;
  const head = withoutLastWord(line.slice(0, hint < 0 ? piece : piece / 4));
  const around = line.slice(hint - piece / 8, Math.min(hint + piece, line.length - piece / 2));
  const tail = withoutFirstWord(line.slice(-piece));
  return [head, hint < 0 ? [] : withoutFirstWord(withoutLastWord(around)), tail].flat().join(" … ");
}

/** Redacts before it cuts, since half a secret would no longer be recognised. */
function shortened(line: string, redact: Redact | undefined): string {
  if (redact === undefined || line.length <= 4 * PIECE_CHARS) return squeeze(line, PIECE_CHARS);
  return squeeze(redactOrWithhold(stripVTControlCharacters(boundLongLine(line)), redact), PIECE_CHARS);
}

export function redactOrWithhold(text: string, redact: Redact): string {
  try {
    return redact(text);
  } catch (error) {
    if (error instanceof CostlyPatternError) return "(not shown: a redaction pattern is too costly on this line)";
    return `(not shown after an internal error: ${explainError("redacting a log", error, redact)})`;
  }
}

/** Redacts a line as what follows `previous`, which may hold the name of the secret in it. */
export function redactAfterLine(previous: string | undefined, redact: Redact): Redact {
  if (previous === undefined) return redact;
  return (line) => redact(`${previous}\n${line}`).split("\n")[1] ?? redact(line);
}

const withoutFirstWord = (text: string): string => text.replace(/^[\w+/=.-]+/, "");
const withoutLastWord = (text: string): string => text.replace(/(?<![\w+/=.-])[\w+/=.-]+$/, "");

/** A line as a terminal leaves it: no colours, and only the last of its redrawn states, unless one hid trouble. */
export function plainLine(raw: string, redact?: Redact): string {
  const states = stripVTControlCharacters(shortened(raw, redact))
    .split("\r")
    .filter((state) => state.trim() !== "" && !FOLD_MARK.test(state));
  const shown = states.findLast((state) => HINT.test(state)) ?? states.at(-1) ?? "";
  return inert(shown.replace(TIMESTAMP, "").replaceAll("\t", "  ")).trimEnd().toWellFormed();
}
