import { cut } from "./cut.ts";
import { oneLine } from "./terminal.ts";

/** Outside text as one short line. It is redacted first, since half a secret would no longer be recognised. */
export function quoteLine(text: string, redact: (text: string) => string, maxChars: number): string {
  return cut(oneLine(redact(text)), maxChars);
}

/** Needs no marks: it cannot be taken for a sentence. */
const ONE_WORD = /^[\p{L}\p{N}_./\\@+~*:…-]+$/u;
const BACKTICKS = /[`｀ˋ‵]/g;
const DOUBLE_QUOTES = /["“”„‟＂″〝〞]/g;

/**
 * Outside text inside a sentence of ours. The model reads a note as its user's words, so nothing in the text may end the
 * quotation: whatever could pass for the closing mark becomes an apostrophe. `code` goes in backticks, `words` in double
 * quotes, and a `name` in backticks unless it is one plain word. Redact and cut first, or a mark could be lost.
 */
export function quoted(text: string, as: "code" | "words" | "name" = "code"): string {
  const line = oneLine(text).replace(BACKTICKS, "'");
  if (as === "name" && ONE_WORD.test(line)) return line;
  // A backslash would seem to escape the mark, and two backticks in a row open a longer quotation.
  const padded = line === "" || line.endsWith("\\") ? `${line} ` : line;
  return as === "words" ? `"${padded.replace(DOUBLE_QUOTES, "'")}"` : `\`${padded}\``;
}
