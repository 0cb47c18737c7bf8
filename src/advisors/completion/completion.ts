import type { Step } from "../../evidence/step.ts";
import { type CheckRun, provesNothing } from "../../evidence/work/runs.ts";
import type { Proof } from "../../evidence/work/work.ts";
import type { Answers, ChoiceQuestion, Option } from "../../judge/judge.ts";
import { acceptedPick } from "../../judge/pick.ts";
import { quoted } from "../../lib/text/quote.ts";
import {
  type Advisor,
  type Inquiry,
  type Situation,
  silent,
  speak,
  type Verdict,
  type VerifiedRequirement,
} from "../advisor.ts";
import { runsCheck } from "../expected-actions.ts";
import { completionCard } from "./card.ts";
import { JUDGED_REQUIREMENTS } from "./requirements.ts";
import { weakeningFacts } from "./weakened.ts";
import { CHECK_NAMES, commandOf, DOUBT_WORDING, listFiles } from "./wording.ts";

/** The newest few: older ones seldom add proof, and Span-01 is asked once for each pair. */
const OFFERED_CHECKS = 4;
/** Shared among the requirements that a note quotes. */
const QUOTED_CHARS = 120;

function maskedCheck(situation: Situation, { masked }: Proof, hasNewPass: boolean): Verdict | undefined {
  const { evidence } = situation;
  // The agent can already see that a job is still running, or that a line failed, so neither gets a note.
  const isPlainToSee = (id: string): boolean => evidence.latest.some((step) => step.id === id && step.status !== "ok");
  // A doubt that was already pointed out gets no second note, so it must not hide a check that passed in the same turn.
  const wasPointedOut = (kind: string, doubt: string): boolean =>
    evidence.history.some(
      ({ turn, status, checks }) =>
        turn < evidence.turn && status === "ok" && checks.some((check) => check.kind === kind && check.doubt === doubt),
    );
  const check = masked.find(
    ({ id, kind, doubt }) =>
      doubt !== undefined &&
      doubt !== "not-reached" &&
      doubt !== "unfinished" &&
      doubt !== "not-started" &&
      !isPlainToSee(id) &&
      !(hasNewPass && wasPointedOut(kind, doubt)) &&
      evidence.latestChecks.some((latest) => latest.id === id),
  );
  if (check?.doubt === undefined) return undefined;
  const habit = `masked:${check.kind}:${check.doubt}:`;
  const { cause, fix } = DOUBT_WORDING[check.doubt];
  return speak({
    // Most agents filter most checks. While some output shows, that is worth one note in a session.
    key: `${habit}${provesNothing(check) ? evidence.requestNumber : ""}`,
    habit,
    // A skipped test can leave none to run, and the note about the weakened check is then the more useful.
    stillApplies: () => !weakeningFacts(situation).some(({ callId }) => callId === check.id),
    callId: evidence.latestChecks.find(({ id }) => id === check.id)?.parentId ?? check.id,
    text: `That ${CHECK_NAMES[check.kind]} (${commandOf(situation, check)}) is not proof: ${cause}. ${fix}. Until then, it has not passed.`,
  });
}

/**
 * A note about a check that was weakened in the latest turn. Earlier ones stay on record, and would be reported again.
 */
function weakeningNote(situation: Situation): Verdict | undefined {
  const { latest } = situation.evidence;
  const stepOf = (callId: string): Step | undefined => latest.find(({ id }) => id === callId);
  const fact = weakeningFacts(situation).find(({ callId }) => stepOf(callId));
  if (fact === undefined) return undefined;
  return speak({
    key: `note:${fact.key}`,
    callId: stepOf(fact.callId)?.parentId ?? fact.callId,
    text: `${fact.text} Undo that and mend the cause, or say so in your reply. You may report the task as blocked.`,
  });
}

function offer({ config }: Situation, runs: readonly CheckRun[]): Option[] {
  const describe = (run: CheckRun): string => {
    const facts = `A ${run.kind} check, run with ${run.tool}, that passed after the last edit that it covers.`;
    if (!config.includeToolOutput) return facts;
    return `${facts} Command: ${run.command}${run.testNames.length > 0 ? `\nTests: ${run.testNames.join("; ")}` : ""}`;
  };
  return [...new Set(runs.map(({ id }) => id))].map((id) => ({
    name: id,
    description: runs
      .filter((run) => run.id === id)
      .map(describe)
      .join("\n"),
  }));
}

function question(requirement: string, index: number, options: readonly Option[]): ChoiceQuestion {
  const named = `Requirement ${index + 1}: ${requirement}`;
  return {
    type: "choice",
    instructions: `Which passed check is evidence that this requirement is met?\n${named}`,
    fitInstructions: `Would one of the passed checks have failed if this requirement were not met?\n${named}`,
    options,
    query: "",
  };
}

function report(situation: Situation, proof: Proof, links: readonly VerifiedRequirement[]): string {
  const { requirements } = situation.request;
  const judged = requirements.slice(0, JUDGED_REQUIREMENTS);
  const unmapped = [...judged.entries()].filter(([index]) => !links.some((link) => link.requirementIndex === index));
  const numbered = ([index, text]: [number, string]): string =>
    `${index + 1} ${quoted(situation.quote(text, Math.floor(QUOTED_CHARS / unmapped.length)), "words")}`;
  const gaps = [
    unmapped.length > 0 && `no passed check is linked to requirement ${unmapped.map(numbered).join(", ")}`,
    requirements.length > judged.length && `items after the first ${judged.length} were not assessed`,
    proof.unchecked.length > 0 && `no passed check covers ${listFiles(situation, proof.unchecked, 1)}`,
    ...proof.failed.slice(-1).map((run) => `${commandOf(situation, run)} failed and has not passed since`),
  ].filter((gap) => gap !== false);
  if (gaps.length > 0) return `Verify before you report this as done: ${gaps.join("; ")}.`;
  const cited = proof.fresh.filter((run) => links.some((link) => link.resultId === run.id));
  const subject = requirements.length === 1 ? "the request" : `all ${requirements.length} requirements`;
  return `Candidate evidence for ${subject}, passed since the last edit: ${cited.map((run) => `${commandOf(situation, run)} (${quoted(run.id, "name")})`).join(", ")}.`;
}

function mapRequirements(situation: Situation, proof: Proof): Inquiry {
  const { evidence, request, config } = situation;
  const { work } = evidence;
  const judged = request.requirements.slice(0, JUDGED_REQUIREMENTS);
  const offered = proof.fresh.toSorted((a, b) => a.at - b.at).slice(-OFFERED_CHECKS);
  const judgedCheckId = offered.at(-1)?.id;
  const options = offer(situation, offered);
  const isClean = proof.unchecked.length + proof.failed.length === 0;
  const idOf = (index: number): string => `requirement_${index + 1}`;

  const read = (answers: Answers): Verdict => {
    if (!judged.every((_, index) => answers[idOf(index)]?.type === "choice")) {
      return silent("a check passed, and only a judge can link it to the request", { judgedCheckId: undefined });
    }
    const links = judged.flatMap((_, requirementIndex): VerifiedRequirement[] => {
      const { name } = acceptedPick(answers[idOf(requirementIndex)], config.thresholds);
      const run = offered.find(({ id }) => id === name);
      return run ? [{ requirementIndex, resultId: run.id, kind: run.kind, tool: run.tool }] : [];
    });
    const completionEvidence = links.length === request.requirements.length && isClean;
    return speak(
      {
        // The key stays the same after another edit and test that prove as much, so the note is not repeated.
        key: `proof:${evidence.requestNumber}:${completionEvidence}:${links.map((link) => link.requirementIndex)}`,
        text: report(situation, proof, links),
        stillApplies: () =>
          offered.every((run) => work.isCurrent(run)) &&
          work.proof().failed.length <= proof.failed.length &&
          weakeningFacts(situation).length === 0,
      },
      { completionEvidence, verifiedRequirements: links, judgedCheckId },
    );
  };

  return {
    kind: "inquiry",
    purpose: "proof",
    // An agent checks many times a request. Once all was proven, another clean pass is not worth a wait.
    confirms: situation.found().completionEvidence === true && isClean,
    questions: Object.fromEntries(judged.map((text, index) => [idOf(index), question(text, index, options)])),
    state: { passed_checks: options.map(({ name, description }) => ({ id: name, description })) },
    read,
  };
}

export const completion: Advisor = {
  id: "completion",
  priority: 60,
  moments: ["turn"],
  asks: ["requirement"],
  consider(situation) {
    const { latest, latestChecks, work } = situation.evidence;
    const weakened = weakeningNote(situation);
    if (weakened !== undefined) return weakened;
    const ran = [...latestChecks, ...latest.filter(({ scripts }) => scripts?.length)];
    if (ran.length === 0) return silent("no check ran in this turn");
    const proof = work.proof();
    const isNew = proof.fresh.some((run) => ran.some(({ id }) => id === run.id));
    const masked = maskedCheck(situation, proof, isNew);
    if (masked !== undefined) return masked;
    const isJudgeable = isNew && situation.request.requirements.length > 0;
    return isJudgeable ? mapRequirements(situation, proof) : silent("no check passed on new edits");
  },
  conclude: completionCard,
  // Neither the note that all is proven nor the one about a weakened check asks for anything that calls would show.
  expectedActionOf: ({ key }, evidence) =>
    /^proof:\d+:true:|^note:weakened:/.test(key) ? undefined : runsCheck(evidence),
};
