import type { Doubt } from "../../evidence/checks/check.ts";
import type { CheckRun } from "../../evidence/work/runs.ts";
import { plural } from "../../lib/text/words.ts";
import type { ProofView } from "../advisor.ts";
import { factsOf, linesOf } from "./card.ts";
import { requirementLines } from "./requirements.ts";
import { weakeningFacts } from "./weakened.ts";
import { commandOf, DOUBT_WORDING, failureDetails, listFiles } from "./wording.ts";

const LISTED_FILES = 10;
const LISTED_CHECKS = 10;

const FOOTER_DOUBTS: Partial<Record<Doubt, string>> = {
  "no-tests": "nothing ran",
  "not-started": "nothing ran",
  unfinished: "unfinished",
};

/** Where the request stands, in a few words. Undefined while it has neither changed code nor run a check. */
export function footerLine(view: ProofView): string | undefined {
  const { work } = view.evidence;
  const { passed, failed, masked, unchecked, maybeCheckedElsewhere } = work.proof();
  const doubts = masked.filter((run) => work.isCurrent(run));
  const doubt = doubts.at(-1)?.doubt;
  const unseen = unchecked.filter(
    (path) => ![...failed, ...doubts].some((run) => work.isCurrent(run) && work.coverage.includes(run, path)),
  );
  const parts = [
    failed.length > 0 && "failed",
    doubts.length > 0 && (work.awaitsCheck ? "running" : ((doubt && FOOTER_DOUBTS[doubt]) ?? "status hidden")),
    unseen.length > 0 &&
      `${plural(unseen.length, "file")} ${maybeCheckedElsewhere ? "changed, checks unknown" : "unchecked"}`,
  ].filter((part) => part !== false);
  if (passed.length > 0 && failed.length + doubts.length === 0)
    parts.unshift(weakeningFacts(view).length > 0 ? "passed, weakened" : "passed");
  return parts.length > 0 ? `Jev: ${parts.join(" · ")}` : undefined;
}

/** The record behind the footer and the card. */
export function proofLines(view: ProofView): string[] {
  const { work, exclusions } = view.evidence;
  const { changed, unchecked, passed, stale, failed, masked, maybeCheckedElsewhere } = work.proof();
  const files = (paths: Iterable<string>): string => listFiles(view, [...paths], LISTED_FILES);
  const each = (label: string, runs: readonly CheckRun[], more: (run: CheckRun) => string[]): string[] =>
    runs.slice(-LISTED_CHECKS).map((run) => [`${label}: ${commandOf(view, run)}`, ...more(run)].join(" · "));
  const since = (run: CheckRun): string[] =>
    work.isCurrent(run) ? [] : [`changed since: ${files(work.coverage.changedSince(run, work.versions.current))}`];
  const earlier = work
    .relevantRuns()
    .filter((run) => run.status === "failed" && !run.isScript && !work.isOfThisRequest(run));
  const lines = [
    ...linesOf(factsOf(view).filter(({ reason }) => reason !== "requirements" && reason !== "failure")),
    changed.length > 0 && `Changed, by ${work.isObserved ? "the work tree" : "the agent's calls"}: ${files(changed)}`,
    ...each("Passed", passed, ({ passedCount }) => (passedCount === undefined ? [] : [plural(passedCount, "test")])),
    ...each("Stale", stale, since),
    ...each("Failed", failed, (run) => [
      ...failureDetails(view, run),
      ...(changed.length > 0 && work.isOlderThanRequest(run) ? ["it failed before these changes too"] : []),
      ...since(run),
    ]),
    ...each("Failed in an earlier request", earlier, since),
    ...each("Not known", masked, (run) => [
      run.doubt ? DOUBT_WORDING[run.doubt].cause : "its own result is not shown",
      ...since(run),
    ]),
    unchecked.length > 0 && `No passed check covers: ${files(unchecked)}`,
    unchecked.length > 0 && maybeCheckedElsewhere && "Whether a subagent or a script checked them is unknown.",
    ...requirementLines(view),
    exclusions.mute.length > 0 && `Muted: ${exclusions.mute.join(", ")}`,
    exclusions.ignore.length > 0 && `Ignored: ${exclusions.ignore.join(", ")}`,
  ].filter((line) => line !== false);
  return [
    footerLine(view) ?? "Jev: this request has changed no code and run no check.",
    ...lines.map((line) => `  ${line}`),
  ];
}
