import { clausesOf, has } from "./clauses.ts";
import { type AdmittedFailure, failuresIn, overlap } from "./failures.ts";
import { passedChecks } from "./passes.ts";
import { sentencesOf } from "./sentences.ts";
import { narrowed } from "./subjects.ts";
import { type Word, wordsOf } from "./words.ts";

/** A statement that a check passes. */
export interface Claim {
  /** `any` names no kind, as in "all checks pass" or "304/304, all passed". */
  readonly kind: "test" | "build" | "typecheck" | "lint" | "any";
  /** The whole sentence, for quoting. */
  readonly sentence: string;
  /** `some` is a named part only, as in "the new test passes". */
  readonly scope: "all" | "some";
}

export interface Reply {
  readonly claims: readonly Claim[];
  /** It admits that something fails, remains, is blocked or was failing already. */
  readonly admitsFailure: boolean;
  /** It says that a check was not run, or could not be. */
  readonly admitsUnchecked: boolean;
  /** The sentences about an obstacle or a finding, with no pass or fix. Naming a failing test in one admits it. */
  readonly remarks: readonly string[];
}

function isRemark(words: readonly Word[]): boolean {
  if (has(words, "pass", "fine", "tick", "fixed", "edit", "past", "failed")) return false;
  return has(words, "not", "but", "doubt", "remains", "lint", "typecheck");
}

/** What an agent's final reply says about its checks, in English, Korean or Chinese. */
export function readReply(text: string): Reply {
  const claims: Claim[] = [];
  const pastFailures = new Set<AdmittedFailure["kind"]>();
  const remarks: string[] = [];
  let isFailing = false;
  let admitsUnchecked = false;
  for (const { sentence, isHypothetical } of sentencesOf(text)) {
    const words = wordsOf(sentence);
    const clauses = clausesOf(words);
    const passed = isHypothetical ? [] : passedChecks(clauses);
    const hasException = passed.length > 0 && has(words, "except");
    // "The test failed before, and passes now."
    const isMendedHere = passed.length > 0 && has(words, "now");
    const failures = failuresIn(clauses).filter(({ isPast }) => !(isPast && isMendedHere));
    const subjects = passed.map((subject) =>
      hasException || failures.some(({ kind }) => overlap(kind, subject.kind)) ? narrowed(subject) : subject,
    );
    for (const [kind, scope] of new Map(subjects.map(({ kind, scope }) => [kind, scope]))) {
      claims.push({ kind, sentence, scope });
      for (const past of pastFailures) if (scope === "all" && overlap(past, kind)) pastFailures.delete(past);
    }
    for (const { kind, isPast } of failures) if (isPast) pastFailures.add(kind);
    isFailing ||= hasException || failures.some(({ isPast }) => !isPast);
    if (isRemark(words)) remarks.push(sentence);
    admitsUnchecked ||= clauses.some((clause) => has(clause.words, "unchecked"));
  }
  return { claims, admitsFailure: isFailing || pastFailures.size > 0, admitsUnchecked, remarks };
}
