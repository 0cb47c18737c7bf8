import { distance } from "fastest-levenshtein";
import { type Assertion, DEMAND } from "./assertions.ts";
import { inTest, type SuspectedWeakening } from "./finding.ts";
import { isLiteral, similarity } from "./source.ts";
import type { Test } from "./tests.ts";
import { type TestVersions, without } from "./versions.ts";

/** Each lost assertion is compared with each new one, so both lists are cut. */
const MAX_COMPARED = 50;
/** Two assertions with this share of common tokens are about the same thing. */
const ALIKE = 0.5;
const NEGATION = /^(?:not|not_to|to_not|refute\w*|[fF]alse)$|[nN]ot[A-Z]|False$|Falsy$|_ne$/;
const THROWING = /^(?!doesNot).*(?:[tT]hrow|[rR]aise|rejects)/;
/** Calls that make different results look the same. */
const BLURRING =
  /^(?:sorted|sort|toSorted|set|Set|round|floor|ceil|toFixed|abs|len|length|size|replace|replaceAll|toLowerCase|lower|downcase|slice)$/;
const OFFSET = / [-+] \d/;
const PATH = /^"[\w./-]*(?:\/[\w.-]+|\.[a-z]{2,4})"$/;

const literalsOf = ({ tokens }: Assertion): string[] => tokens.filter(isLiteral);
const shapeOf = ({ tokens }: Assertion): string => tokens.filter((token) => !isLiteral(token)).join(" ");

/** Letters swapped, added or lost inside one word. A new ending or case is a new value. */
function isTypo(old: string, now: string): boolean {
  const [olds, nows] = [old.split(/[^A-Za-z]/), now.split(/[^A-Za-z]/)];
  const [one = "", ...more] = olds.filter((word, at) => word !== nows[at]);
  const other = nows[olds.indexOf(one)] ?? "";
  if (more.length > 0 || one.length < 4 || old.replace(one, other) !== now) return false;
  const isSwap = [...one].sort().join() === [...other].sort().join();
  return one[0] === other[0] && one.at(-1) === other.at(-1) && distance(one, other) <= (isSwap ? 2 : 1);
}

function isLooser(old: Assertion, now: Assertion): boolean {
  return now.demand < old.demand || (now.demand === old.demand && now.tolerance > old.tolerance && old.tolerance > 0);
}

/** It expects all that it did, and new fields whose values vary, such as a time. */
function addsVaryingFields(old: Assertion, now: Assertion): boolean {
  return now.key.replace(/ \S+ : expect \. (?:any \w+|anything)/g, "") === old.key;
}

/** Whether it now asks for the opposite. `assertFalse(x)` and `assert not x` agree. */
function isFlipped(old: Assertion, now: Assertion): boolean {
  const sense = ({ tokens, key }: Assertion): string => {
    const words = tokens.filter((token) => NEGATION.test(token)).length;
    const signs = key.replace(/^assert\w* !/, "").split("!").length - 1;
    return `${(words + signs + Number(tokens[0] === "if")) % 2} ${tokens.some((token) => THROWING.test(token))}`;
  };
  const isSameStyle = old.tokens[0] === now.tokens[0];
  return (
    old.role === "assertion" && isSameStyle && similarity(old.tokens, now.tokens) >= ALIKE && sense(old) !== sense(now)
  );
}

function isBlurred(old: Assertion, now: Assertion): boolean {
  const isBlurring = (token: string): boolean => BLURRING.test(token) && !old.tokens.includes(token);
  const isShifted = OFFSET.test(now.key) && !OFFSET.test(old.key);
  const isOfSize = /len(?:gth)?\b|size|count/i.test(old.key);
  return old.role === "assertion" && (isShifted || (now.tokens.some(isBlurring) && !isOfSize));
}

/** New names, an `await` or another style of assertion mend a test. New values change what it asks. */
function changedExpectation(after: Test, old: Assertion, now: Assertion): SuspectedWeakening | undefined {
  if (now.tolerance > 0 && now.tolerance < old.tolerance) return undefined;
  const [olds, nows] = [literalsOf(old), literalsOf(now)];
  const isSameShape = shapeOf(old) === shapeOf(now);
  const lost = olds
    .filter((value, at) => (isSameShape ? value !== nows[at] : !nows.includes(value) && !/^[a-zA-Z]/.test(value)))
    // A path that is passed in is set-up. One that comes last is what is expected.
    .filter((value) => !PATH.test(value) || (old.role !== "value" && value === olds.at(-1)));
  const values = nows.filter((value) => !olds.includes(value));
  const isNewValue = lost.some((value) => !values.some((other) => isTypo(value, other)));
  const isChanged = isNewValue && (old.role !== "value" || isSameShape || /^(?:exp|want)/i.test(old.key));
  return isChanged ? { ...inTest("expectation-changed", after, now.start), values } : undefined;
}

function lostAssertion(
  versions: TestVersions,
  after: Test,
  old: Assertion,
  gained: Assertion[],
): SuspectedWeakening | undefined {
  const [now] = gained
    .filter(({ role }) => role === old.role)
    .sort((one, other) => similarity(old.tokens, other.tokens) - similarity(old.tokens, one.tokens));
  const isSameShape = now !== undefined && shapeOf(old) === shapeOf(now);
  if (now !== undefined && isLooser(old, now)) {
    const isOutdone = gained.some((other) => other !== now && other.role === "assertion" && !isLooser(old, other));
    if (!(isOutdone && versions.isRewritten(old))) return inTest("assertion-loosened", after, now.start);
  }
  if (now !== undefined && gained.every((other) => other === now || similarity(old.tokens, other.tokens) < ALIKE)) {
    if (isBlurred(old, now)) return inTest("assertion-loosened", after, now.start);
    if (isFlipped(old, now)) return inTest("expectation-changed", after, now.start);
  }
  if (!isSameShape && versions.isRewritten(old)) return undefined;
  if (now !== undefined) return changedExpectation(after, old, now);
  if (old.role === "value") return undefined;
  const isEmpty =
    after.name !== undefined && !after.file.partial && after.assertions.every(({ role }) => role !== "assertion");
  const finding = inTest(isEmpty && old.role === "assertion" ? "emptied" : "assertion-removed", after);
  return {
    ...finding,
    topic: `${finding.topic} ${old.key}`,
    ...(after.name === undefined && { place: { file: after.file } }),
  };
}

/** What became of the assertions that the test had, and has no longer. */
export function lostAssertions(
  versions: TestVersions,
  before: Test,
  after: Test,
  originals: Test[] | undefined,
): SuspectedWeakening[] {
  const gained = without(after.assertions, before.assertions).slice(0, MAX_COMPARED);
  const old = originals && new Set(originals.flatMap(({ assertions }) => assertions.map(({ key }) => key)));
  return without(before.assertions, after.assertions)
    .filter((one) => one.demand > DEMAND.nothing && !versions.isMoved(one) && (old?.has(one.key) ?? true))
    .filter((one) => !after.assertions.some(({ key }) => key === one.key))
    .slice(0, MAX_COMPARED)
    .filter((one) => !gained.some((now) => addsVaryingFields(one, now)))
    .flatMap((one) => lostAssertion(versions, after, one, gained) ?? []);
}
