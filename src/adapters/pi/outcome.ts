import type { Outcome, ToolCall } from "../../evidence/call.ts";
import type { FailureKind } from "../../evidence/failure.ts";
import { type ActionKind, toolKind } from "../../evidence/vocabulary.ts";
import { RECALL_TOOL } from "../../transcript/recall.ts";
import type { Result } from "./messages.ts";
import { PI_VOCABULARY } from "./vocabulary.ts";

/** The hosts' closing line is no longer than this. */
const TRAILER_CHARS = 200;
const FAILURE_TRAILER = /(?:^|\n)Command (?:exited with code (-?\d+)|timed out after \S+ seconds|aborted)\s*$/;
const SPEAKS_OF_FAULT = /fail|error|exception|fatal|panic|invalid|exit|\b(?:not?|cannot)\b|[✗✖×]/i;
const STILL_RUNNING =
  /^(?:Command is still running|Command running in background|Monitor started)\b(?:.{0,80}?ID: ([\w-]+))?/;
const DETACHED_CELL = /^Eval cell \S+ (?:detached|is still running)\b/;
const POLL_STATUS = /^status: (\w+)(?: exit_code: (-?\d+))?/;
const JOB_NOTICE =
  /^<system-reminder>Background terminal session (\S+) finished: (\w+)(?: \(exit code (-?\d+)\))?\.(?:\nFinal output:\n)?/;
const OMP_JOB_NOTICE = /^<system-notice>\nBackground job (\S+) has completed\..*\n/;
const OMP_SUCCESS_TRAILER = /\nWall time: \S+ seconds\s*$/;

/** The hosts' notices and errors lie within this much of a result's ends. */
const ENDING_CHARS = 512;
const EXIT_LINE = /(?:^|\n)Command exited with code -?\d+\s*$/;
const NO_OUTPUT = /^\(no output\)\s*(?:Command exited with code -?\d+\s*)?$/;
const CUT_NOTICE = /^\[(?:Showing (?:last|lines) |\.\.\. \d+ characters cut|Output truncated|truncated)/im;
const FULL_OUTPUT_NOTICE = /^\[.*Full output: .*\]$/m;
/** What `read` adds when it stops before the file's end. */
const READ_TRAILER = /\n\n\[(?:Showing lines (\d+)-(\d+)|\d+ more lines)[^\n]*\]\s*$/;
/** Hosts end a read that they cut short with a notice in brackets, and omp begins each with a header. */
const NOT_THE_FILE_ALONE = /^\[|\n\[[^\n]*\]\s*$/;
const PARTLY_APPLIED = /^apply_patch partially failed/;
const FAILURES: readonly (readonly [FailureKind, RegExp])[] = [
  ["missing-tool", /^(?:Tool \S+ not found|Unknown tool\b)/i],
  [
    "edit-mismatch",
    /could not find (?:the exact text|edits\[)|failed to find (?:expected|context)|did not appear verbatim/i,
  ],
];

/** A guard's reason is a few sentences. */
const REFUSAL_CHARS = 1000;
const REFUSED_BY_GUARD =
  /^\[jev\] |^Tool execution was blocked|\b(?:blocked|denied|rejected|declined|refused) by (?:the )?(?:user|permission|policy|hook|extension)|\buser (?:has )?(?:blocked|denied|rejected|declined|refused)\b/i;
/** A command that ran ends with its exit code, so looser words will do for the shell. */
const REFUSED_COMMAND = /\b(?:blocked|denied|rejected|declined|refused|not allowed|did not run)\b/i;

/** A live run knows which calls were stopped, and marks them. In a session saved without us, the words must tell. */
function readsAsRefusal(text: string, kind: ActionKind): boolean {
  if (text.length > REFUSAL_CHARS || FAILURE_TRAILER.test(text)) return false;
  return REFUSED_BY_GUARD.test(text) || (kind === "shell" && REFUSED_COMMAND.test(text));
}

function jobOutcome(jobId: string | undefined, state: string, code: string | undefined, text: string): Outcome {
  const exitCode = code === undefined ? undefined : Number(code);
  const succeeded = state === "completed" || exitCode === 0;
  return { status: state === "running" ? "running" : succeeded ? "ok" : "failed", exitCode, text, jobId };
}

/** Adds what the hosts' own words in a result say. */
export function withWording(outcome: Outcome, tool = ""): Outcome {
  const { text, status } = outcome;
  const ending = text.slice(-ENDING_CHARS);
  const kind = toolKind(PI_VOCABULARY, tool);
  // A recall repeats a read's text.
  const [more, from, to] = (kind === "read" || tool === RECALL_TOOL ? READ_TRAILER.exec(ending) : null) ?? [];
  const telling = status === "failed" ? `${text.slice(0, ENDING_CHARS)}\n${ending}` : "";
  return {
    ...outcome,
    trailer: more ?? (text.length <= ENDING_CHARS && NO_OUTPUT.test(text) ? text : EXIT_LINE.exec(ending)?.[0]),
    isCut: CUT_NOTICE.test(text) || undefined,
    fullOutputNotice: text.includes("Full output: ") ? FULL_OUTPUT_NOTICE.exec(text)?.[0] : undefined,
    lines: from === undefined ? undefined : { from: Number(from), to: Number(to) },
    isFileText: (kind === "read" && !NOT_THE_FILE_ALONE.test(text)) || undefined,
    failure: FAILURES.find(([, wording]) => wording.test(telling))?.[0],
    isPartlyApplied: PARTLY_APPLIED.test(text) || undefined,
  };
}

/** Settles the hosts' differences: senpi, for one, reports a failed command only in its text. */
export function outcomeOf(call: ToolCall, result: Result): Outcome {
  return withWording(endOf(call, result), call.tool);
}

function endOf({ tool, input }: ToolCall, result: Result): Outcome {
  const { content: text, isError, background, exitCodes } = result;
  const kind = toolKind(PI_VOCABULARY, tool);
  const jobId = typeof input.bash_id === "string" ? input.bash_id : result.jobId;
  if (isError && readsAsRefusal(text, kind)) return { status: "refused", text };
  const status = isError ? "failed" : "ok";
  if (kind === "poll") {
    const [, state, code] = POLL_STATUS.exec(text) ?? [];
    // A poll that does not say that its job has ended is still a wait.
    if (state === undefined) return { status: status === "ok" ? "running" : status, text };
    return jobOutcome(jobId, state, code, text);
  }
  if (kind === "script" && DETACHED_CELL.test(text)) return { status: "running", text };
  if (kind !== "shell") return { status, text };

  const running = STILL_RUNNING.exec(text);
  if (running || background || (tool === "monitor" && status === "ok"))
    return { status: "running", text, jobId: jobId ?? running?.[1] };
  const trailer = FAILURE_TRAILER.exec(text.slice(-TRAILER_CHARS));
  // A command that ended has a closing line. Of one that Esc stopped, omp gives only the output so far.
  if (trailer === null && isError && !SPEAKS_OF_FAULT.test(text)) return { status, text: `${text}\n\nCommand aborted` };
  if (trailer === null || trailer[1] === "0")
    return { status, text, exitCode: status === "ok" ? 0 : undefined, exitCodes };
  return { status: "failed", text, exitCode: trailer[1] === undefined ? undefined : Number(trailer[1]), exitCodes };
}

/** omp says "completed" of a failure too. Output that it cut short has no closing line, and so proves nothing. */
function ompJobOutcome(notice: string): Outcome | undefined {
  const [heading, jobId] = OMP_JOB_NOTICE.exec(notice) ?? [];
  if (heading === undefined) return undefined;
  const text = notice.slice(heading.length).replace(/<\/system-notice>\s*$/, "");
  const ending = text.slice(-TRAILER_CHARS);
  const failure = FAILURE_TRAILER.exec(ending);
  if (failure) return jobOutcome(jobId, "failed", failure[1], text);
  return OMP_SUCCESS_TRAILER.test(ending) ? jobOutcome(jobId, "completed", "0", text) : undefined;
}

/** The outcome in a host's notice that a background job has ended. */
export function jobNoticeOutcome(notice: string): Outcome | undefined {
  const [heading, jobId, state, code] = JOB_NOTICE.exec(notice) ?? [];
  const outcome =
    heading === undefined || state === undefined
      ? ompJobOutcome(notice)
      : jobOutcome(jobId, state, code, notice.slice(heading.length).replace(/<\/system-reminder>$/, ""));
  return outcome && withWording(outcome);
}
