import type { Proof } from "../evidence/work.ts";
import { digest } from "../text/digest.ts";
import type { Card, Situation } from "./advisor.ts";
import { commandOf, DOUBT_WORDING, listFiles } from "./proof-wording.ts";

/** A card is read at a glance: these keep it within one screen. */
const LISTED_REQUIREMENTS = 20;
const LISTED_CHECKS = 3;
const LISTED_FILES = 3;
const REQUIREMENT_CHARS = 100;

function gaps(situation: Situation, proof: Proof): string[] {
  const unproven = proof.unchecked.length > 0;
  return [
    ...proof.failed.slice(-LISTED_CHECKS).map((run) => `Failed: ${commandOf(situation, run)}`),
    ...proof.masked.slice(-LISTED_CHECKS).map((run) => {
      const cause = run.doubt === undefined ? "its own result is not shown" : DOUBT_WORDING[run.doubt].cause;
      return `Masked: ${commandOf(situation, run)} is not proof, as ${cause}`;
    }),
    ...(unproven ? proof.stale : [])
      .slice(-LISTED_CHECKS)
      .map((run) => `Stale: ${commandOf(situation, run)} passed before later edits`),
    ...(unproven ? [`Missing: no passed check covers ${listFiles(situation, proof.unchecked, LISTED_FILES)}`] : []),
  ];
}

/** Tells the user what a run that edited code left unproven. A green run gets none. */
export function completionCard(situation: Situation, judgedRequirements: number): Card | undefined {
  const { evidence, request, quote } = situation;
  const found = situation.found();
  if (evidence.work.lastEditAt === 0 || evidence.awaitsCheck) return undefined;
  const proof = evidence.work.proof();
  if (proof.maybeCheckedElsewhere && proof.failed.length + proof.masked.length === 0) return undefined;

  const links = found.verifiedAtEdit === evidence.work.lastEditAt ? found.verifiedRequirements : undefined;
  const facts = gaps(situation, proof);
  const hasUnmapped = links !== undefined && links.length < request.requirements.length;
  if (facts.length === 0 && !hasUnmapped) return undefined;

  const evidenceFor = (index: number): string => {
    const id = links?.find((link) => link.requirementIndex === index)?.resultId;
    const run = proof.fresh.find((fresh) => fresh.id === id);
    if (run !== undefined) return `${commandOf(situation, run)} passed`;
    if (proof.fresh.length === 0) return "no evidence";
    return links !== undefined && index < judgedRequirements ? "no check linked" : "not assessed";
  };
  const unlisted = request.requirements.length - LISTED_REQUIREMENTS;
  const lines = [
    ...facts,
    ...request.requirements
      .slice(0, LISTED_REQUIREMENTS)
      .map((text, index) => `${index + 1}. ${quote(text, REQUIREMENT_CHARS)}: ${evidenceFor(index)}`),
    ...(unlisted > 0 ? [`and ${unlisted} more, not assessed`] : []),
  ];
  return { key: `unproven:${evidence.requestNumber}:${digest(lines.join())}`, title: "Jev: not proven done", lines };
}
