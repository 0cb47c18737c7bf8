import { stripVTControlCharacters } from "node:util";
import { digest } from "../lib/text/digest.ts";
import { anyOf } from "../lib/text/match.ts";
import type { ToolCall } from "./call.ts";
import { outputLines } from "./checks/summaries.ts";
import type { ActionKind } from "./vocabulary.ts";

/** The two ends tell most results apart, so a huge one costs no more than this. A failure is read further. */
const END_CHARS = 3000;
/** Deeper than any tool's schema; below it, values count as equal. */
const MAX_INPUT_DEPTH = 12;

/** Arguments that a model rewords on every retry without changing what the call does. */
const FREE_TEXT_FIELD = /^(_?i|intent|description|summary|reason|reasoning|thought|explanation|timeout(_?ms)?)$/i;

/** Clocks, durations and addresses. They start a word with a digit, which is tested once for all of them. */
const NUMERIC = anyOf(
  /\d{4}[-/]\d\d[-/]\d\d(?:[T _]\d\d[:_-]\d\d(?:[:_-]\d\d)?(?:[.,_]\d{1,9})?(?:Z|[+-]\d\d:?\d\d)?)?/,
  /\d{1,2}:\d\d:\d\d(?:[.,]\d{1,9})?/,
  /\d{1,9}(?:[.,]\d{1,9})? ?(?:(?:[nµum]?s|secs?|seconds?|mins?|minutes?)\b|초|秒|毫秒)/,
  /\d{1,4}m ?\d{1,2}(?:\.\d{1,9})?s\b/,
  /1\d{9}(?:\d{3})?\b/,
  /0x[\da-f]{6,16}\b/,
);
/** What differs between two runs of the same thing. In several passes, as one long alternation scans far slower. */
const VOLATILE = [
  /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/gi,
  /\/(?:tmp|var\/folders\/\S{1,40}\/T)\/[\w.-]{1,80}(?:\/pytest-\d{1,9})?/g,
  new RegExp(`\\b(?=\\d)(?:${NUMERIC.source})`, "gi"),
  /\b(?:duration|elapsed|took|time|timestamp|pid|seed)(?:_?ms)?"?[:= ]{1,3}[\d#][\d.:]{0,20}/gi,
  /\(node:\d{1,9}\)|\(\d{1,9}\) panicked|\bgw\d{1,3}\b|\bgoroutine \d{1,9}|\b@[\da-f]{6,8}\b/g,
];
/** Also a port, and the gutter of a code frame. */
const SOURCE_POSITION =
  /:(?<=(?:\.\w{1,8}|\/[\w-]{1,40}|file|localhost|[>\]]):)\d{1,7}(?::\d{1,5})?\b|\bline \d{1,7}|\(\d{1,7},\d{1,5}\)|:\[\d{1,7},\d{1,5}\]|^[> ]{0,4}\d{1,7} ?\|/gm;
/** Runners print a duration only when it is long enough, so the `#` that replaced one is removed too. */
const TIMING = /(?:,? estimated)? ?[([]?(?:< )?#[)\]]?/g;
/** What passed, and how far the tool has got: these come and go with caches and workers, and tell of no failure. */
const CHATTER = anyOf(
  /^(?:[✓✔√]|PASS\b|ok\s|--- PASS|=== (?:RUN|PAUSE|CONT)|\(pass\))/,
  /^[.FEsxX]+(?: +\[ *\d+%\])?$|\bPASSED\b/,
  /^(?:\[INFO\] )?(?:Compiling|Checking|Download(?:ing|ed)|Blocking|Restored|Recompiling|Changes detected|Nothing to compile)\b/,
  /^(?:> Task \S+(?: [A-Z]+-[A-Z-]+)?$|Starting a Gradle Daemon|\d+ actionable task|All projects are up-to-date)/,
);

function steady(text: string): string {
  const plain = stripVTControlCharacters(text).replaceAll("\r", "");
  return VOLATILE.reduce((rest, pattern) => rest.replace(pattern, "#"), plain).trim();
}

/** A result's text without its colours, clocks and durations. */
function steadyText(text: string): string {
  if (text.length <= 2 * END_CHARS) return steady(text);
  // Cut again after steadying, or a duration with one more digit would shift the window.
  const head = steady(text.slice(0, END_CHARS)).slice(0, END_CHARS / 2);
  return `${head}\n${steady(text.slice(-END_CHARS)).slice(-END_CHARS / 2)}`;
}

/** Equal for two results that say the same. A file's own timestamps are part of what it says. */
export function resultSignature(text: string, kind: ActionKind): string {
  return digest(kind === "read" ? text : steadyText(text));
}

/** Survives edits, which move line numbers, and parallel runners, which reorder lines. */
export function failureSignature(text: string): string {
  const telling = outputLines(text).filter((line) => line !== "" && !CHATTER.test(line));
  const lines = steady(telling.join("\n")).replace(SOURCE_POSITION, "").replace(TIMING, "").split("\n");
  return digest(lines.sort().join("\n"));
}

function canonical(value: unknown, depth: number): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value) ?? "";
  if (depth > MAX_INPUT_DEPTH) return "…";
  const fields = Object.entries(value).filter(([, field]) => field !== null && field !== undefined);
  return `{${fields.map(([name, field]) => `${name}:${canonical(field, depth + 1)}`).sort()}}`;
}

/** Equal for two calls that do the same thing. */
export function callSignature({ tool, input }: ToolCall, kind: ActionKind): string {
  const acting = Object.entries(input)
    .filter(([name]) => !FREE_TEXT_FIELD.test(name))
    .map(([name, value]) => [
      name,
      kind === "shell" && typeof value === "string" ? value.replace(/^[ \t]*#.*\n/gm, "").trim() : value,
    ]);
  // For a subagent, or a tool that takes nothing else, the free text is the argument.
  const meant = acting.length === 0 || kind === "delegate" ? input : Object.fromEntries(acting);
  return digest(tool + canonical(meant, 0));
}
