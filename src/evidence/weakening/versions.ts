import type { Assertion } from "./assertions.ts";
import type { ChangedText, Comparison } from "./comparison.ts";
import { mayHaveLostTests, ranFewer } from "./failure.ts";
import { fileRoleOf, hasTestName } from "./roles.ts";
import { isLiteral, languageOf, similarity, tokensOf } from "./source.ts";
import { type Test, testsOf } from "./tests.ts";

/** Below this share of common tokens, a new test is another test and not an old one renamed. */
const RENAMED_LIKENESS = 0.6;
/** Each test that is gone is compared with each new one, so both lists are cut. */
const MAX_UNPAIRED = 200;

const bodyOf = (test: Test): string => test.tokens.join(" ");

/** The values that a file gives a name in capitals. */
const constantsOf = ({ code }: Test): string[] =>
  [...code.matchAll(/\b[A-Z][A-Z_\d]+\s*=(?=\s*(.{1,400}))/g)].flatMap(([, value = ""]) => tokensOf(value)[0] ?? []);

function indexBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const index = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (index.get(key)?.push(item) === undefined) index.set(key, [item]);
  }
  return index;
}

/** Those of `these` that `those` lack. One that is there twice and then once counts. */
export function without<Item extends { readonly key: string }>(these: readonly Item[], those: readonly Item[]): Item[] {
  const left = indexBy(those, ({ key }) => key);
  return these.filter(({ key }) => left.get(key)?.pop() === undefined);
}

/** The tests of every changed file at both runs, paired across files so that a move or a new name loses nothing. */
export class TestVersions {
  readonly before: Test[] = [];
  readonly after: Test[] = [];
  readonly successors = new Map<Test, Test>();
  /** Tests with no earlier version. */
  readonly fresh: Set<Test>;
  // Of the assertions that are new where they stand.
  readonly #gainedKeys = new Set<string>();
  readonly #gainedValues = new Set<string>();
  #gainedDemand = -1;
  #bodies: Set<string> | undefined;
  readonly #originals = new Map<ChangedText, Map<string, Test[]>>();

  constructor(comparison: Comparison) {
    const { root, files } = comparison;
    // With the name of a test file gone, or tests gone from the count, a new file of another name is not being run.
    const hasLostTestName = files.some((file) => file.removed && hasTestName(root, file.path));
    const isLoss = ranFewer(comparison) === true || (hasLostTestName && mayHaveLostTests(comparison));
    for (const file of files) {
      const isTestFile = fileRoleOf(root, file.path) === "test";
      if (!isTestFile && languageOf(file.path) !== "rust") continue;
      const isLeftOut = isLoss && file.added && languageOf(file.path) !== "rust" && !hasTestName(root, file.path);
      const before = file.added ? [] : testsOf(file, file.before, isTestFile);
      this.before.push(...before);
      if (!file.removed) this.after.push(...testsOf(file, file.after, isTestFile).slice(0, isLeftOut ? 1 : undefined));
      if (file.original !== undefined)
        this.#originals.set(
          file,
          indexBy(
            file.original === file.before ? before : testsOf(file, file.original, isTestFile),
            ({ name }) => name ?? "",
          ),
        );
    }
    this.fresh = new Set(this.after);
    this.#pairBy(({ file, groups, name }) => [file.path, ...groups, name].join("\n"));
    this.#pairBy((test) => (test.name === undefined ? test.file.path : bodyOf(test)));
    this.#pairBy(({ file, name }) => name ?? file.path);
    this.#pairAlike();
    this.#noteGains();
  }

  #pair(test: Test, successor: Test | undefined): void {
    if (successor === undefined) return;
    this.successors.set(test, successor);
    this.fresh.delete(successor);
  }

  #pairBy(keyOf: (test: Test) => string): void {
    const index = indexBy([...this.fresh].reverse(), keyOf);
    for (const test of this.before) if (!this.successors.has(test)) this.#pair(test, index.get(keyOf(test))?.pop());
  }

  #pairAlike(): void {
    const candidates = [...this.fresh].filter(({ name }) => name !== undefined).slice(0, MAX_UNPAIRED);
    for (const test of this.gone.slice(0, MAX_UNPAIRED)) {
      const [best] = candidates
        .filter((other) => this.fresh.has(other))
        .map((other) => ({ other, share: similarity(test.tokens, other.tokens) }))
        .sort((one, other) => other.share - one.share);
      if (best && best.share >= RENAMED_LIKENESS) this.#pair(test, best.other);
    }
  }

  #noteGains(): void {
    const earlier = new Map([...this.successors].map(([test, successor]) => [successor, test]));
    const hasGone = this.gone.length > 0;
    for (const test of this.after) {
      if (this.fresh.has(test) && test.markers.some(({ isConditional }) => !isConditional)) continue;
      const old = earlier.get(test);
      if (test.name !== undefined && old?.code === test.code) continue;
      const gained = without(test.assertions, old?.assertions ?? []);
      // A new row goes through the assertions that its table already had.
      if (gained.some(({ role }) => role === "row"))
        for (const assertion of test.assertions) if (assertion.role === "assertion") this.#noteDemand(assertion);
      for (const assertion of gained) {
        // Outside every test, an assertion of a test that lost its heading would seem to have moved.
        if (test.name !== undefined || !hasGone) this.#gainedKeys.add(assertion.key);
        if (assertion.role === "assertion") this.#noteDemand(assertion);
        if (test.name !== undefined || assertion.role !== "assertion") this.#noteValues(assertion.tokens);
      }
      if (test.name === undefined && !hasGone) this.#noteValues(constantsOf(test));
      if (test.name !== undefined && (!old || bodyOf(old) !== bodyOf(test))) this.#noteValues(test.tokens);
    }
  }

  #noteDemand({ demand }: Assertion): void {
    this.#gainedDemand = Math.max(this.#gainedDemand, demand);
  }

  #noteValues(tokens: readonly string[]): void {
    for (const literal of tokens.filter(isLiteral).map((token) => token.replaceAll('"', ""))) {
      // JUnit writes a table's row as one string.
      for (const value of [literal, ...literal.split(/, ?/)]) this.#gainedValues.add(value);
    }
  }

  /** Tests that have no later version. */
  get gone(): Test[] {
    return this.before.filter((test) => test.name !== undefined && !this.successors.has(test));
  }

  /** Its versions when the request began: none if it was written since, and undefined if that is unknown. */
  originalsOf({ file, name }: Test): Test[] | undefined {
    const originals = this.#originals.get(file);
    return originals && (originals.get(name ?? "") ?? []);
  }

  hasTwin(test: Test): boolean {
    this.#bodies ??= new Set(this.after.filter(({ name, markers }) => name && markers.length === 0).map(bodyOf));
    return this.#bodies.has(bodyOf(test));
  }

  isMoved({ key }: Assertion): boolean {
    return this.#gainedKeys.has(key);
  }

  /** Its values now stand in a table or a helper's call, and a new assertion demands as much. */
  isRewritten({ tokens, demand, role }: Assertion): boolean {
    const isKept = (token: string): boolean => this.#gainedValues.has(token.replaceAll('"', ""));
    return (role !== "assertion" || this.#gainedDemand >= demand) && tokens.filter(isLiteral).every(isKept);
  }
}
