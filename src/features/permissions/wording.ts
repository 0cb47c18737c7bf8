import { cut } from "../../lib/text/cut.ts";
import { quoted } from "../../lib/text/quote.ts";

const NAME_CHARS = 120;

/** A path, a rule or a word of a command, as a reason gives it. */
export function quotedName(text: string): string {
  return quoted(cut(text, NAME_CHARS), "name");
}
