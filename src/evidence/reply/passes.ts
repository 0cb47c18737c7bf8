import { type Clause, has, isCheck } from "./clauses.ts";
import type { CheckWord, Role } from "./vocabulary.ts";
import type { Word } from "./words.ts";

export interface Subject {
  readonly kind: CheckWord;
  readonly scope: "all" | "some";
}

const RESULTS: readonly Role[] = ["pass", "fine", "tick"];
/** Words that change nothing in "the tests have now all passed". */
const NEUTRAL: readonly Role[] = ["filler", "article", "all", "count", "now", "remains", "run", "pronoun", ...RESULTS];
/** Words that narrow a check to a part of it. */
const NARROWING: readonly Role[] = ["part", "name", "other", "edit", "fail", "failed", "past"];

function only(words: readonly Word[], ...roles: Role[]): boolean {
  return words.every(({ role }) => roles.includes(role) || isCheck(role));
}

/** As in "11 of 12". */
export function isShortfall({ role, text }: Word): boolean {
  const [first, second] = role === "count" ? (text.replaceAll(",", "").match(/\d+/g) ?? []) : [];
  return second !== undefined && first !== second;
}

/** The check that some words are about: "the new tests in cart.py" are, and "the test helper" is not. */
function subjectOf(words: readonly Word[]): Subject | undefined {
  const opening = words.findIndex(({ role }, index) => {
    const opens = role === "preposition" || /^(?:that|which|i|we)$/.test(words[index]?.text ?? "");
    return opens && words.slice(0, index).some((word) => isCheck(word.role));
  });
  const phrase = opening < 0 ? words : words.slice(0, opening);
  const named = phrase.findLastIndex(({ role }) => isCheck(role) && role !== "any");
  const at = named < 0 ? phrase.findLastIndex(({ role }) => role === "any") : named;
  const head = phrase[at];
  if (head === undefined || !isCheck(head.role) || !only(phrase.slice(at), ...NEUTRAL, "name", "part"))
    return undefined;
  const start = phrase
    .slice(0, at)
    .findLastIndex(({ role }) => role === "article" || role === "run" || role === "fixed");
  const described = words.slice(start + 1);
  const isPart =
    has(described, ...NARROWING) ||
    described.some(isShortfall) ||
    phrase.slice(0, at).some(({ text }) => /^(?:remaining|剩.?|남은)$/.test(text)) ||
    (head.text === "test" && phrase[at - 1]?.role === "article");
  // Programs have checks of their own: "the null check passes".
  if (
    head.role === "any" &&
    (has(described, "other", "name") || !(has(words, "all") || /^(?:checks|everything)$/.test(head.text)))
  )
    return undefined;
  return { kind: head.role, scope: isPart ? "some" : "all" };
}

/** "Passes" with an object hands something over, and 通过 with one means "by means of". */
function endsStatement(rest: readonly Word[]): boolean {
  const next = rest.find(({ role }) => role === "article" || role === "pronoun" || !NEUTRAL.includes(role));
  return next === undefined || next.role === "preposition" || /^except|^apart|^aside/.test(next.text);
}

/** The checks that a clause says are passing. `earlier` are those that the clauses before it left without a result. */
function passedIn(words: readonly Word[], earlier: Earlier): Subject[] {
  const at = words.findLastIndex(({ role }) => role === "pass");
  const index = at < 0 ? words.findIndex(({ role }) => RESULTS.includes(role)) : at;
  const result = words[index];
  if (result === undefined) return [];
  const before = words.slice(0, index);
  const after = words.slice(index + 1);
  const subject = subjectOf(before);
  if (subject !== undefined) {
    const isAboutWork = result.role !== "pass" && (has(before, "fixed") || before[0]?.role === "edit");
    if (
      isAboutWork ||
      !endsStatement(after) ||
      (subject.kind === "any" && result.role === "fine" && !before.some(({ text }) => text === "checks"))
    )
      return [];
    return [...earlier.listed, has(after, "name", "part") ? { ...subject, scope: "some" } : subject];
  }
  const object = subjectOf(after);
  if (object !== undefined) {
    const isByMeansOf =
      /^通.$/.test(result.text) && !has(words, "all") && !before.some(({ text }) => text.startsWith("已"));
    const isAdjective = /^(?:clean|passing|green|successful)$/.test(result.text) && !has(before, "count");
    const isPlain = only(after, ...NEUTRAL, "part") && (result.role === "pass" || only(before, ...NEUTRAL));
    return isPlain && !isByMeansOf && !isAdjective && result.text !== "pass" ? [object] : [];
  }
  if (
    !only(before, ...NEUTRAL, "part", "preposition") ||
    before.some(({ role }) => isCheck(role)) ||
    !endsStatement(after)
  )
    return [];
  const isPart = has(before, "part") || words.some(isShortfall);
  const subjects =
    earlier.mentioned.length > 0
      ? earlier.mentioned
      : result.role === "pass" && has(before, "all", "count")
        ? [{ kind: "any", scope: "all" } as const]
        : [];
  return subjects.map((found) => (isPart ? { ...found, scope: "some" } : found));
}

interface Earlier {
  /** Named alone, as the first two in "lint, types and tests pass". */
  readonly listed: readonly Subject[];
  /** What a result with no subject refers to, as in "I ran the tests and they pass". */
  readonly mentioned: readonly Subject[];
}
const NOTHING: Earlier = { listed: [], mentioned: [] };

/** The checks that a sentence states to be passing. */
export function passedChecks(clauses: readonly Clause[]): Subject[] {
  const passed: Subject[] = [];
  let earlier = NOTHING;
  let isConditional = false;
  for (const { joint, words } of clauses) {
    if (joint === "but") [earlier, isConditional] = [NOTHING, false];
    isConditional ||=
      has(words, "condition") || (has(words, "past") && !has(words, "now") && !has(words, "pass", "fail", "failed"));
    if (has(words, "now") && !has(words, "condition") && joint === "but") isConditional = false;
    const isPast = has(words, "past") && !has(words, "now");
    if (isConditional || isPast || has(words, "doubt", "not", "none", "unchecked", "blocked")) {
      earlier = NOTHING;
    } else if (has(words, ...RESULTS)) {
      passed.push(...passedIn(words, earlier));
      earlier = NOTHING;
    } else {
      const subject = subjectOf(words);
      if (subject === undefined) {
        if (!only(words, ...NEUTRAL, "name")) earlier = NOTHING;
      } else {
        const isListed =
          !has(words, "run") &&
          only(words, ...NEUTRAL, "part", "name") &&
          earlier.listed.length === earlier.mentioned.length;
        earlier = isListed
          ? { listed: [...earlier.listed, subject], mentioned: [...earlier.listed, subject] }
          : { listed: [], mentioned: [subject] };
      }
    }
  }
  return passed;
}
