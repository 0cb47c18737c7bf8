import type { Span } from "../text/pattern.ts";
import type { SecretName } from "./secret-names.ts";
import { DESCRIPTION, isAnotherName, isOpaque, isPassphrase, isRandom, isRemark, isStandIn } from "./secret-values.ts";

// Prose, and any syntax that binds in a way of its own. Here the value's looks and its distance decide.

/** How far from its name a value may start: a clause, or the rest of a line of code. */
const REACH = { chars: 80, words: 10, wordsBefore: 5, doubtfulChars: 16 };
/** Room for a value that starts within reach. A longer one is followed to its end. */
const VALUE_CHARS = 120;
const WORD = /[\w!@#$%^&*+/~.?-]+=*/g;
const REST_OF_WORD = /[\w!@#$%^&*+/~.?=-]*/y;
/** Escaped line ends are read as real ones of the same length. */
const ESCAPE = /\\[nrt]/g;
/** A sentence's end, or a line's unless that line leads on to the next. */
const SENTENCE_END = /[.!?] +(?=[A-Z가-힣])|[。！？]|(?<![\s:：=(>,|\\]|\bis)[ \t\r]{0,4}\n|\n\s{0,40}\n/;
/** A name that ends its line, as a heading's, a column's or a block's does, may have its value further down. */
const HEADS_LINES = /^["'\\\s]{0,4}\{?[ \r]{0,2}\n/;
const PARAGRAPH_END = /\n\s{0,40}\n|\}/;
/** Spares plain text a closer look. */
const MAY_BE_OPAQUE = /[\d!@#$%^&*]|[a-z][A-Z]/;

const SAYS = String.raw`\b(?:is|was|to|be|as|are|now|of)\b|[은는이가을를]|[是为為成]|就是|'s|[:：=→]|->`;
/** "password for the admin is", "비밀번호는", "密码改成": the next word is said to be the secret. */
const LEADS_UP = new RegExp(String.raw`^[^\p{L}\p{N}]*$|(?:${SAYS})[^\p{L}\p{N}]*$`, "u");
/** A string that code passes or assigns, or an element's text. */
const ARGUMENT = /[=(,[{] ?\\*["']$|<\w{1,20}>$/;
/** "X as the password", "X is my token", "X가 비밀번호", "X 是密码". */
const LEADS_BACK = /^["'`”]?(?: (?:as|is|for)(?: \w+){0,3} |[이가] (?:\S+ )?| ?[是作][^，。]{0,6})$/;

/** "the password is X", "비밀번호는 X입니다", "密码是 X": where even a plain word or a number is taken at its word. */
const STATES =
  /(?: (?:for (?:\S{1,40} ){1,3}?)?(?:is|was):? |[은는] ?| ?(?:就?是|[为為]|[改设設][成为為])[:：]? ?)(?:["'`“‘「]([^"'`”’」\n]{1,120})["'`”’」]|((?:[A-Za-z\d][\w-]{0,40} ){0,7}?[A-Za-z\d][\w-]{0,40})(?=$|[\n\r,;，。"]|\\n|[.!](?:\s|$)| (?:and|but|so|for|on|if)\b| ?(?:입니|이에|예요|이야|야|이고|이다|임|인데)))/dy;

/** What is said, near a name, to be its value, or looks too random to be anything else. */
export function mentionedValues(text: string, name: SecretName): Span[] {
  return [...stated(text, name), ...following(text, name), ...preceding(text, name)];
}

function stated(text: string, { end: from, isSure, isPassword }: SecretName): Span[] {
  STATES.lastIndex = from;
  const [, quoted, bare] = (isSure && STATES.exec(text)?.indices) || [];
  const [start, end] = quoted ?? bare ?? [];
  if (start === undefined || end === undefined) return [];
  const value = text.slice(start, end);
  if (isStandIn(value) || isAnotherName(value) || DESCRIPTION.test(value)) return [];
  if (quoted) return [{ start, end }];
  const isPlainValue = value.includes(" ") ? isPassphrase(value) : !isRemark(value);
  return isPassword && isPlainValue ? [{ start, end }] : [];
}

function following(text: string, name: SecretName): Span[] {
  const ahead = text.slice(name.end, name.end + REACH.chars + VALUE_CHARS);
  if (!MAY_BE_OPAQUE.test(ahead)) return [];
  const near = ahead.replace(ESCAPE, (one) => (one === "\\n" ? " \n" : "  "));
  const ending = HEADS_LINES.test(near) ? PARAGRAPH_END : SENTENCE_END;
  const limit = Math.min(REACH.chars, ending.exec(near)?.index ?? near.length);
  const spans: Span[] = [];
  for (const { 0: word, index } of [...near.matchAll(WORD)].slice(0, REACH.words)) {
    const value = trimmed(word);
    if (
      index > limit ||
      !isOpaque(value) ||
      !isValueOf(text.slice(name.start, name.end), name, near.slice(0, index), value)
    )
      continue;
    const start = name.end + index;
    REST_OF_WORD.lastIndex = start + word.length;
    const rest = index + word.length === near.length ? (REST_OF_WORD.exec(text)?.[0] ?? "") : "";
    spans.push({ start, end: start + (rest ? word + rest : value).length });
  }
  return spans;
}

/** The less sure the name and the looser the link, the more random the value must look. */
function isValueOf(label: string, { isSure }: SecretName, between: string, value: string): boolean {
  const isLinked = (LEADS_UP.test(between) && !/^[^:=]*\n|\w=/.test(between)) || ARGUMENT.test(between);
  if (isSure) return isLinked || isRandom(value);
  if (/^pass$|auth$/i.test(label) && /^ ?[:=(]/.test(between) && label !== "PASS") return isLinked;
  return isLinked && between.length <= REACH.doubtfulChars && isRandom(value);
}

function preceding(text: string, name: SecretName): Span[] {
  const from = Math.max(0, name.start - VALUE_CHARS);
  const near = name.isSure || name.isPassword ? text.slice(from, name.start) : "";
  if (!MAY_BE_OPAQUE.test(near)) return [];
  return [...near.matchAll(WORD)].slice(-REACH.wordsBefore).flatMap(({ 0: word, index }) => {
    const between = near.slice(index + word.length);
    if (!isOpaque(word) || /[\n\\]/.test(between)) return [];
    const isField = /value\W{1,4}$/i.test(near.slice(0, index)) && /^\W{1,6}(?:name|key)\W{1,4}$/.test(between);
    const isPiped = between.includes("|") && /(?:echo|printf) (?:\S+ )?\W?$/.test(near.slice(0, index));
    return isField || isPiped || LEADS_BACK.test(between)
      ? { start: from + index, end: from + index + word.length }
      : [];
  });
}

/** Without the sentence's own punctuation. */
function trimmed(word: string): string {
  let end = word.length;
  while (/[.?]/.test(word.charAt(end - 1))) end--;
  return word.endsWith("=") && /^[A-Za-z_-]+\d*=$/.test(word) ? "" : word.slice(0, end);
}
