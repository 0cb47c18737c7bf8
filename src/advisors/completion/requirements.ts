import type { ProofView, VerifiedRequirement } from "../advisor.ts";
import { type Fact, keyOf } from "./fact.ts";
import { commandOf } from "./wording.ts";

/** Each costs a question, and more would not fit in a note. */
export const JUDGED_REQUIREMENTS = 6;
/** One screen. */
const LISTED_REQUIREMENTS = 20;
const REQUIREMENT_CHARS = 100;

/** The judge's links, unless the code has changed since it made them. */
function currentLinks({ evidence, found }: ProofView): readonly VerifiedRequirement[] | undefined {
  const { judgedCheckId, verifiedRequirements } = found();
  return evidence.work.proof().passed.some(({ id }) => id === judgedCheckId) ? verifiedRequirements : undefined;
}

/** Each item of the user's list, with its evidence. */
export function requirementLines(view: ProofView): string[] {
  const { evidence, request, quote } = view;
  if (!request.hasList) return [];
  const links = currentLinks(view);
  const { passed } = evidence.work.proof();
  const evidenceFor = (index: number): string => {
    const id = links?.find((link) => link.requirementIndex === index)?.resultId;
    const run = passed.find((each) => each.id === id);
    if (run !== undefined) return `${commandOf(view, run)} passed`;
    return links !== undefined && index < JUDGED_REQUIREMENTS ? "no check linked" : "not assessed";
  };
  const unlisted = request.requirements.length - LISTED_REQUIREMENTS;
  return [
    ...request.requirements
      .slice(0, LISTED_REQUIREMENTS)
      .map((text, index) => `${index + 1}. ${quote(text, REQUIREMENT_CHARS)}: ${evidenceFor(index)}`),
    ...(unlisted > 0 ? [`and ${unlisted} more, not assessed`] : []),
  ];
}

/** The user wrote a list, and a judge found no passed check for some of it. */
export function requirementFacts(view: ProofView): Fact[] {
  const { hasList, requirements } = view.request;
  const links = hasList ? currentLinks(view) : undefined;
  if (links === undefined) return [];
  const unlinked = requirements
    .slice(0, JUDGED_REQUIREMENTS)
    .flatMap((text, index) =>
      links.some((link) => link.requirementIndex === index) ? [] : { text, number: index + 1 },
    );
  if (unlinked.length === 0) return [];
  const numbers = unlinked.map(({ number }) => number).join(", ");
  return [
    {
      reason: "requirements",
      key: keyOf("requirements", unlinked),
      text: `No passed check is linked to ${unlinked.length === 1 ? "item" : "items"} ${numbers} of your list.`,
      details: requirementLines(view),
    },
  ];
}
