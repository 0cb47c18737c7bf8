import { type Clause, has, isCheck, namesCheck, only } from "./clauses.ts";
import { isShortfall, NEUTRAL, narrowed, RESULTS, type Subject, subjectOf } from "./subjects.ts";
import type { Word } from "./words.ts";

/** The checks that earlier clauses of the sentence left without a result. */
interface Waiting {
  readonly subjects: readonly Subject[];
  /** Named alone, as in "lint, types and tests pass", and not as in "I added tests and the build passes". */
  readonly areListed: boolean;
}
const NOTHING: Waiting = { subjects: [], areListed: true };

/** A clause, cut at its word for a good result. */
interface Parts {
  readonly before: readonly Word[];
  readonly result: Word;
  readonly after: readonly Word[];
}

/** Before a check these describe it or give an order, and state nothing: "a clean build", "pass the tests". */
const NO_VERB = /^(?:clean|passing|green|successful|pass)$/;

function partsOf(words: readonly Word[]): Parts | undefined {
  const pass = words.findLastIndex(({ role }) => role === "pass");
  const at = pass < 0 ? words.findLastIndex(({ role }) => RESULTS.includes(role)) : pass;
  const result = words[at];
  return result && { before: words.slice(0, at), result, after: words.slice(at + 1) };
}

/** "Passes" with an object hands something over, and 通过 with one means "by means of". */
function takesNoObject({ after }: Parts): boolean {
  const next = after.find(({ role }) => role === "article" || role === "pronoun" || !NEUTRAL.includes(role));
  return next === undefined || next.role === "preposition" || next.role === "except";
}

/** "The tests pass". */
function subjectFirst(parts: Parts): Subject | undefined {
  const { before, result, after } = parts;
  const found = subjectOf(before);
  // "Tests that pass" only picks some out.
  if (found === undefined || before.at(-1)?.role === "that" || !takesNoObject(parts)) return undefined;
  const { subject, lead } = found;
  const isHearsay = has(lead, "other") && lead[0]?.role !== "preposition";
  // "Added tests ✅" ticks off the work, and "everything is fine" may mean anything.
  const isVague =
    has(before, "fixed") || before[0]?.role === "edit" || before.some(({ text }) => text === "everything");
  if (isHearsay || (isVague && result.role !== "pass")) return undefined;
  return has(after, "name", "part") ? narrowed(subject) : subject;
}

/** "It passes all tests", "✅ Lint". */
function resultFirst({ before, result, after }: Parts): Subject | undefined {
  const isByMeansOf = /^通.$/.test(result.text) && !has(after, "all", "count") && before.at(-1)?.text[0] !== "已";
  const isNoVerb = NO_VERB.test(result.text) && !has(before, "count");
  const isPlain = after.every(({ role }) => isCheck(role) || role === "part" || NEUTRAL.includes(role));
  if (isByMeansOf || isNoVerb || !isPlain || (result.role !== "pass" && !only(before, ...NEUTRAL))) return undefined;
  return subjectOf(after)?.subject;
}

/** "… and they pass", "304/304, all passed". */
function withoutSubject(parts: Parts, { subjects }: Waiting): readonly Subject[] {
  const { before, result } = parts;
  if (!only(before, ...NEUTRAL, "part", "that") || !takesNoObject(parts)) return [];
  const standsAlone = subjects.length === 0 && result.role === "pass" && has(before, "all", "count");
  const meant: readonly Subject[] = standsAlone ? [{ kind: "any", scope: "all" }] : subjects;
  return has(before, "part") || before.some(isShortfall) ? meant.map(narrowed) : meant;
}

function statedIn(parts: Parts, joint: Clause["joint"], waiting: Waiting): readonly Subject[] {
  const subject = subjectFirst(parts);
  if (subject !== undefined) return waiting.areListed && joint === "and" ? [...waiting.subjects, subject] : [subject];
  if (!namesCheck(parts.after)) return withoutSubject(parts, waiting);
  const object = resultFirst(parts);
  return object === undefined ? [] : [object];
}

function isBareName(words: readonly Word[]): boolean {
  return words.every(({ role }) => role !== "run" && (isCheck(role) || [...NEUTRAL, "part", "name"].includes(role)));
}

function waitingAfter(words: readonly Word[], waiting: Waiting): Waiting {
  const failure = words.findIndex(({ role }) => role === "fail" || role === "failed");
  const subject = subjectOf(failure < 0 ? words : words.slice(0, failure))?.subject;
  if (failure >= 0) return { subjects: (subject ? [subject] : waiting.subjects).map(narrowed), areListed: false };
  if (subject === undefined) return only(words, ...NEUTRAL, "name") ? waiting : NOTHING;
  return isBareName(words)
    ? { subjects: [...waiting.subjects, subject], areListed: waiting.areListed }
    : { subjects: [subject], areListed: false };
}

function isPast(words: readonly Word[]): boolean {
  return has(words, "past") && !has(words, "now");
}

/** Whether a clause makes the following ones hypothetical or past: "if …", "before my change, …", "on CI, …". */
function makesRestHypothetical(words: readonly Word[], next: Clause | undefined): boolean {
  if (has(words, "condition")) return true;
  if (has(words, "pass", "fail", "failed")) return false;
  const [first] = words;
  const introduces = first?.role === "preposition" || first?.text.startsWith("with ") || next?.joint === "colon";
  const isDeniedThat = has(words, "not", "unchecked", "doubt") && has(words.slice(1), "that");
  return isPast(words) || isDeniedThat || (introduces && has(words, "doubt"));
}

/** The checks that a sentence states to be passing, in the agent's own voice and of the present. */
export function passedChecks(clauses: readonly Clause[]): Subject[] {
  const passed: Subject[] = [];
  let waiting = NOTHING;
  let isHypothetical = false;
  /** More objects may follow, as in "it passes lint and tests". */
  let isListOpen = false;
  for (const [index, { joint, words }] of clauses.entries()) {
    if (joint === "but") isHypothetical = false;
    const parts = partsOf(words);
    isHypothetical ||= makesRestHypothetical(words, clauses[index + 1]);
    const continuesList: boolean = isListOpen && joint === "and" && parts === undefined && isBareName(words);
    isListOpen = continuesList;
    if (continuesList) passed.push(...waitingAfter(words, NOTHING).subjects);
    else if (isHypothetical || has(words, "doubt", "not", "none", "unchecked", "blocked")) waiting = NOTHING;
    else if (parts === undefined) waiting = waitingAfter(words, waiting);
    else {
      if (!isPast(words)) passed.push(...statedIn(parts, joint, waiting));
      isListOpen = !isPast(words) && !namesCheck(parts.before) && resultFirst(parts) !== undefined;
      waiting = NOTHING;
    }
  }
  return passed;
}
