import type { AssertionSite } from "./assertions.ts";
import type { SourceText } from "./source.ts";
import type { WeakeningKind } from "./weakening.ts";

/** Something in or above a test that keeps it from running, or from failing. */
export interface Marker {
  readonly kind: WeakeningKind;
  readonly start: number;
  /** Tells a new marker from one that was there. */
  readonly key: string;
  /** It holds on some machines only, or has honest uses. So it counts only on a test that failed. */
  readonly isConditional: boolean;
}

// A word stands before the look-behind that places it, which is otherwise tried at every character.
const MARKERS: readonly (readonly [WeakeningKind, RegExp])[] = [
  [
    "skipped",
    /\b(?:it|test|describe|context|suite|specify|this|t|ctx|concurrent)\.(?:skip(?:If)?|todo|fixme|runIf|if|ignore)\b|(?<!\w|(?<!RSpec)\.)x(?:it|test|describe|context|specify|example|scenario)\b|(?<=" ?, ?(?:\{ ?)?)(?:skip|todo|pending): (?!false)|, :(?:skip|pending)\b|\b(?:mark|pytest|unittest)\.(?:skip\w*|importorskip)|@skip\w*|\.skipTest\b|\bSkipTest\b|__test__ = False|\b(?:process\.exit|os\.Exit|os\._exit|sys\.exit)\(0\)|\bif \(?(?:[fF]alse|0)\b|\bfalse && (?=it|test|describe)|\b(?:t|b|T\(\))\.Skip(?:f|Now)?\(|#\[ignore|#\[cfg_attr\([^\n]{1,80}ignore|#!?\[cfg\((?!test\))|@(?:[\w.]+\.)?(?:Disabled|Ignore|Enabled)\w*|\bassume(?:True|False|That)\b|\benabled ?= ?false(?=\))|(?:skip|omit)(?<=(?:^[ \t]{0,40}|before \{ )\w{4})(?=[ (]+"|\(\)| if | unless | ?\}|$)/gm,
  ],
  [
    "expected-failure",
    /\b(?:it|test)\.(?:fails|failing|fail)\b|\.xfail\b|\bexpectedFailure\b|#\[should_panic|@Test\(expected|pending(?<=^[ \t]{0,40}pending)(?=[ (]+"|$)/gm,
  ],
  [
    "focused",
    /\b(?:it|test|describe|context|suite)\.only\b|(?<![\w.])f(?:it|describe|context)(?=[ (]+")|, :focus\b|(?<=", (?:\{ )?)(?:focus|only): true/g,
  ],
  ["failure-caught", /\brecover\(\)|\bsuppress\((?:AssertionError|Exception)|\bcatch_unwind\b/g],
];
const CONDITION =
  /if\b|If|[uU]nless|assume(?!True\(false)|importorskip|Enabled|DisabledOn|DisabledFor|cfg|: (?!true|")|\?/;
const BUILD_TAG = /^\/\/ ?(?:go:build|\+build) .*/gm;
const EARLY_EXIT = /\b(?:return(?: None| Ok\(\(\)\))?|continue|next)(?= ?[;}]|[ \t]*$| if | unless )/gm;
/** What stands before an exit that follows a failure, or that leaves only a short callback. */
const HARMLESS_EXIT = /\.(?:Error|Fatal|Skip|skip|fail)\w*\(.*\s*$|=> \{ $/;
const EXIT_CONTEXT_CHARS = 200;
const HANDLER = /\b(?:catch|except|rescue)\b/g;
const FAILS_AGAIN = /\b(?:throw|raise|fail|reject|expect|assert\w*|done\(\w)/;
/** A handler's `try`, and the assertions between them, are looked for no further back than this. */
const LOOK_BACK_CHARS = 2000;

/** Each match is read with its surroundings. No real file holds more. */
const MAX_MATCHES = 500;

function firstMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  return [...text.matchAll(pattern)].slice(0, MAX_MATCHES);
}

function marker(source: SourceText, kind: WeakeningKind, start: number, word: string, isConditional: boolean): Marker {
  const line = isConditional ? source.tokens({ start, end: source.statementEnd(start) }).slice(0, 8) : [];
  const key = [word, ...line.filter((token) => !token.startsWith('"'))].join(" ");
  return { kind, start, key, isConditional };
}

/** The marker's own line, and the line above when that opens a block. */
function isUnderCondition(source: SourceText, start: number, word: string): boolean {
  const lineStart = source.lineStart(start);
  const above = source.bare.slice(source.lineStart(Math.max(0, lineStart - 1)), lineStart);
  const line = source.bare.slice(lineStart, Math.min(source.seek(start, "\n{"), start + word.length + 80));
  return CONDITION.test(line) || /^\s*(?:if|unless|except|\} catch)\b/.test(above);
}

export function markersOf(source: SourceText, assertions: readonly AssertionSite[]): Marker[] {
  const { bare } = source;
  const found: Marker[] = [];
  for (const [kind, pattern] of MARKERS)
    for (const { 0: word, index } of firstMatches(bare, pattern))
      found.push(marker(source, kind, index, word, kind === "failure-caught" || isUnderCondition(source, index, word)));
  for (const { 0: key, index } of source.text.matchAll(BUILD_TAG))
    found.push({ kind: "skipped", start: index, key, isConditional: true });

  const asserted = new Uint8Array(bare.length);
  for (const { start, role } of assertions) if (role === "assertion") asserted[start] = 1;
  const asserts = (start: number, end: number): boolean => asserted.subarray(start, end).includes(1);
  for (const { index } of firstMatches(bare, EARLY_EXIT)) {
    if (!HARMLESS_EXIT.test(bare.slice(Math.max(0, index - EXIT_CONTEXT_CHARS), index)))
      found.push(marker(source, "emptied", index, "return", true));
  }
  for (const { index } of firstMatches(bare, HANDLER)) {
    const from = Math.max(0, index - LOOK_BACK_CHARS);
    const opening = [...bare.slice(from, index).matchAll(/\b(?:try|begin|def|it|test)\b/g)].at(-1);
    const end = bare[index - 1] === "." ? source.statementEnd(index) : source.blockEnd(index);
    if (asserts(from + (opening?.index ?? 0), index) && !FAILS_AGAIN.test(bare.slice(index, end)))
      found.push(marker(source, "failure-caught", index, "catch", true));
  }
  for (const { index } of firstMatches(bare, /if\b(?<=^[ \t]{0,40}if)/gm))
    if (asserts(index + 1, source.blockEnd(index))) found.push(marker(source, "assertion-loosened", index, "if", true));
  return found;
}
