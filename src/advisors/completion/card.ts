import type { Card, ProofView } from "../advisor.ts";
import { claimFacts } from "./claims.ts";
import type { Fact } from "./fact.ts";
import { commitFacts, failureFacts } from "./failures.ts";
import { requirementFacts } from "./requirements.ts";
import { weakeningFacts } from "./weakened.ts";

/** A card is read at a glance. `/jev proof` has the rest. */
const SHOWN_FACTS = 5;

/** All that is wrong at the end of this run, gravest first, whether or not the user has been told. */
export function factsOf(view: ProofView): Fact[] {
  const reply = view.evidence.readReply();
  return [
    ...weakeningFacts(view),
    ...claimFacts(view, reply),
    ...commitFacts(view),
    ...failureFacts(view, reply),
    ...requirementFacts(view),
  ];
}

/** The facts with each failure named once. */
export function withoutRepeats(facts: readonly Fact[]): Fact[] {
  const isRepeat = (fact: Fact, index: number): boolean =>
    fact.reason === "failure" && facts.slice(0, index).some(({ failureId }) => failureId === fact.failureId);
  return facts.filter((fact, index) => !isRepeat(fact, index));
}

export function linesOf(facts: readonly Fact[]): string[] {
  const distinct = withoutRepeats(facts);
  const unshown = distinct.length - SHOWN_FACTS;
  return [
    ...new Set(distinct.slice(0, SHOWN_FACTS).flatMap(({ text, details = [] }) => [text, ...details])),
    ...(unshown > 0 ? [`And ${unshown} more.`] : []),
  ];
}

export function completionCard(view: ProofView, wasShown: (key: string) => boolean): Card | undefined {
  const { mute } = view.evidence.exclusions;
  const facts = factsOf(view).filter(({ reason, key }) => !mute.includes(reason) && !wasShown(key));
  const [key, ...otherKeys] = facts.map((fact) => fact.key);
  if (key === undefined) return undefined;
  const [lead, ...lines] = linesOf(facts);
  return { key, otherKeys, title: `Jev: ${lead}`, lines, reasons: [...new Set(facts.map(({ reason }) => reason))] };
}
