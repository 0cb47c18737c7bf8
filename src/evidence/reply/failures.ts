import { type Clause, has, isCheck, namesCheck } from "./clauses.ts";
import { isShortfall } from "./subjects.ts";
import type { CheckWord } from "./word-roles.ts";
import type { Word } from "./words.ts";

export interface AdmittedFailure {
  /** Undefined if the clause names no check, as in "2 failed". */
  readonly kind: CheckWord | undefined;
  /** Stated in the past tense, so the reply may go on to say that it is fixed. */
  readonly isPast: boolean;
}

/** Whether a failure of one kind and a pass of another may speak of the same check. */
export function overlap(failed: AdmittedFailure["kind"], passed: CheckWord): boolean {
  return passed === "any" || passed === (failed ?? "test");
}

function stands(words: readonly Word[]): boolean {
  const remains = has(words, "remains") && has(words, "fail", "failed", "error", "not");
  // "Lint passes, but the tests don't."
  const isDenied = namesCheck(words) && words.at(-1)?.role === "not";
  return remains || isDenied || has(words, "blocked") || words.some(isShortfall);
}

/** Whether "failed" describes the product and not a check, as in "retries for failed payments". */
function describesProduct(words: readonly Word[]): boolean {
  const isAdjective = ({ text }: Word, at: number): boolean =>
    /^fail(?:ed|ing)$/.test(text) &&
    /^(?:for|of|on)$/.test(words[at - 1]?.text ?? "") &&
    words[at + 1]?.role === "other";
  return !namesCheck(words) && words.some(isAdjective);
}

/** The failures that a sentence admits. It errs towards finding one, since that only suppresses a card. */
export function failuresIn(clauses: readonly Clause[]): AdmittedFailure[] {
  let kind: AdmittedFailure["kind"];
  return clauses.flatMap(({ joint, words }): AdmittedFailure[] => {
    // "Lint: failed" names its check in the clause before.
    kind = words.map(({ role }) => role).find(isCheck) ?? (joint === "colon" ? kind : undefined);
    if (stands(words)) return [{ kind, isPast: false }];
    const isBad = has(words, "fail", "failed") || (has(words, "error") && namesCheck(words));
    if (!isBad || describesProduct(words) || has(words, "fixed", "edit", "condition", "pass", "fine")) return [];
    return [{ kind, isPast: has(words, "failed", "past") }];
  });
}
