import type { Span } from "../text/pattern.ts";
import type { SecretName } from "./secret-names.ts";
import {
  DESCRIPTION,
  GRAMMAR,
  isAnotherName,
  isExpression,
  isIdentifier,
  isOpaque,
  isPassphrase,
  isStandIn,
} from "./secret-values.ts";

/** A quote, under up to three layers of JSON escaping. */
const QUOTE = String.raw`\\{0,7}["'\x60]`;
const GAP = String.raw`[ \t]{0,40}`;
const NEW_LINE = String.raw`(?:\r?\n|(?:\\r)?\\n)`;
/** What closes a name: its quote, a bracket or Markdown's emphasis. */
const CLOSING = String.raw`(?:${QUOTE})?(?:[\])]|\*\*)?`;
const TYPE = String.raw`(?:\??:${GAP}[\w&'.<>[\]?]{1,40}(?: \| \w{1,20}| str)?| (?:string|str|text|n?varchar\(\w+\))|\[\d*\])`;
/** `r"…"`, `N'…'`, `["…"]`, `Secret("…")`. */
const BEFORE_QUOTE = String.raw`(?:[bruNL@[]|(?:new )?[\w:]{0,20}(?:Secret|String|Str|from|byte)\()?(?=${QUOTE})`;

const sticky = (...ways: string[]): RegExp => new RegExp(ways.join("|"), "iy");

/** What binds a name to any value, quoted or not. */
const BINDS = sticky(
  String.raw`${CLOSING}${GAP}(?::=|=>|[?+]=|:-(?=\w)|:(?!:)(?:\*\*(?= ))?|：|＝|=(?!=))${GAP}(?:[|>][+-]?${NEW_LINE}${GAP})?`,
  // A field that names the secret, then one that holds it: Kubernetes, Terraform, XML attributes and elements.
  String.raw`(?:${QUOTE}|</\w{1,20}>)?[,;]?(?:${NEW_LINE}[^\n]{0,80}?|${GAP})(?:${QUOTE}|\b)(?:\w{0,12}value|default)(?:${QUOTE})?${GAP}[:=>]${GAP}`,
);
/** What binds it only to a quoted one: a typed declaration, an argument, a default, a comparison, or SQL's bare space. */
const BINDS_QUOTED = sticky(
  `${TYPE}${GAP}=${GAP}${BEFORE_QUOTE}`,
  String.raw`${CLOSING}${GAP}(?:\|\||\?\?|\?:|[!=]==?|<-|or |\(|[:=])${GAP}${BEFORE_QUOTE}`,
  `${QUOTE},${GAP}(?:default${GAP}=${GAP})?(?=${QUOTE}[^\\n]{0,200}?${QUOTE}${GAP}\\))`,
  `[ \\t]{1,40}${BEFORE_QUOTE}`,
);
/** An element's text. */
const ELEMENT =
  /(?:"?(?: [\w:-]{1,40}="[^"<>\n]{0,80}"){0,4})>\s{0,40}(?:<!\[CDATA\[)?([^<>\n]{1,4096}?)(?:\]\]>)?\s{0,40}<\//dy;
const FLAG = /^--|^-\w{0,20}pass/i;
const AFTER_FLAG = /[ \t]{1,40}(?!-)/y;

/** In `input("Password: ")` the quote closes a string. */
const OPENING_QUOTE = new RegExp(String.raw`${QUOTE}(?!\)(?:[\s;,.)]|$)|[,;]\s| [+%] )`, "y");
const TRIPLE_QUOTED = /"""[^"]*|'''[^']*/y;
const REST_OF_LINE = /.*/y;
const SCHEME = /(?:bearer|basic|token|bot|api-?key|key|negotiate|ntlm|ssws)[ \t]+/iy;
/** Cookies and Digest or AWS signatures: `a=1; b="2"`. */
const PAIRS = /(?:[\w-]{1,40} )?(?:[\w.-]{1,100}=(?:\\?"[^"\n]{0,4096}"|[^\s;,"']*)(?:[;,] ?)?){1,200}/y;
/** Where an unquoted word stops: a space, a closing quote, a Chinese stop, or the next name. */
const BARE_END = /[\s，。；、]|\\{0,7}["'`](?![A-Za-z0-9])|(?:[&,;]|\\[nr])[\w-]{1,40}[=:]|$/g;
/** A further word of an unquoted value. A flag, a path, a comment, an operator or an assignment is none. */
const NEXT_WORD = / ([A-Za-z\d][\w!@#$%^&*+?'.-]{0,60})(?![^\s,;"`\\])/y;
/** More than a wallet's longest recovery phrase. */
const MAX_WORDS = 24;
/** What follows `NAME=value` on a command line. */
const PROGRAM =
  /^(?:npm|npx|pnpm|yarn|bunx?|node|deno|python[\d.]*|pytest|pip|uv|go|cargo|make|mvn|gradle|dotnet|java|ruby|bundle|rails|php|docker|kubectl|helm|terraform|psql|pg_\w+|mysql\w*|redis-cli|curl|git|gh|aws|sh|bash|sudo|env|jev)$/;
const OPENS_LINE = /(?:^|\n|\\n|[|>] )[ \t]*(?:[-+*] ?|export |set |ENV )?$/;
const OPENING_CHARS = 40;
/** The name of an environment variable or a constant. */
const VARIABLE = /(?:^|\.)[A-Z][A-Z\d_]+$/;
/** A longer run that reads as code, as in a minified file, may hide further assignments, so it goes too. */
const MAX_CODE_CHARS = 200;

/** The value that some syntax binds to a name, unless it is code, prose or a stand-in. */
export function boundValue(text: string, name: SecretName): Span | undefined {
  const label = text.slice(name.start, name.end);
  const glue = readAt(BINDS, text, name.end) || (FLAG.test(label) ? readAt(AFTER_FLAG, text, name.end) : "");
  const from = name.end + glue.length;
  const quote = glue && readAt(OPENING_QUOTE, text, from);
  if (quote) return literal(text, name, quotedValue(text, from + quote.length, quote));
  return looselyBound(text, name) ?? (glue ? bareValue(text, name, glue) : undefined);
}

function literal(text: string, name: SecretName, span: Span): Span | undefined {
  const value = text.slice(span.start, span.end);
  if (!name.isPassword && DESCRIPTION.test(value)) return undefined;
  return !isStandIn(value) && (name.isSure || isOpaque(value.slice(0, MAX_CODE_CHARS))) ? span : undefined;
}

/** These forms also list names and show labels, as in `("password", "email")`, so the value must be no such thing. */
function looselyBound(text: string, name: SecretName): Span | undefined {
  ELEMENT.lastIndex = name.end;
  const [start, end] = ELEMENT.exec(text)?.indices?.[1] ?? [];
  if (start !== undefined && end !== undefined)
    return isAnotherName(text.slice(start, end)) ? undefined : literal(text, name, { start, end });

  const glue = readAt(BINDS_QUOTED, text, name.end);
  const quote = glue && readAt(OPENING_QUOTE, text, name.end + glue.length);
  if (!quote) return undefined;
  const from = name.end + glue.length + quote.length;
  const length = text.slice(from, from + MAX_CODE_CHARS).indexOf(quote);
  const value = text.slice(from, from + length);
  if (length < 0 || /^\s|\n|[:\s]$/.test(value)) return undefined;
  const label = text.slice(name.start, name.end);
  const isDeclared = /(?<![!=])=[^=]*$/.test(glue);
  const isPlausible = name.isPassword || VARIABLE.test(label);
  const isLabel = isAnotherName(value) || DESCRIPTION.test(value) || !isPlausible;
  return isDeclared || isOpaque(value) || !isLabel
    ? literal(text, name, { start: from, end: from + length })
    : undefined;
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

function bareValue(text: string, name: SecretName, glue: string): Span | undefined {
  const label = text.slice(name.start, name.end);
  const from = name.end + glue.length;
  const start = from + readAt(SCHEME, text, from).length;
  const pairs = /(?:cookie|authorization)$/i.test(label) ? readAt(PAIRS, text, start) : "";
  BARE_END.lastIndex = start + pairs.trimEnd().length;
  // Under a doubtful name only the value's start is read, or a run of such names would cost quadratic time.
  const searched = name.isSure ? text : text.slice(0, start + MAX_CODE_CHARS);
  const stop = BARE_END.exec(searched)?.index ?? searched.length;
  const end = stop > start && /[,;]/.test(text.charAt(stop - 1)) ? stop - 1 : stop;
  if (name.isSure && end - start >= MAX_CODE_CHARS) return { start, end };
  const value = text.slice(start, end);
  if (isStandIn(value.replace(/^(?:\\[nr])+$/, "")) || /^\$\{\w+(?::?[-?]|:)/.test(value) || !name.isSure)
    return undefined;

  if (pairs || (start > from && !isCode(value) && !GRAMMAR.test(value))) return { start, end };

  const isTight = glue === "=";
  const opensLine = OPENS_LINE.test(text.slice(Math.max(0, name.start - OPENING_CHARS), name.start));
  const span = { start, end: endOfWords(text, { start, end }, opensLine, isTight) };
  if (VARIABLE.test(label) && !name.isPassword && /^\d{1,5}$/.test(value)) return undefined;
  // `password=password` and `token=get_token()` are arguments in code; in a variable's value anything may stand.
  if ((isTight && VARIABLE.test(label)) || isPassphrase(text.slice(start, span.end))) return span;
  if (isCode(value)) return undefined;
  return isTight || isOpaque(value) || !isVariableOrProse(value, label, text.charAt(end)) ? span : undefined;
}

function isCode(value: string): boolean {
  return isExpression(value) || isAnotherName(value) || DESCRIPTION.test(value);
}

function isVariableOrProse(value: string, label: string, next: string): boolean {
  // Korean and Chinese prose, as in "비밀번호: 8자 이상".
  if (/[^ -~]/.test(value)) return !/^[!-~]{4}|\d{4}/.test(value);
  if (GRAMMAR.test(value) || /^\d{1,3}\W?$/.test(value)) return true;
  // Parsers report "unexpected token: else".
  if (label === "token" && /^[a-z]{1,10}$/.test(value)) return true;
  const isInCode = /[,;]/.test(next) || /[)}]$/.test(value);
  return isIdentifier(value) && /^[a-z]/.test(label) && (isInCode || /^[a-z]+(?:[A-Z_][a-z]+){1,2}$/.test(value));
}

/** An unquoted value may hold spaces. It ends where a command or a sentence starts. */
function endOfWords(text: string, first: Span, opensLine: boolean, isTight: boolean): number {
  const isWhole = isOpaque(text.slice(first.start, first.end));
  let { end } = first;
  for (let count = 1; count < MAX_WORDS; count++) {
    NEXT_WORD.lastIndex = end;
    const word = NEXT_WORD.exec(text)?.[1];
    if (word === undefined || (count === 1 && isTight && PROGRAM.test(word))) break;
    if (isWhole && !opensLine && !isOpaque(word)) break;
    if (GRAMMAR.test(word) && (isWhole || !opensLine)) break;
    end = NEXT_WORD.lastIndex;
  }
  return end;
}

function readAt(pattern: RegExp, text: string, at: number): string {
  pattern.lastIndex = at;
  return pattern.exec(text)?.[0] ?? "";
}
