import type { SimpleCommand } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import { type Outcome, printedText } from "../call.ts";
import { isReadWhole } from "./summaries.ts";

/** What `head` and `tail` keep unless told otherwise. */
const DEFAULT_LINES = 10;
/** A harness may trim the blank line with which many runners end. */
const TRIMMED_LINES = 1;

/** How much of a command's output reached the result. */
export interface VisibleOutput {
  readonly start: boolean;
  readonly end: boolean;
  /** Which lines in between: all, those of a search that would find a failure, or some others. */
  readonly lines: "all" | "failures" | "some";
}

const WHOLE: VisibleOutput = { start: true, end: true, lines: "all" };
/** Captured, or left in a file. What the line shows of it later is most often its end. */
const ELSEWHERE: VisibleOutput = { start: false, end: true, lines: "some" };
/** With its error stream put aside, what is left cannot be called whole. */
const WITHOUT_ERRORS: VisibleOutput = { ...WHOLE, start: false };
const NARROWEST_FIRST: readonly VisibleOutput["lines"][] = ["some", "failures", "all"];

export function isWhole({ start, end, lines }: VisibleOutput): boolean {
  return start && end && lines === "all";
}

export function visibleOutputOf(
  command: SimpleCommand,
  commands: readonly SimpleCommand[],
  outcome: Outcome,
): VisibleOutput {
  const filters = filtersOf(command, commands);
  if (filters === undefined) return ELSEWHERE;
  const shown = printedText(outcome);
  // Once a later filter drops lines, a short result no longer shows that an earlier limit was not reached.
  const views = filters.map((filter) => viewThrough(filter, filter === filters.at(-1) ? shown : undefined));
  if (!isReadWhole(outcome.text) || outcome.isCut) views.push({ ...WHOLE, start: false });
  if (command.redirectsOut.some((file) => file !== command.outputFile)) views.push(WITHOUT_ERRORS);
  const lines = NARROWEST_FIRST.find((kept) => views.some((view) => view.lines === kept)) ?? "all";
  return { start: views.every(({ start }) => start), end: views.every(({ end }) => end), lines };
}

/** The commands that narrowed the output on its way to the result, or undefined if it went somewhere else. */
function filtersOf(command: SimpleCommand, commands: readonly SimpleCommand[]): SimpleCommand[] | undefined {
  const after = (from: SimpleCommand): SimpleCommand[] => commands.slice(commands.indexOf(from) + 1);
  const piped = (from: SimpleCommand): SimpleCommand[] =>
    after(from).filter((other) => other.readsPipe && from.pipeline !== undefined && other.pipeline === from.pipeline);
  const chain = piped(command);
  const files = [command, ...chain].flatMap(({ outputFile }) => outputFile ?? []);
  const reader = files.length > 0 ? after(command).find((other) => readsAny(other, files)) : undefined;
  if (command.captured || (files.length > 0 && reader === undefined)) return undefined;
  if (reader !== undefined) chain.push(reader, ...piped(reader));
  return chain.filter(({ program }) => !/^(cat|tee)$/.test(program));
}

function readsAny(command: SimpleCommand, files: readonly string[]): boolean {
  const { reads, unresolved } = fileEffects(command);
  const words = [...command.args, ...command.redirectsIn];
  return reads.length + unresolved.length > 0 && words.some((word) => files.includes(word));
}

function viewThrough({ program, args }: SimpleCommand, shown: string | undefined): VisibleOutput {
  if (/^(e?grep|rg)$/.test(program)) return { ...WHOLE, lines: findsFailures(args) ? "failures" : "some" };
  if (program !== "head" && program !== "tail") return { ...WHOLE, lines: "some" };
  const options = args.join(" ");
  const [, unit, sign, count = DEFAULT_LINES] =
    /(?:^| )(?:-([nc]) ?|--(?:lines|bytes)[= ]|-)([-+]?)(\d+)/.exec(options) ?? [];
  const isBytes = unit === "c" || options.includes("--bytes");
  const sizeOf = (text: string): number => (isBytes ? Buffer.byteLength(text) + 1 : text.split("\n").length);
  const countsFromOtherEnd = sign === (program === "head" ? "-" : "+");
  if (shown !== undefined && !countsFromOtherEnd && (shown === "" ? 0 : sizeOf(shown)) + TRIMMED_LINES < Number(count))
    return WHOLE;
  return { ...WHOLE, [program === "head" ? "end" : "start"]: false };
}

/** Runners write "FAIL", "failed", "failing" and "error". */
function findsFailures(args: readonly string[]): boolean {
  if (args.some((arg) => /^-[a-zA-Z]*[vcqolLmwx]|^--(invert|count|quiet|only|max)/.test(arg))) return false;
  const anyCase = args.some((arg) => /^-[a-zA-Z]*i|^--ignore-case$/.test(arg));
  const words = args.flatMap((arg) => (anyCase ? arg.toLowerCase() : arg).split(/\\?[|()]/));
  return ["fail", "error", ...(anyCase ? [] : ["FAIL"])].every((word) => words.includes(word));
}
