import * as z from "zod";
import type { Outcome, ToolCall } from "../../evidence/call.ts";
import { toolKind } from "../../evidence/vocabulary.ts";
import { parseAs } from "../../lib/files/parse.ts";
import { HERMES_VOCABULARY } from "./vocabulary.ts";

const optional = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> => schema.optional().catch(undefined);
const text = optional(z.string());

/** The fields that we read, of all tools' results. */
const resultSchema = z.object({
  error: text,
  success: optional(z.boolean()),
  status: text,
  output: text,
  output_preview: text,
  exit_code: optional(z.number()),
  session_id: text,
  content: text,
  truncated: optional(z.boolean()),
  matches: optional(z.array(z.object({ path: z.string(), line: z.number(), content: z.string() }))),
  matches_text: text,
  files: optional(z.array(z.string())),
});
type Result = z.infer<typeof resultSchema>;

const REFUSED_STATUSES = ["blocked", "pending_approval", "cancelled"];
const REFUSAL = /^(?:\[jev\] |Jev's |BLOCKED\b|Edit approval denied)|^\[Tool execution (?:cancelled|skipped)/;
const FAILURE_IN_WORDS = /^(?:Error executing|Tool '\S+' does not exist)/;
const JOB_STILL_RUNS = ["running", "timeout", "interrupted"];
const CUT_NOTICE = /^\.\.\. \[OUTPUT TRUNCATED - |^<persisted-output>/m;
const EDIT_MISMATCH = /Could not find (?:a )?match|Found \d+ matches/;
const NUMBERED_LINE = /^ *(\d+)\|/gm;

/** Our note is the first field of the result that carries it. */
export const NOTE_FIELD = "jev_note";
const NOTE = new RegExp(String.raw`^\{"${NOTE_FIELD}": "(?:[^"\\]|\\.)*", `);

/** A result is one line of JSON, which is given without our note. Hermes's hints come after a blank line. */
export function splitResult(given: string): { readonly json: string; readonly added: string } {
  const result = given.replace(NOTE, "{");
  const end = result.startsWith("{") ? result.indexOf("}\n\n") + 1 : 0;
  return end === 0 ? { json: result, added: "" } : { json: result.slice(0, end), added: result.slice(end) };
}

/** From a tool's result as a hook gets it, or as Hermes saves it. */
export function outcomeOf(call: ToolCall, given: string): Outcome {
  const result = parseAs(resultSchema, splitResult(given).json);
  const outcome = result ? endOf(call, result, given) : endInWords(given);
  return CUT_NOTICE.test(outcome.text) ? { ...outcome, isCut: true } : outcome;
}

/** Hermes moves a very long result to a file, and what it leaves is no JSON. Nothing then says how a command ended. */
function endInWords(given: string): Outcome {
  if (REFUSAL.test(given)) return { status: "refused", text: given };
  return { status: FAILURE_IN_WORDS.test(given) ? "failed" : "ok", text: given };
}

function endOf(call: ToolCall, result: Result, given: string): Outcome {
  const { error, status = "" } = result;
  if (REFUSED_STATUSES.includes(status) || REFUSAL.test(error ?? "")) return { status: "refused", text: error ?? "" };
  const kind = toolKind(HERMES_VOCABULARY, call.tool);
  if (kind === "shell" || kind === "script" || call.tool === "process") return commandEnd(call, result);
  if (error || result.success === false) {
    const failure = kind === "edit" && EDIT_MISMATCH.test(error ?? "") ? "edit-mismatch" : undefined;
    return { status: "failed", text: error || given, failure };
  }
  if (status === "dispatched") return { status: "running", text: given };
  if (kind === "read" && result.content !== undefined) return readEnd(result.content);
  if (kind === "search") return { status: "ok", text: foundText(result) ?? given, isCut: result.truncated };
  return { status: "ok", text: splitResult(given).json };
}

function commandEnd({ tool, input }: ToolCall, result: Result): Outcome {
  const { error, status = "", exit_code: exitCode } = result;
  const output = result.output ?? result.output_preview ?? "";
  const printed = error && !output.includes(error) ? `${output}\n${error}`.trimStart() : output;
  const jobId = result.session_id ?? (typeof input.session_id === "string" ? input.session_id : undefined);
  // A job's start has an exit code of 0, and a look at its log has none.
  const isOpen = tool === "process" ? JOB_STILL_RUNS.includes(status) || exitCode === undefined : jobId !== undefined;
  if (isOpen && !error) return { status: "running", text: printed, jobId };
  const hasPassed = !error && (exitCode ?? 0) === 0;
  // Hermes gives -1 for a command that it could not start.
  return {
    status: hasPassed ? "ok" : "failed",
    text: printed,
    exitCode: exitCode === -1 ? undefined : exitCode,
    jobId,
  };
}

function readEnd(content: string): Outcome {
  const numbers = [...content.matchAll(NUMBERED_LINE)].map(([, number]) => Number(number));
  const [from, to] = [numbers[0], numbers.at(-1)];
  return { status: "ok", text: content, lines: from && to ? { from, to } : undefined };
}

function foundText({ matches, matches_text, files }: Result): string | undefined {
  if (matches_text !== undefined) return ungrouped(matches_text);
  return (matches?.map(({ path, line, content }) => `${path}:${line}:${content}`) ?? files)?.join("\n");
}

/** Many matches come grouped under their files. This gives each its path, as grep does. */
function ungrouped(grouped: string): string {
  let path = "";
  return grouped
    .split("\n")
    .flatMap((line) => {
      const [, number, content] = /^ {2}(\d+): ?(.*)$/s.exec(line) ?? [];
      if (number === undefined) path = line;
      return number === undefined ? [] : `${path}:${number}:${content}`;
    })
    .join("\n");
}
