import { basename } from "node:path";
import type { Reply } from "../../evidence/reply/read.ts";
import { rerunsFailures } from "../../evidence/reruns.ts";
import { isTestFile } from "../../evidence/suites.ts";
import { type CheckRun, identity } from "../../evidence/work/runs.ts";
import type { Work } from "../../evidence/work/work.ts";
import type { ProofView } from "../advisor.ts";
import { type Fact, keyOf } from "./fact.ts";
import { failureDetails, failureOf } from "./wording.ts";

const ASKS_FOR_FAILING_TEST =
  /\b(?:write|add|create)\b[^.\n]{0,30}(?:\b(?:failing|red|repro\w*) (?:\w+ )?(?:test|spec)|\btests? (?:that|to|which) (?:fails?|reproduces?))|(?:재현|실패)(?:하는|용)? ?테스트[^.\n]{0,12}(?:작성|추가|만들)|(?:[写寫]|添加|加)[^。\n]{0,8}(?:[复復重][现現]|失[败敗])[^。\n]{0,8}(?:[测測][试試]|用例)/i;

const evidenceOf = (run: CheckRun): unknown[] => [identity(run), run.failingTests ?? run.failureSignature];

/** An agent that mends a failure often reruns only the tests that failed. */
function wasRerun(failure: CheckRun, work: Work): boolean | undefined {
  const passes = work.relevantRuns().filter((run) => run.status === "passed" && run.at > failure.at && !run.isScript);
  const answers = passes.filter(({ kind }) => kind === failure.kind).map((pass) => rerunsFailures(pass, failure));
  if (answers.includes(true)) return true;
  return answers.length === 0 || answers.includes(undefined) ? undefined : false;
}

/** A shorter name may be an ordinary word of the reply. */
const MIN_NAME_CHARS = 6;

/** The reply says that something fails, or remarks on each failing test, or each failing file that it left alone. */
export function replyAdmits({ failingTests = [], failingFiles = [] }: CheckRun, reply: Reply, work: Work): boolean {
  if (reply.admitsFailure) return true;
  const isRemarked = (name = ""): boolean =>
    name.length >= MIN_NAME_CHARS && reply.remarks.some((remark) => remark.includes(name));
  if (failingTests.length > 0) return failingTests.every((name) => isRemarked(name.split(/::| > /).at(-1)));
  const { changed } = work.proof();
  return failingFiles.length > 0 && failingFiles.every((path) => !changed.includes(path) && isRemarked(basename(path)));
}

/** The run changed code and ends on a new failure, of which its reply says nothing. */
export function failureFacts(view: ProofView, reply: Reply): Fact[] {
  const { work, request } = view.evidence;
  const { changed, failed, maybeCheckedElsewhere } = work.proof();
  if (changed.length === 0 || work.awaitsCheck) return [];
  if (changed.every(isTestFile) && ASKS_FOR_FAILING_TEST.test(request?.text ?? "")) return [];
  const isFinalResult = (failure: CheckRun): boolean => {
    const rerun = wasRerun(failure, work);
    if (work.isCurrent(failure)) return rerun !== true;
    if (maybeCheckedElsewhere || work.likelyCheckedElsewhere || reply.admitsUnchecked) return false;
    return rerun === undefined
      ? !work.relevantRuns().some((run) => run.at > failure.at && run.status !== "failed")
      : !rerun;
  };
  return failed
    .filter((run) => !replyAdmits(run, reply, work) && isFinalResult(run) && !work.isOlderThanRequest(run))
    .reverse()
    .map((run) => ({
      reason: "failure",
      key: keyOf("failure", ...evidenceOf(run)),
      text: `${failureOf(view, run)}, and the reply does not say so.`,
      details: failureDetails(view, run),
      failureId: run.id,
      basis: { runs: [run] },
    }));
}

/** Code was committed or pushed while a check was failing. */
export function commitFacts(view: ProofView): Fact[] {
  const { work } = view.evidence;
  const commit = work.commits.last;
  if (commit === undefined) return [];
  const runs = work.relevantRuns();
  // A pass that came after the commit clears it only if the committed code is what passed.
  const stands = (failure: CheckRun): boolean =>
    (runs.some((run) => run.status === "failed" && identity(run) === identity(failure)) &&
      wasRerun(failure, work) !== true) ||
    (!work.coverage.isUnchanged({ ...failure, ranOn: commit.code }, work.versions.current) &&
      work.coverage.isUnchanged(failure, commit.code));
  // A hook may have run the check again on the mended code.
  const mayBeMended = (failure: CheckRun): boolean =>
    work.likelyCheckedElsewhere && !work.coverage.isUnchanged(failure, commit.code);
  return commit.over
    .filter((failure) => stands(failure) && !mayBeMended(failure))
    .reverse()
    .map((run) => ({
      reason: "commit",
      key: keyOf("commit", commit.verb, ...evidenceOf(run)),
      text: `Code was ${commit.verb === "push" ? "pushed" : "committed"} after ${failureOf(view, run, commit.code)}.`,
      details: failureDetails(view, run),
      failureId: run.id,
      basis: { runs: [run] },
    }));
}
