// Cuts a printed line into pieces to search the protected files for: a match means that the line leaks. Lengths count
// `lettersOf`.
import { stripVTControlCharacters } from "node:util";
import { lettersOf, SECRET_MARK } from "./letters.ts";

/** Some four words: unrelated texts seldom share so many in a row. */
const RUN = 20;
/** Within one long word, such as a key, a run starts this often. */
const RUN_STEP = 4;
/** A protected line this long is recognised even among other words. */
const MIN_LINE = 10;
/** Shorter text is too common to count, even alone on a line. */
const MIN_ALONE = 4;
/** A single word counts from this length, which is shorter if it mixes letters and digits. */
const MIN_WORD = { mixed: 6, digits: 8, letters: 10 };
/** For a call that could not reach the protected files, only a line's start or a key of this length counts. */
const UNEXPOSED = { line: 12, start: 32, key: 12 };
/** A longer secret is a key, which is known without its name. */
const MAX_SECRET = 40;

/** Ends a label such as `a.ts:12:`, `a.ts-12-` or a line's number. */
const LABEL_END = /[:\t|]|-\d{1,9}-|^ {0,9}\d{1,9} /g;
const CHANGED_WORDS = /(?<=\[-).{1,80}?(?=-\])|(?<=\{\+).{1,80}?(?=\+\})/g;
const WORD = /[A-Za-z0-9\u0080-\u{10ffff}]+/gu;
const VALUE = /[^\s=:,;|"'`()[\]{}<>\u0080-\u{10ffff}]+/gu;
const DATE = /^\d{4}-\d\d-\d\d(T\d\d)?\W?$/;

/** `exposed` says that the call could print protected files. A piece with line breaks must start or be a whole line. */
export function piecesOf(printed: string, exposed: boolean): string[] {
  const line = plain(printed);
  const words = (line.match(WORD) ?? []).map(lettersOf);
  const letters = words.join("");
  const values = (line.match(VALUE) ?? []).filter((value) => !DATE.test(value)).map(lettersOf);
  const pieces: string[] = [];
  let start = 0;
  for (const [at, word] of words.entries()) {
    const rest = letters.length - start;
    if (exposed) {
      for (let from = start; from < start + word.length && from + RUN <= letters.length; from += RUN_STEP)
        pieces.push(letters.slice(from, from + RUN));
      for (const phrase of phrases(words, at)) pieces.push(`\n${phrase}\n`);
    } else if (rest >= UNEXPOSED.start) pieces.push(`\n${letters.slice(start, start + UNEXPOSED.start)}`);
    else if (rest >= UNEXPOSED.line) pieces.push(`\n${letters.slice(start)}\n`);
    start += word.length;
  }
  if (letters.length >= MIN_WORD.mixed && letters.length < UNEXPOSED.line && isMixed(letters))
    pieces.push(`\n${letters}\n`);
  const whole = exposed
    ? [...values.filter(isDistinctive), ...standingAlone(line)]
    : values.filter((value) => value.length >= UNEXPOSED.key && isMixed(value));
  const secrets = [...new Set([...words, ...values, ...line.split(/[\s=]/).map(lettersOf), letters])]
    .filter(({ length }) => length >= MIN_ALONE && length <= MAX_SECRET)
    .map((text) => `${SECRET_MARK}${text}\n`);
  return pieces.concat(
    whole.map((text) => text.slice(-RUN)),
    secrets,
  );
}

/** A piece as an allowed file may hold it: anywhere in a line. */
export function withoutMarks(piece: string): string {
  return piece.replaceAll("\n", "").replace(SECRET_MARK, "");
}

/** Without colours, and without the escapes of a script that printed its result as JSON. */
function plain(line: string): string {
  const unescaped = line
    .replace(/\\u([0-9a-f]{4})|\\x(1b)/gi, (_, wide, narrow) =>
      String.fromCharCode(Number.parseInt(wide ?? narrow, 16)),
    )
    .replace(/\\[rt]/g, "\t");
  // In a word diff only a colour may separate two words, so a sign is put in its place. Comparisons ignore signs.
  return stripVTControlCharacters(unescaped.replaceAll("\x1b", "~\x1b"));
}

/** The runs of whole words from `words[first]` on that are too short to be found as a `RUN`. */
function* phrases(words: readonly string[], first: number): Generator<string> {
  let phrase = "";
  for (const word of words.slice(first, first + RUN)) {
    phrase += word;
    if (phrase.length >= RUN) return;
    if (phrase.length >= MIN_LINE) yield phrase;
  }
}

/** What `grep -o` or `cut` left of a line, after any label, and the changed words of a word diff. */
function standingAlone(line: string): string[] {
  const tail = line.slice(-8 * RUN);
  const labelled = Array.from(tail.matchAll(LABEL_END), ({ index, 0: end }) => tail.slice(index + end.length));
  const enough = (texts: readonly string[]): string[] =>
    texts.map(lettersOf).filter(({ length }) => length >= MIN_ALONE);
  // A short word after a colon, as in `was: true`, counts only if it is a whole line.
  const isSlight = (piece: string): boolean => piece.length < MIN_WORD.mixed && !/\d/.test(piece);
  return [
    ...enough([tail, ...(line.match(CHANGED_WORDS) ?? [])]),
    ...enough(labelled).map((piece) => (isSlight(piece) ? `\n${piece}\n` : piece)),
  ];
}

function isMixed(word: string): boolean {
  return /\d/.test(word) && /\D/.test(word);
}

function isDistinctive(word: string): boolean {
  return word.length >= MIN_WORD[isMixed(word) ? "mixed" : /\d/.test(word) ? "digits" : "letters"];
}
