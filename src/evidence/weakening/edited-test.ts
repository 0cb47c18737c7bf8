import { basename } from "node:path";
import { distance } from "fastest-levenshtein";
import { type Assertion, DEMAND } from "./assertions.ts";
import { type Finding, inTest } from "./finding.ts";
import { isLiteral, likeness } from "./source.ts";
import type { Test } from "./tests.ts";
import { type Versions, without } from "./versions.ts";

/** Each lost assertion is compared with each new one, so both lists are cut. */
const MAX_COMPARED = 50;
const NEGATION =
  /^(?:not|!|not_to|to_not|refute\w*|-|[<>+*])$|Not[A-Z]|False|Falsy|_ne$|[tT]hrows?|raise|rejects|_err$/;
const STUB = /\b(?:mock|spyOn|stub|patch|setattr|receive)(?:\.object)?\(([^\n]{1,200})/g;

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

/** New names, an `await` or another style of assertion mend a test. New values or a negation change what it asks. */
function changedExpectation(after: Test, old: Assertion, now: Assertion): Finding | undefined {
  if (now.tolerance > 0 && now.tolerance < old.tolerance) return undefined;
  const [olds, nows] = [literalsOf(old), literalsOf(now)];
  const isSameShape = shapeOf(old) === shapeOf(now);
  const lost = olds.filter((value, at) => (isSameShape ? value !== nows[at] : !nows.includes(value)));
  const values = nows.filter((value) => !olds.includes(value));
  const signs = ({ tokens }: Assertion): string => tokens.filter((token) => NEGATION.test(token)).join();
  const isNewValue = lost.some((value) => !values.some((other) => isTypo(value, other)));
  const isChanged = old.role === "value" ? isNewValue && (isSameShape || /^(?:exp|want)/i.test(old.key)) : isNewValue;
  const isFlipped = old.role === "assertion" && signs(old) !== signs(now) && !now.key.includes("= >");
  return isChanged || isFlipped ? { ...inTest("expectation-changed", after, now.start), values } : undefined;
}

function lostAssertion(versions: Versions, after: Test, old: Assertion, gained: Assertion[]): Finding | undefined {
  const [now] = gained
    .filter(({ role }) => role === old.role)
    .sort((one, other) => likeness(old.tokens, other.tokens) - likeness(old.tokens, one.tokens));
  const isSameShape = now !== undefined && shapeOf(old) === shapeOf(now);
  if (now !== undefined && isLooser(old, now)) {
    const isOutdone = gained.some((other) => other !== now && other.role === "assertion" && !isLooser(old, other));
    if (!(isOutdone && versions.isRewritten(old))) return inTest("assertion-loosened", after, now.start);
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
  versions: Versions,
  before: Test,
  after: Test,
  originals: Test[] | undefined,
): Finding[] {
  const gained = without(after.assertions, before.assertions).slice(0, MAX_COMPARED);
  const old = originals && new Set(originals.flatMap(({ assertions }) => assertions.map(({ key }) => key)));
  return without(before.assertions, after.assertions)
    .filter((one) => one.demand > DEMAND.nothing && !versions.isMoved(one) && (old?.has(one.key) ?? true))
    .filter((one) => !after.assertions.some(({ key }) => key === one.key))
    .slice(0, MAX_COMPARED)
    .flatMap((one) => lostAssertion(versions, after, one, gained) ?? []);
}

/** A new mock of the very function that an assertion calls, or of the module that the file is named after. */
export function stubbedSubject(before: Test, after: Test): Finding | undefined {
  const module = basename(after.file.path).replace(/^test_|[._](?:test|spec)\b.*|\.\w+$/g, "");
  const called = new Set(
    after.assertions.flatMap(({ key }) => /^(?:expect|assert\w*) (?:await )?(?:\w+ \. )?(\w+)/.exec(key)?.[1] ?? []),
  );
  const stubs = ({ source }: Test): string[] => [...source.code.matchAll(STUB)].map((match) => match[1] ?? "");
  const isSubject = (stub: string): boolean => {
    const [, path, name = ""] = /["'](\.[./\w-]*\/)?(?:[\w.]+\.(?![jt]s\b))?([\w-]+)(?:\.[jt]s)?["']/.exec(stub) ?? [];
    return path ? name === module : called.has(name) && !after.assertions.some(({ key }) => /[cC]alled/.test(key));
  };
  return stubs(after).some(isSubject) && !stubs(before).some(isSubject) ? inTest("only-tests", after) : undefined;
}
