// Which of a line's commands are piped checks, and which of the shell's reports belongs to each.
import { parse, type Statement, type SyntaxNode } from "unbash";
import type { Outcome } from "../../../evidence/call.ts";
import type { Place } from "../../../lib/paths/place.ts";
import type { SimpleCommand } from "../../../shell/command.ts";
import { parseShell } from "../../../shell/parse.ts";
import type { Report } from "./shell.ts";

/** Each command is parsed once more, and the line is copied into a script. A longer one mostly writes a file. */
const MAX_LINE_CHARS = 20_000;
const SIMPLE: readonly SyntaxNode["type"][] = ["Command", "TestCommand", "ArithmeticCommand"];
/** 128 plus SIGPIPE. */
const BROKEN_PIPE = 141;
const DEFAULT_HEAD_LINES = 10;

interface Stage {
  readonly text: string;
  /** Its place in the action's commands. A bare assignment has none. */
  readonly own: { readonly index: number; readonly command: SimpleCommand; readonly isCheck: boolean } | undefined;
}

/** One pipeline, or a command alone. */
interface Step<Part = Stage> {
  readonly after: "&&" | "||" | undefined;
  readonly stages: readonly Part[];
}

export interface Line {
  readonly steps: readonly Step[];
  /** False where Bash hands its process over to the last program, which a trap on exit would prevent. */
  readonly reportsAtExit: boolean;
}

/** Undefined unless the line pipes a check, and is a plain list whose course can be followed from its statuses. */
export function lineToWatch(
  source: string,
  commands: readonly SimpleCommand[],
  place: Place,
  isCheck: (command: SimpleCommand) => boolean,
): Line | undefined {
  if (source.length > MAX_LINE_CHARS || commands.some(wouldShowTraps)) return undefined;
  if (!commands.some((command) => command.pipeline !== undefined && isCheck(command))) return undefined;
  const { commands: statements, errors } = parse(source);
  const parsed = statements.flatMap(stepsOf);
  const isPlain = parsed.every(({ stages }) => stages.every(({ type }) => SIMPLE.includes(type)));
  if (!isPlain || errors?.length || statements.some(({ background }) => background)) return undefined;

  let counted = 0;
  const stageOf = ({ pos, end }: SyntaxNode): Stage => {
    const text = source.slice(pos, end);
    const inner = parseShell(text, place).commands;
    // Its substitutions come first, and are masked.
    const at = inner.findIndex(({ mask }) => mask === undefined);
    const index = counted + at;
    const command = at < 0 ? undefined : commands[index];
    counted += inner.length;
    return { text, own: command && { index, command, isCheck: isCheck(command) } };
  };
  const steps = parsed.map(({ after, stages }) => ({ after, stages: stages.map(stageOf) }));
  const pipesCheck = steps.some(({ stages }) => stages.slice(0, -1).some(({ own }) => own?.isCheck));
  if (!pipesCheck || counted !== commands.length) return undefined;
  const [last, ...piped] = steps.at(-1)?.stages ?? [];
  return { steps, reportsAtExit: piped.length > 0 || /^(echo|printf|true|exit)\b/.test(last?.text ?? "") };
}

function stepsOf({ command }: Statement): Step<SyntaxNode>[] {
  const [nodes, operators] = command.type === "AndOr" ? [command.commands, command.operators] : [[command], []];
  return nodes.map((node, at) => ({
    after: operators[at - 1],
    stages: node.type === "Pipeline" ? node.commands : [node],
  }));
}

function wouldShowTraps({ program, args }: SimpleCommand): boolean {
  return program === "trap" || (program === "set" && args.some((arg) => /^(-\w{0,9}[vT]|verbose|functrace)/.test(arg)));
}

/** The exit codes of the line's piped checks, by their index in its action. Undefined when the reports tell none. */
export function exitCodesIn(line: Line, reports: readonly Report[], outcome: Outcome): Outcome["exitCodes"] {
  // A shell that is killed in mid-pipeline reports, as it exits, the statuses of the pipeline before.
  if (reports.some(({ next, status }) => next === undefined && status !== outcome.exitCode)) return undefined;
  // The host's shell prefix, if there is one, has reported first.
  for (const start of reports.keys()) {
    const codes = follow(line, reports.slice(start), outcome.text);
    if (codes !== undefined) return codes.length > 0 ? Object.fromEntries(codes) : undefined;
  }
  return undefined;
}

/** Walks the line as Bash did, while the reports agree with it. Undefined if they stop before a pipeline has ended. */
function follow({ steps }: Line, reports: readonly Report[], output: string): [number, number][] | undefined {
  let found: [number, number][] | undefined;
  let at = 0;
  for (const { after, stages } of steps) {
    if (after === (reports[at]?.status === 0 ? "||" : "&&")) continue;
    if (!stages.every(({ text }, stage) => startsAs(text, reports[at + stage]))) break;
    at += stages.length;
    const codes = reports[at]?.pipeStatus;
    if (stages.length === 1 || codes?.length !== stages.length) continue;
    found ??= [];
    for (const [stage, code] of codes.entries()) {
      const own = stages[stage]?.own;
      const reader = stages[stage + 1]?.own?.command;
      const wasCutOff = code === BROKEN_PIPE || (reader && mayHaveStopped(reader, codes[stage + 1] ?? 0, output));
      if (own?.isCheck && (code === 0 || !wasCutOff)) found.push([own.index, code]);
    }
  }
  return found;
}

function startsAs(text: string, report: Report | undefined): boolean {
  return report?.next !== undefined && text.startsWith(report.next);
}

/** A runner whose reader has gone fails for that reason alone, and seldom with SIGPIPE's code. */
function mayHaveStopped({ program, args }: SimpleCommand, code: number, output: string): boolean {
  const words = args.join(" ");
  // grep says 1 when it has read everything and found nothing.
  if (/^([ef]?grep|rg)$/.test(program))
    return code > 1 || (code === 0 && args.some((arg) => /^(-[a-zA-Z]{0,9}[qml]|--quiet|--max-count)/.test(arg)));
  if (code !== 0) return true;
  if (program !== "head") return /^(sed|[gm]?awk)$/.test(program) && /(\b|\d)(q|exit)\b/.test(words);
  const limit = words === "" ? DEFAULT_HEAD_LINES : Number(/^-(?:n ?)?(\d+)$/.exec(words)?.[1] ?? 0);
  return output.split("\n", limit).length >= limit;
}
