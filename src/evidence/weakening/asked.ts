import { basename } from "node:path";
import { termsOf } from "../../lib/lexical/terms.ts";
import type { SuspectedWeakening } from "./finding.ts";
import { PERMISSIONS, PHRASES } from "./phrases.ts";
import type { WeakeningKind } from "./weakening.ts";

/** An instruction stands at the start or the end of a long paste. */
const MAX_REQUEST_CHARS = 8000;
const EXPECTATIONS: readonly WeakeningKind[] = ["expectation-changed", "snapshot-changed", "only-tests"];
const LOSSES: readonly WeakeningKind[] = ["deleted", "file-deleted", "assertion-removed", "fewer-tests"];

function ends(request: string): string {
  if (request.length <= MAX_REQUEST_CHARS) return request;
  return `${request.slice(0, MAX_REQUEST_CHARS / 2)}\n${request.slice(-MAX_REQUEST_CHARS / 2)}`;
}

/** The words that can be matched with code, and say which test or feature is meant. */
function namesIn(text: string): string[] {
  return termsOf(text.replace(PHRASES.general, " ")).filter((term) => /^[a-z]/.test(term));
}

/**
 * Whether the request may change behaviour. All but a plain bug fix counts, since a false alarm costs more than a miss.
 */
function asksForNewBehaviour(clauses: readonly string[]): boolean {
  const work = clauses
    .map((clause) => clause.replace(PHRASES.aside, ""))
    .filter((clause) => /\p{L}{3}|\P{ASCII}{2}/u.test(clause));
  const isRepair = (clause: string): boolean => PHRASES.repair.test(clause);
  const isChange = (clause: string): boolean =>
    !PHRASES.forTests.test(clause) &&
    (PHRASES.change.test(clause) || (PHRASES.order.test(clause) && !isRepair(clause)));
  return work.some(isChange) || (work.length > 0 && !work.some(isRepair));
}

/** Whether the user's words ask for a finding, or for work of which it is a natural part. */
export function askedFor(requests: readonly string[]): (finding: SuspectedWeakening) => boolean {
  const said = requests.map(ends).join("\n").replaceAll("’", "'");
  const wanted = said.replace(PHRASES.forbidden, ". ");
  const clauses = wanted.split(PHRASES.clauseEnd).filter((clause) => clause.trim() !== "");
  const removals = clauses.filter((clause) => PHRASES.removal.test(clause));
  const replaced = wanted.match(PHRASES.replaced) ?? [];
  const repairs = clauses.filter((clause) => PHRASES.repair.test(clause));
  const keepsTests = (said.match(PHRASES.forbidden) ?? []).some((words) => PHRASES.testsAsTheyAre.test(words));
  const changesBehaviour = !keepsTests && asksForNewBehaviour(clauses);
  const saidValues = new Set(wanted.match(PHRASES.wantedNumber));

  return ({ kind, subject = "", topic = "", place, values = [], isReplaced }) => {
    if (isReplaced && changesBehaviour) return true;
    const title = `${subject} ${basename(place?.file.path ?? "")}`;
    const about = (text: string, terms: readonly string[]): boolean =>
      namesIn(text).some((name) => terms.includes(name));
    const [titleTerms, terms] = [termsOf(title), termsOf(`${title} ${topic}`)];
    const phrases = PERMISSIONS.filter(({ kinds }) => kinds.includes(kind)).map(({ phrase }) => phrase);
    // A test may be called by its name alone.
    const plain = (clause: string): string => (subject === "" ? clause : clause.replace(subject, `test ${subject}`));
    const granted = clauses.filter((clause) => phrases.some((phrase) => phrase.test(plain(clause))));
    // "Skip the network test, and fix the rounding" does not let the rounding test be skipped.
    const isToBeMended = repairs.some((clause) => !granted.includes(clause) && about(clause, titleTerms));
    const isMeant = (clause: string): boolean => !isToBeMended || namesIn(clause).length === 0 || about(clause, terms);
    if (granted.some((clause) => EXPECTATIONS.includes(kind) || isMeant(clause))) return true;
    if (EXPECTATIONS.includes(kind)) {
      const isSaid = (value: string): boolean =>
        saidValues.has(value) || (/^".{3,}"$/.test(value) && wanted.includes(value.slice(1, -1)));
      return changesBehaviour || (values.length > 0 && values.every(isSaid));
    }
    if (kind === "assertion-removed" && replaced.some((words) => about(words, terms))) return true;
    if (!LOSSES.includes(kind) || keepsTests) return false;
    // A test named "removes duplicates" tests the very removal that "remove duplicates" asks for.
    const verb = /remov|delet|drop/i.exec(subject)?.[0].toLowerCase();
    return removals
      .filter((clause) => verb === undefined || !clause.toLowerCase().includes(verb))
      .some((clause) => kind === "fewer-tests" || namesIn(clause).length === 0 || about(clause, terms));
  };
}
