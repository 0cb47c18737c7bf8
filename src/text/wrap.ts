import { eastAsianWidth } from "get-east-asian-width";

/** Narrow by the Unicode tables, but terminals may draw them as emoji. */
const MAY_BE_WIDE = /\p{Extended_Pictographic}|\p{Regional_Indicator}/u;

/** Errs high, on combining marks and joined emoji: a line may wrap early, but is never too wide. */
function columnsOf(character: string): number {
  const code = character.codePointAt(0) ?? 0;
  if (code < 0x7f) return 1;
  return MAY_BE_WIDE.test(character) ? 2 : eastAsianWidth(code);
}

/** Breaks one line of plain text at spaces, or inside a word that is wider than a line. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  let used = 0;
  const breakLine = (): void => {
    lines.push(line);
    line = "";
    used = 0;
  };
  for (const word of text.split(" ")) {
    const characters = [...word];
    const needed = characters.reduce((sum, character) => sum + columnsOf(character), 0);
    if (used > 0 && used + 1 + needed > width) breakLine();
    for (const character of used > 0 ? [" ", ...characters] : characters) {
      if (used > 0 && used + columnsOf(character) > width) breakLine();
      line += character;
      used += columnsOf(character);
    }
  }
  return [...lines, line];
}
