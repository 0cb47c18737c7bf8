import { stripVTControlCharacters } from "node:util";
import { SECRET_PLACEHOLDER } from "../../lib/redaction/redact.ts";
import { KEY_LINE, RANDOM_CASE } from "../../lib/redaction/secret-shapes.ts";

const BEGIN = /-----BEGIN [A-Z0-9 ]{1,40}-----/;
const END = /-----END [A-Z0-9 ]{1,40}-----/;
/** A quick test that passes over most of a log. JSON escapes may cut a key's line into shorter runs. */
const MAY_HOLD_KEY = /-----(?:BEGIN|END) |[A-Za-z0-9+/\\]{64}/;
const FULL_LINES = new RegExp(KEY_LINE, "g");
/** Other output may interrupt a key, so long words are hidden for this many lines after any part of one. */
const GAP_LINES = 10;
/** Base64, with JSON's escapes for `/` and `+`. The `n` of a `\n` is no part of it. */
const RUN = /(?<!\\)(?:[A-Za-z0-9+/]|\\\/|\\u002[Bb]){1,4096}={0,2}/g;
/** Longer than a word. */
const LONG_RUN = 20;
/** What may follow a key's last line: nothing, or the end of the string that holds it. */
const AFTER_LAST = /^(?:\s*$|\\[rn]|["'])/;
/** Too short for base64, or a word, a number or the end of a timestamp. */
const ORDINARY = /^(?:.{1,3}|[A-Z]?[a-z\d/]+|[A-Z]+|\d+Z)$/;
const PATH = /^(?=.*\/)[a-z\d/]*$/;

/**
 * Hides the bodies of PEM keys as a log goes by, whatever stands before each line. Key lines are picked and redacted one
 * by one, and by then a line of a key is only some letters.
 */
export class KeyHider {
  /** How many more lines may belong to a key. */
  #open = 0;

  /** Takes whole lines, and keeps their number. */
  hide(text: string): string {
    if (this.#open === 0 && !MAY_HOLD_KEY.test(text)) return text;
    const lines = text.split("\n");
    // A log that was cut may start with a key's last line, which only the marker after it gives away.
    const endsSoon = (at: number): boolean => {
      const marked = lines
        .slice(at, at + GAP_LINES)
        .find((line) => line.includes("-----") && (BEGIN.test(line) || END.test(line)));
      return marked !== undefined && !BEGIN.test(marked);
    };
    return lines
      .map((line, at) => (line === "" ? line : this.#hideIn(line, this.#open > 0 || endsSoon(at))))
      .join("\n");
  }

  #hideIn(raw: string, isInside: boolean): string {
    if (!isInside && !MAY_HOLD_KEY.test(raw)) return raw;
    const line = stripVTControlCharacters(raw);
    let hidden = line.replace(FULL_LINES, (run) => (RANDOM_CASE.test(run) ? SECRET_PLACEHOLDER : run));
    const hasKey = hidden !== line || BEGIN.test(line);
    if ((isInside || hasKey) && !BEGIN.test(line)) hidden = hidden.replace(RUN, hideBase64);
    if (line.lastIndexOf("-----END ") > line.lastIndexOf("-----BEGIN ")) this.#open = 0;
    else this.#open = hasKey || hidden !== line ? GAP_LINES : Math.max(0, this.#open - 1);
    return hidden;
  }
}

function hideBase64(run: string, at: number, line: string): string {
  const end = at + run.length;
  const isShortLast = AFTER_LAST.test(line.slice(end, end + LONG_RUN)) && !ORDINARY.test(run);
  return (run.length >= LONG_RUN ? !PATH.test(run) : isShortLast) ? SECRET_PLACEHOLDER : run;
}
