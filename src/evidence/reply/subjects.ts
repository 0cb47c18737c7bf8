import { has, isCheck, only } from "./clauses.ts";
import type { CheckWord, WordRole } from "./word-roles.ts";
import type { Word } from "./words.ts";

export interface Subject {
  readonly kind: CheckWord;
  readonly scope: "all" | "some";
}

export const RESULTS: readonly WordRole[] = ["pass", "fine", "tick"];
/** Words that change nothing in "the tests have now all passed". */
export const NEUTRAL: readonly WordRole[] = [
  "filler",
  "article",
  "all",
  "count",
  "now",
  "remains",
  "run",
  "pronoun",
  ...RESULTS,
];
/** Words that narrow a check to a part of it. */
const NARROWING: readonly WordRole[] = ["part", "name", "other", "edit", "fail", "failed", "past"];
const OPENS_NOUN: readonly WordRole[] = ["article", "all", "that", "run", "fixed"];
const REST = /^(?:remaining|剩.?|남은)$/;

/** As in "11 of 12". */
export function isShortfall({ role, text }: Word): boolean {
  const [first, second] = role === "count" ? (text.replaceAll(",", "").match(/\d+/g) ?? []) : [];
  return second !== undefined && first !== second;
}

export function narrowed(subject: Subject): Subject {
  return { ...subject, scope: "some" };
}

/** Cuts off what follows a check to describe it, as in "tests in cart.py" or "the tests I added". */
function withoutDescription(words: readonly Word[]): readonly Word[] {
  const first = words.findIndex(({ role }) => isCheck(role));
  const end = words.findIndex(
    ({ role, text }, index) => index > first && (role === "preposition" || role === "that" || text === "i"),
  );
  return end < 0 ? words : words.slice(0, end);
}

/**
 * The check that some words are about: "the new tests in cart.py" are about one, and "the test helper" is not.
 * `lead` is what stands before it, such as "I confirmed that" or "the README states".
 */
export function subjectOf(words: readonly Word[]): { subject: Subject; lead: readonly Word[] } | undefined {
  const phrase = withoutDescription(words);
  const at = phrase.findLastIndex(
    ({ role }) => isCheck(role) && (role !== "any" || only(phrase, "any", ...NEUTRAL, "part")),
  );
  const head = phrase[at];
  if (head === undefined || !isCheck(head.role)) return undefined;
  if (!only(phrase.slice(at + 1), ...NEUTRAL, "any", "name", "part")) return undefined;
  const start = phrase.slice(0, at).findLastIndex(({ role }) => OPENS_NOUN.includes(role));
  const lead = words.slice(0, Math.max(start, 0));
  const noun = words.slice(start + 1);
  const isPart =
    has(noun, ...NARROWING) ||
    (lead[0]?.role !== "preposition" && has(lead, "part", "edit", "name")) ||
    words.some((word) => isShortfall(word) || REST.test(word.text)) ||
    (head.text === "test" && phrase[at - 1]?.role === "article");
  return { subject: { kind: head.role, scope: isPart ? "some" : "all" }, lead };
}
