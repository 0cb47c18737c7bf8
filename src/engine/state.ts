import type { Config } from "../config/schema.ts";
import type { Evidence } from "../evidence/record.ts";
import { isImproving, sameCallAndResult, sameFailure, type TurnStep } from "../evidence/repeats.ts";
import type { State } from "../judge/judge.ts";
import { logError } from "../lib/debug/log.ts";
import { cutMiddle } from "../lib/text/cut.ts";

/** Enough to show a cycle of two or three steps twice. More rows lower a judge's accuracy. */
const SHOWN_RESULTS = 6;
/** Results with text share `stateChars` among this many. */
const QUOTED_RESULTS = 4;

/** A result is redacted whole, and quoted in several calls. A step belongs to one run, whose settings are fixed. */
const excerpts = new WeakMap<TurnStep, string | undefined>();

/** What the judge is told about the run. Tool text is here only if a setting allows it; arguments never are. */
export function sharedState(evidence: Evidence, config: Config, redact: (text: string) => string): State {
  const { history } = evidence;

  const textOf = (step: TurnStep): string | undefined => {
    const allowed = config.includeToolOutput || (config.includeToolErrors && step.status === "failed");
    if (!allowed || !history.slice(-QUOTED_RESULTS).includes(step)) return undefined;
    if (!excerpts.has(step)) excerpts.set(step, excerptOf(evidence.textOf(step)));
    return excerpts.get(step);
  };

  const excerptOf = (text: string | undefined): string | undefined => {
    try {
      return text && cutMiddle(redact(text), Math.floor(config.limits.stateChars / QUOTED_RESULTS));
    } catch (error) {
      logError("redacting a judge's state", error);
      // Text that cannot be redacted stays here.
      return undefined;
    }
  };

  const describe = (step: TurnStep): State => {
    const upToStep = history.slice(0, history.indexOf(step) + 1);
    return {
      tool: step.tool,
      // An exit code that is only an answer, such as grep's "no match", is no failure.
      status: step.failure ? "failed" : step.status === "failed" ? "ok" : step.status,
      failure_kind: step.failure?.kind,
      same_failure_as_before: sameFailure(upToStep, step).length > 1 || undefined,
      same_call_and_result_as_before: sameCallAndResult(upToStep, step).length > 1 || undefined,
      fewer_failures_than_before: isImproving(upToStep, step) || undefined,
      waiting_for_a_job: step.waiting || undefined,
      changed_files: step.changesFiles || undefined,
      checks:
        step.checks.length > 0
          ? step.checks.map(({ kind, status, failedCount }) => ({ kind, status, failures: failedCount }))
          : undefined,
      text: textOf(step),
    };
  };

  return {
    request: evidence.request?.text,
    recent_results: history.length > 0 ? history.slice(-SHOWN_RESULTS).map(describe) : undefined,
  };
}
