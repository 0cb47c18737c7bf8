import { digest } from "../lib/text/digest.ts";
import type { SimpleCommand } from "../shell/command.ts";
import type { Action } from "./action.ts";
import { type Outcome, printedText, type ToolCall } from "./call.ts";
import type { Check, CheckPattern } from "./checks/check.ts";
import { findChecks, findScripts } from "./checks/find.ts";
import { classifyFailure, type FailureKind } from "./failure.ts";
import { callSignature, failureSignature, resultSignature } from "./fingerprint.ts";
import { printsFiles, quotesFiles } from "./printing.ts";
import type { ActionKind } from "./vocabulary.ts";
import { effectsOf } from "./work/derive-effects.ts";
import type { CallEffect } from "./work/effect.ts";

/** What can be said of one finished call without keeping its arguments or its output. */
export interface StepFacts {
  readonly id: string;
  readonly tool: string;
  readonly kind: ActionKind;
  readonly status: Outcome["status"];
  /** Absent also where a non-zero exit is only an answer, such as grep's "no match". */
  readonly failure?: { readonly kind: FailureKind; readonly signature: string };
  readonly callSignature: string;
  /** Absent when the result was empty. */
  readonly resultSignature?: string;
  /** The call only polled something that is still under way. */
  readonly waiting: boolean;
  readonly reads: readonly string[];
  /** The result is the text of `reads`, or of parts of them. */
  readonly printsFiles?: true;
  readonly writes: readonly string[];
  readonly changesFiles: boolean;
  readonly checks: readonly Check[];
  /** Runs of the project's own scripts, which are no checks. */
  readonly scripts?: readonly Check[];
  readonly effects?: readonly CallEffect[];
}

export interface Step extends StepFacts {
  /** Set on a call that a script made. */
  readonly parentId?: string;
  /** For a script that made calls, or may have: whether they are known. */
  readonly nested?: "known" | "unknown";
}

interface ParsedResult {
  readonly call: ToolCall;
  readonly action: Action;
  readonly outcome: Outcome;
}

/** Programs for which exit code 1 means "no" or "different", not "broken". */
const ANSWERS_BY_EXIT_CODE = new Set(["grep", "egrep", "rg", "ag", "diff", "cmp", "test", "[", "which", "pgrep"]);
const GIT_ANSWERS = new Set(["grep", "diff", "check-ignore"]);
const WAITS = new Set(["sleep", "wait", "watch", "start-sleep"]);
const LISTS_PROCESSES = new Set(["ps", "pgrep", "jobs"]);
const LOG_FILE = /\.(?:log|out)$/;
/** What `gh pr checks` exits with while checks are pending. */
const GH_PENDING_EXIT_CODE = 8;
/** A status report is short; a longer result that mentions "pending" is more likely source code. */
const STATUS_REPORT_CHARS = 2000;
const UNDER_WAY =
  /\b(?:running|pending|queued|in[ _-]progress|starting|building|deploying|waiting)\b|진행 ?중|실행 ?중|运行中|进行中/i;

function isFailure({ action, outcome }: ParsedResult, checks: readonly Check[]): boolean {
  if (checks.some((check) => check.status === "failed")) return true;
  const { program = "", args = [] } = action.commands.at(-1) ?? {};
  const answers = ANSWERS_BY_EXIT_CODE.has(program) || (program === "git" && GIT_ANSWERS.has(args[0] ?? ""));
  return outcome.status === "failed" && !(answers && outcome.exitCode === 1);
}

function pollsJob({ program, args }: SimpleCommand, { status, exitCode }: Outcome): boolean {
  if (program === "gh") return exitCode === GH_PENDING_EXIT_CODE;
  const watches = LISTS_PROCESSES.has(program) || (program === "tail" && args.some((arg) => LOG_FILE.test(arg)));
  return WAITS.has(program) || (watches && status === "ok");
}

function isWaiting({ call, action, outcome }: ParsedResult, checks: readonly Check[]): boolean {
  if (outcome.status === "running") return true;
  if (outcome.jobId !== undefined || checks.some((check) => check.kind !== "behavior")) return false;
  if (action.commands.some((command) => pollsJob(command, outcome))) return true;
  if (outcome.status !== "ok" || outcome.text.length > STATUS_REPORT_CHARS || !UNDER_WAY.test(outcome.text))
    return false;
  const echoesStatus = action.commands.some(
    ({ program, args }) => program === "echo" && UNDER_WAY.test(args.join(" ")),
  );
  return !quotesFiles(call, action) || echoesStatus || action.reads.some((path) => LOG_FILE.test(path));
}

/** It did not run, so it read, changed and failed nothing. */
function refusedStep({ call, action }: ParsedResult): StepFacts {
  return {
    id: call.id,
    tool: call.tool,
    kind: action.kind,
    status: "refused",
    callSignature: callSignature(call, action.kind),
    waiting: false,
    reads: [],
    writes: [],
    changesFiles: false,
    checks: [],
  };
}

export function deriveStep(finished: ParsedResult, patterns: readonly CheckPattern[]): StepFacts {
  const { call, action, outcome } = finished;
  if (outcome.status === "refused") return refusedStep(finished);
  const checks = findChecks(action, outcome, patterns);
  const failed = isFailure(finished, checks);
  const empty = printedText(outcome) === "";
  const result = empty
    ? undefined
    : failed
      ? failureSignature(outcome.text)
      : resultSignature(outcome.text, action.kind);
  // A refused edit or read touched nothing, but a shell line or a patch may fail after its first half ran.
  const tookEffect = outcome.status !== "failed" || action.kind === "shell" || outcome.isPartlyApplied === true;
  const ranToItsOwnVerdict = checks.some(
    (check) => check.failedCount !== undefined || (check.status === "failed" && check.testNames.length > 0),
  );
  const signature = callSignature(call, action.kind);
  return {
    id: call.id,
    tool: call.tool,
    kind: action.kind,
    status: outcome.status,
    failure: failed
      ? {
          // An error quoted inside a test report is not the reason that the command failed.
          kind: ranToItsOwnVerdict ? "other" : (outcome.failure ?? classifyFailure(outcome.text, outcome.exitCode)),
          // Two silent failures are the same only if the calls were.
          signature: result ?? signature,
        }
      : undefined,
    callSignature: signature,
    resultSignature: result,
    waiting: isWaiting(finished, checks),
    // A patch that updates a file shows that the file was there.
    reads: outcome.status === "failed" ? [] : [...action.reads, ...(action.patch?.updates ?? [])],
    printsFiles: (outcome.status === "ok" && printsFiles(action)) || undefined,
    writes: tookEffect ? action.writes : [],
    changesFiles: tookEffect && action.changesFiles,
    checks,
    scripts: findScripts(action, outcome, patterns),
    effects: tookEffect ? effectsOf(call, action, outcome, checks) : [],
  };
}

/** A script's calls, then the script. Harnesses don't save nested results, so `inner` may be unknown. */
export function nestSteps(script: StepFacts, inner: readonly StepFacts[] | undefined): Step[] {
  if (inner === undefined) return [{ ...script, nested: "unknown" }];
  if (inner.length === 0) return [script];
  const calls = inner.map(
    (step): Step => ({
      ...step,
      parentId: script.id,
      // The model sees what the script prints, so a script that prints something new has learnt something new.
      resultSignature: step.resultSignature && digest(`${step.resultSignature}${script.resultSignature}`),
    }),
  );
  const failure = inner.some((step) => step.failure || step.status === "refused") ? undefined : script.failure;
  const onlyReads = inner.every((step) => step.printsFiles || step.kind === "search");
  const waiting =
    (script.waiting && (script.status === "running" || !onlyReads)) || inner.every((step) => step.waiting);
  return [...calls, { ...script, failure, waiting, nested: "known" }];
}
