import { eastAsianWidth } from "get-east-asian-width";

/** Narrow by the Unicode tables, but terminals may draw them as emoji. */
const MAY_BE_WIDE = /\p{Extended_Pictographic}|\p{Regional_Indicator}/u;

/** Errs high, on combining marks and joined emoji: a line may wrap early, but is never too wide. */
function columnsOf(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x7f) return 1;
  return MAY_BE_WIDE.test(character) ? 2 : eastAsianWidth(code);
}

export const widthOf = (text: string): number => [...text].reduce((sum, character) => sum + columnsOf(character), 0);

/** Shortens one line of plain text to `width` columns, ellipsis included. */
export function cutToWidth(text: string, width: number): string {
  if (widthOf(text) <= width) return text;
  let kept = "";
  let room = width - 1;
  for (const character of text) {
    room -= columnsOf(character);
    if (room < 0) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Where a line may break, best first: after a " ·" between facts, at a space, between any two characters. */
const BREAKS = [
  { at: /(?<= ·) /, glue: " " },
  { at: / /, glue: " " },
  { at: /(?:)/u, glue: "" },
];

/** Breaks one line of plain text into lines of at most `width` columns. */
export function wrap(text: string, width: number, breaks = BREAKS): string[] {
  const [best, ...worse] = breaks;
  if (best === undefined || widthOf(text) <= width) return [text];
  const lines: string[] = [];
  for (const piece of text.split(best.at)) {
    const joined = `${lines.at(-1)}${best.glue}${piece}`;
    if (lines.length > 0 && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(...wrap(piece, width, worse));
  }
  return lines;
}
