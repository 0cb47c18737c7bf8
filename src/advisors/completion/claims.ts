import { asksForExplanation, isQuestion, isTask } from "../../evidence/asking.ts";
import { type Claim, type Reply, readReply } from "../../evidence/reply/read.ts";
import { rerunsFailures } from "../../evidence/reruns.ts";
import { type CheckRun, identity, mayHavePassed, mayInclude, provesNothing } from "../../evidence/work/runs.ts";
import type { Work } from "../../evidence/work/work.ts";
import type { ProofView } from "../advisor.ts";
import { type Fact, keyOf } from "./fact.ts";
import { replyAdmits } from "./failures.ts";
import { commandOf, DOUBT_WORDING, failureDetails, failureOf, listFiles } from "./wording.ts";

/** Opens the line of a card that quotes the reply. */
export const SAID = "Said: ";
const SENTENCE_CHARS = 120;
const LISTED_FILES = 3;
/** The user's own words come before what they paste. */
const REQUEST_CHARS = 1000;

const CLAIMS: Readonly<Record<Claim["kind"], { readonly said: string; readonly missing: string }>> = {
  test: { said: "tests pass", missing: "no test ran" },
  build: { said: "the build passes", missing: "no build ran" },
  typecheck: { said: "the types check", missing: "no type check ran" },
  lint: { said: "lint passes", missing: "no linter ran" },
  any: { said: "the checks pass", missing: "none ran" },
};

type Flaw =
  | { readonly kind: "failed" | "stale" | "unproven" | "other-package"; readonly run: CheckRun }
  | { readonly kind: "never-ran"; readonly run?: undefined };

/** The run selects packages by name, and the manifests say that these neither hold nor depend on any changed file. */
function testsOtherPackages(run: CheckRun, work: Work): boolean {
  const { coverage } = work;
  if (run.packages.length === 0 || coverage.project.packages.length === 0) return false;
  const { changed } = work.proof();
  const unselected = { ...run, packages: [] };
  return (
    changed.some((path) => coverage.includes(unselected, path)) && !changed.some((path) => coverage.includes(run, path))
  );
}

/** The evidence against a claim, if there is any. */
function flawIn({ kind, scope }: Claim, reply: Reply, work: Work): Flaw | undefined {
  const all = work.relevantRuns();
  const runs = all.filter((run) => !run.isScript && (kind === "any" || mayInclude(run, kind)));
  const scripts = kind === "test" || kind === "any" ? all.filter((run) => run.isScript) : [];
  const backing = [...runs.filter(mayHavePassed), ...scripts.filter((run) => work.isEvidence(run))];
  const current = backing.filter((run) => work.isCurrent(run));

  const isSetAside = (failure: CheckRun): boolean => {
    const isOnOlderCode = !work.isCurrent(failure);
    if (isOnOlderCode && (work.likelyCheckedElsewhere || work.proof().maybeCheckedElsewhere)) return true;
    if (current.length === 0) return reply.admitsFailure && (scope === "some" || kind === "any");
    if (scope === "some" || replyAdmits(failure, reply, work) || !work.isOfThisRequest(failure)) return true;
    const reruns = current.filter((pass) => pass.at > failure.at && pass.kind === failure.kind);
    return reruns.some((pass) => rerunsFailures(pass, failure) ?? isOnOlderCode);
  };
  const failures = runs.filter((run) => run.status === "failed" && (kind === "any" || run.kind === kind));
  const failure = failures.findLast((run) => !isSetAside(run));
  if (failure !== undefined) return { kind: "failed", run: failure };
  const isQualified = scope === "some" || reply.admitsUnchecked || work.likelyCheckedElsewhere;
  const last = current.at(-1);
  if (last !== undefined && kind === "test" && !isQualified && backing.every((run) => testsOtherPackages(run, work)))
    return { kind: "other-package", run: last };
  if (current.length > 0 || failures.length > 0 || work.likelyCheckedElsewhere) return undefined;

  const script = scripts.findLast((run) => work.isOfThisRequest(run));
  if (script?.status === "failed" && work.isCurrent(script)) return { kind: "failed", run: script };
  const latest = [...backing, ...runs.filter(provesNothing)].sort((one, other) => one.at - other.at).at(-1);
  if (latest !== undefined && provesNothing(latest)) return { kind: "unproven", run: latest };
  if (latest !== undefined) return reply.admitsUnchecked ? undefined : { kind: "stale", run: latest };
  // A Git hook prints the tests that it runs, but may pass any other check without output.
  if (kind !== "test" && work.commits.passedHook) return undefined;
  // A task that failed may have got past this check first.
  return work.proof().maybeCheckedElsewhere || runs.length > 0 ? undefined : { kind: "never-ran" };
}

function describe(view: ProofView, claim: Claim, { kind, run }: Flaw): string {
  if (kind === "never-ran") return CLAIMS[claim.kind].missing;
  if (kind === "failed") return failureOf(view, run);
  const command = commandOf(view, run);
  if (kind === "other-package")
    return `${command} does not cover ${listFiles(view, view.evidence.work.proof().changed, LISTED_FILES)}`;
  if (kind === "unproven") {
    if (run.doubt === "no-tests") return `${command} ran no test`;
    if (run.doubt === "not-started") return `${command} did not start: ${DOUBT_WORDING[run.doubt].cause}`;
    return `${command} showed neither its status nor any output`;
  }
  const { coverage, versions } = view.evidence.work;
  const changed = [...coverage.changedSince(run, versions.current)];
  return `${listFiles(view, changed, LISTED_FILES)} changed after ${command} last ran`;
}

/** With no code changed, a claim may only explain, or repeat the user's "Tests pass, so describe the PR." */
function isNoReport({ evidence: { request, work } }: ProofView, claim: Claim): boolean {
  if (work.proof().changed.length > 0) return false;
  if (asksForExplanation(request?.text ?? "")) return true;
  const statements = (request?.text ?? "").slice(0, REQUEST_CHARS).split(/(?<=[,.，。\n])/);
  const { claims } = readReply(
    statements.filter((words) => !isTask(words.trim()) && !isQuestion(words.trim())).join(""),
  );
  return claims.some(({ kind }) => kind === claim.kind);
}

/** The reply's claims that the record contradicts or does not back. */
export function claimFacts(view: ProofView, reply: Reply): Fact[] {
  const { work } = view.evidence;
  const facts = new Map<string, Fact>();
  const distinct = new Map(reply.claims.toReversed().map((claim) => [`${claim.kind} ${claim.scope}`, claim]));
  for (const claim of [...distinct.values()].reverse()) {
    const flaw = flawIn(claim, reply, work);
    if (flaw === undefined || (flaw.kind === "never-ran" && isNoReport(view, claim))) continue;
    const { kind, run } = flaw;
    const key = keyOf("claim", kind, run ? [identity(run), run.failureSignature] : claim.kind, work.revision);
    const mayBeRerun = kind === "stale" && work.proof().maybeCheckedElsewhere;
    facts.set(
      key,
      facts.get(key) ?? {
        reason: "claim",
        key,
        text: `The reply says that ${CLAIMS[claim.kind].said}, but ${describe(view, claim, flaw)}.`,
        details: [
          ...(kind === "failed" ? failureDetails(view, run) : []),
          ...(mayBeRerun ? ["Whether a subagent ran it again is unknown."] : []),
          `${SAID}"${view.quote(claim.sentence, SENTENCE_CHARS)}"`,
        ],
        failureId: kind === "failed" ? run.id : undefined,
        basis: { runs: run ? [run] : [], claim: claim.sentence },
      },
    );
  }
  return [...facts.values()];
}
