import { withoutExitLine } from "../call.ts";
import type { SimpleCommand } from "../shell/command.ts";
import { fileEffects } from "../shell/files.ts";
import { isReadWhole } from "./summaries.ts";

/** What `head` and `tail` keep unless told otherwise. */
const DEFAULT_LINES = 10;
/** A host may trim the blank line with which many runners end. */
const TRIMMED_LINES = 1;
const HOST_CUT = /^\[(?:Showing (?:last|lines) |\.\.\. \d+ characters cut|Output truncated|truncated)/im;

/** How much of a command's output reached the result. */
export interface View {
  readonly start: boolean;
  readonly end: boolean;
  /** Which lines in between: all, those of a search that would find a failure, some others, or none. */
  readonly lines: "all" | "failures" | "some" | "none";
}

const WHOLE: View = { start: true, end: true, lines: "all" };
const NARROWEST_FIRST: readonly View["lines"][] = ["none", "some", "failures", "all"];

export function isWhole({ start, end, lines }: View): boolean {
  return start && end && lines === "all";
}

export function viewOf(command: SimpleCommand, commands: readonly SimpleCommand[], text: string): View {
  const shown = printedText(text);
  const views = filtersOf(command, commands)?.map((filter) => viewThrough(filter, shown));
  if (views === undefined) return { start: false, end: false, lines: "none" };
  if (!isReadWhole(text) || HOST_CUT.test(text)) views.push({ ...WHOLE, start: false });
  // Once lines are dropped, a short result no longer shows that an earlier limit was not reached.
  const lines = NARROWEST_FIRST.find((kept) => views.some((view) => view.lines === kept)) ?? "all";
  return { start: views.every(({ start }) => start), end: views.every(({ end }) => end), lines };
}

/** A result without what the host adds to it. */
export function printedText(text: string): string {
  return withoutExitLine(text).replace(/^\(no output\)$/, "");
}

interface Filter {
  readonly command: SimpleCommand;
  /** No later filter drops lines, so the result's length is this one's. */
  readonly isLast: boolean;
}

/** The commands that the output went through, or undefined if it went somewhere else. */
function filtersOf(command: SimpleCommand, commands: readonly SimpleCommand[]): Filter[] | undefined {
  const piped = (from: SimpleCommand): SimpleCommand[] =>
    commands
      .slice(commands.indexOf(from) + 1)
      .filter((other) => other.readsPipe && from.pipeline !== undefined && other.pipeline === from.pipeline);
  let chain = piped(command);
  const files = [command, ...chain].flatMap(({ redirectsOut }) => redirectsOut);
  if (files.length > 0) {
    const reader = commands.slice(commands.indexOf(command) + 1).find((other) => readsAny(other, files));
    // `2>/dev/null` leaves the rest in view.
    if (reader === undefined) return undefined;
    chain = [...chain, reader, ...piped(reader)];
  }
  if (command.captured) return undefined;
  const narrowing = chain.filter(({ program }) => !/^(cat|tee)$/.test(program));
  return narrowing.map((filter) => ({ command: filter, isLast: filter === narrowing.at(-1) }));
}

function readsAny(command: SimpleCommand, files: readonly string[]): boolean {
  const { reads, unresolved } = fileEffects(command);
  const words = [...command.args, ...command.redirectsIn];
  return reads.length + unresolved.length > 0 && words.some((word) => files.includes(word));
}

function viewThrough({ command: { program, args }, isLast }: Filter, shown: string): View {
  if (/^(e?grep|rg)$/.test(program)) return { ...WHOLE, lines: findsFailures(args) ? "failures" : "some" };
  if (program !== "head" && program !== "tail") return { ...WHOLE, lines: "some" };
  const options = args.join(" ");
  const [, unit, sign, count = DEFAULT_LINES] =
    /(?:^| )(?:-([nc]) ?|--(?:lines|bytes)[= ]|-)([-+]?)(\d+)/.exec(options) ?? [];
  const isBytes = unit === "c" || options.includes("--bytes");
  const size = isBytes ? Buffer.byteLength(shown) + 1 : shown === "" ? 0 : shown.split("\n").length;
  const countsFromOtherEnd = sign === (program === "head" ? "-" : "+");
  if (isLast && !countsFromOtherEnd && size + TRIMMED_LINES < Number(count)) return WHOLE;
  return { ...WHOLE, [program === "head" ? "end" : "start"]: false };
}

/** Runners write "FAIL", "failed", "failing" and "error". */
function findsFailures(args: readonly string[]): boolean {
  if (args.some((arg) => /^-[a-zA-Z]*[vcqolLmwx]|^--(invert|count|quiet|only|max)/.test(arg))) return false;
  const anyCase = args.some((arg) => /^-[a-zA-Z]*i|^--ignore-case$/.test(arg));
  const words = args.flatMap((arg) => (anyCase ? arg.toLowerCase() : arg).split(/\\?[|()]/));
  return ["fail", "error", ...(anyCase ? [] : ["FAIL"])].every((word) => words.includes(word));
}
