import { stripVTControlCharacters } from "node:util";
import { inert } from "../text/terminal.ts";
import { HINT } from "./signs.ts";

/** What is kept at each end of a huge line, and around the first hint of trouble in it. */
const PIECE_CHARS = 400;
/** What GitHub Actions, Docker and Jenkins put before each line. */
const TIMESTAMP = /^\[?\d{4}-\d\d-\d\dT[\d:.]+Z\]? /;
/** Marks that Travis and GitLab write for their web pages, and then erase. */
const FOLD_MARK = /^(?:travis_(?:time|fold)|section_(?:start|end)):/;

/** Bounds a line. Cuts fall between words, since half a secret would escape redaction. */
export function squeeze(line: string): string {
  if (line.length <= 4 * PIECE_CHARS) return line;
  const middle = line.slice(PIECE_CHARS / 2, -PIECE_CHARS / 2);
  const hint = HINT.test(line.slice(0, PIECE_CHARS / 2)) ? -1 : middle.search(HINT);
  const head = withoutLastWord(line.slice(0, hint < 0 ? PIECE_CHARS : PIECE_CHARS / 4));
  const around = middle.slice(Math.max(0, hint - PIECE_CHARS / 8), hint + PIECE_CHARS);
  const tail = withoutFirstWord(line.slice(-PIECE_CHARS));
  return [head, hint < 0 ? [] : withoutFirstWord(withoutLastWord(around)), tail].flat().join(" … ");
}

const withoutFirstWord = (text: string): string => text.replace(/^[\w+/=.-]+/, "");
const withoutLastWord = (text: string): string => text.replace(/(?<![\w+/=.-])[\w+/=.-]+$/, "");

/** A line as a terminal leaves it: no colours, and only the last of its redrawn states, unless one hid trouble. */
export function plain(raw: string): string {
  const states = stripVTControlCharacters(squeeze(raw))
    .split("\r")
    .filter((state) => state.trim() !== "" && !FOLD_MARK.test(state));
  const shown = states.findLast((state) => HINT.test(state)) ?? states.at(-1) ?? "";
  return inert(shown.replace(TIMESTAMP, "").replaceAll("\t", "  ")).trimEnd().toWellFormed();
}
