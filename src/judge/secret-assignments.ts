import type { Span } from "../text/pattern.ts";

/** How a secret's name ends. `max_tokens` and `password_file` end otherwise. */
const NAME = [
  "pass(?:word|wd|phrase)|[_.-](?:pwd|pass|auth)|secret|secret_key_base|token|credentials?|authorization|cookie",
  "(?:api|access|secret|private|auth|account|client|signing|encryption|licen[cs]e|master|subscription)[_-]?key",
].join("|");
/** A quote, under up to three layers of JSON escaping. */
const QUOTE = String.raw`\\{0,7}["'\x60]`;
const GAP = String.raw`[ \t]{0,40}`;

const SECRET_NAME = new RegExp(`(?:${NAME})$`, "i");
const ASSIGNMENT = new RegExp(
  String.raw`(${NAME}|_key)(?:${QUOTE}\]?)?${GAP}(?::=|=>|:(?!:)|=(?!=))${GAP}(?:\[(?=${QUOTE}))?` +
    String.raw`|--[\w-]{0,40}?(?:${NAME})[ \t]{1,40}(?!-)`,
  "gi",
);
/** In `input("Password: ")` the quote closes a string. */
const OPENING_QUOTE = new RegExp(String.raw`${QUOTE}(?!\)(?:[\s;,.)]|$))`, "y");
const TRIPLE_QUOTED = /"""[^"]*|'''[^']*/y;
const REST_OF_LINE = /.*/y;
const SCHEME = /(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws)[ \t]+/iy;
/** Cookies and Digest or AWS signatures: `a=1; b="2"`. */
const PAIRS = /(?:[\w-]{1,40} )?(?:[\w.-]{1,100}=(?:\\?"[^"\n]{0,4096}"|[^\s;,"']*)(?:[;,] ?)?){1,200}/y;
/** Where an unquoted value stops: a space, a closing quote, or the next name. */
const BARE_END = /\s|\\{0,7}["'`](?![A-Za-z0-9])|(?:[&,;]|\\[nr])[\w-]{1,40}[=:]|$/g;
/** A value may have swallowed the name of the next secret, so the search resumes this far before its end. */
const OVERLAP = 80;

const VARIABLE = /^(?:\$[A-Z_]+|\$\{\w+\}|\$\(\w+|\$\{\{|<[\w -]+>|true|false|null|undefined|none|\W{0,3})$/;
/** What follows such a name in source code or a sentence. */
const CODE_OR_PROSE = new RegExp(
  String.raw`^(?:(?:[A-Za-z_.]+\(|(?:process\.env|os\.environ|this|self|req|config)[.[]).*|(?:` +
    "[sS]tring|str|number|int|bool|boolean|None|await|new|a|an|the|it|is|in|to|of|or|and|if|for|not|no|that|this|" +
    "who|what|we|you|must|should|flag|option|argument|required|missing|invalid|expired|denied|failed|password|token" +
    ")[.:?)]{0,2})$",
);

/** Whether a field of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return SECRET_NAME.test(name);
}

/** The values in `password=X`, `"api_key": "X"`, `--token X` and credential headers. */
export function findSecretAssignments(text: string): Span[] {
  const spans: Span[] = [];
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const name = match[1] ?? "";
    // STRIPE_KEY is a secret; primary_key is not.
    if (name === "_key" || name === "_Key") continue;
    const from = ASSIGNMENT.lastIndex;
    const quote = readAt(OPENING_QUOTE, text, from);
    const span = quote ? quotedValue(text, from + quote.length, quote) : bareValue(text, from, name);
    const value = text.slice(span.start, span.end);
    // A long run that is code, as in a minified file, may hide further assignments, so it goes too.
    const mayBeCode = !quote && !/\S=$/.test(match[0]) && value.length < 200;
    if (VARIABLE.test(value) || (mayBeCode && isCodeOrProse(name, value))) continue;
    spans.push(span);
    ASSIGNMENT.lastIndex = Math.max(from, span.end - OVERLAP);
  }
  return spans;
}

function isCodeOrProse(name: string, value: string): boolean {
  // Parsers report "unexpected token: else".
  return CODE_OR_PROSE.test(value) || (name === "token" && /^[a-z]{1,10}$/.test(value));
}

/** Up to the quote that is escaped just as the opening one was. An unclosed value runs to the end of the line. */
function quotedValue(text: string, start: number, quote: string): Span {
  const tripled = readAt(TRIPLE_QUOTED, text, start - 1);
  if (tripled) return { start: start + 2, end: start - 1 + tripled.length };
  const escapes = quote.length - 1;
  for (let at = text.indexOf(quote.slice(-1), start); at >= 0; at = text.indexOf(quote.slice(-1), at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % (2 * quote.length) === escapes) return { start, end: at - escapes };
  }
  return { start, end: start + readAt(REST_OF_LINE, text, start).length };
}

function bareValue(text: string, from: number, name: string): Span {
  const start = from + readAt(SCHEME, text, from).length;
  const pairs = /^(?:cookie|authorization)$/i.test(name) ? readAt(PAIRS, text, start) : "";
  BARE_END.lastIndex = start + pairs.trimEnd().length;
  const end = BARE_END.exec(text)?.index ?? text.length;
  return { start, end: end > start && /[,;]/.test(text.charAt(end - 1)) ? end - 1 : end };
}

function readAt(sticky: RegExp, text: string, at: number): string {
  sticky.lastIndex = at;
  return sticky.exec(text)?.[0] ?? "";
}
