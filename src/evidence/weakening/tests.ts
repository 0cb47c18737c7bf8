import { type Assertion, assertionsOf } from "./assertions.ts";
import type { ChangedText } from "./comparison.ts";
import { type Declaration, declarationsOf } from "./declarations.ts";
import { type Marker, markersOf } from "./markers.ts";
import { inlineTestsStart } from "./roles.ts";
import { languageOf, Source } from "./source.ts";

export interface Test {
  readonly file: ChangedText;
  readonly source: Source;
  /** Undefined for what lies outside every test: helpers, shared tables, or a fragment that shows no heading. */
  readonly name: string | undefined;
  /** The names of the groups that hold it, outermost first. */
  readonly groups: readonly string[];
  readonly at: number;
  /** What follows its name. */
  readonly tokens: readonly string[];
  readonly assertions: Assertion[];
  /** Its groups' markers too. */
  readonly markers: Marker[];
}

/** One version of a file as its tests, after one entry for the rest of it. */
export function testsOf(file: ChangedText, text: string, isTestFile: boolean): Test[] {
  const language = languageOf(file.path);
  if (language === undefined) return [];
  const from = isTestFile ? 0 : inlineTestsStart(file, text);
  const source = new Source(text.slice(0, from).replace(/[^\n]+/g, "") + text.slice(from), language);
  const make = (name: string | undefined, groups: string[], at: number, tokens: string[]): Test => {
    return { file, source, name, groups, at, tokens, assertions: [], markers: [] };
  };
  const rest = make(undefined, [], 0, source.tokens({ start: 0, end: source.code.length }));
  const parents = declarationsOf(source);
  const tests = new Map<Declaration | undefined, Test>();
  const declared = [...parents.keys()];
  // For each offset, the innermost declaration that holds it, counted from 1.
  const owners = new Uint32Array(source.code.length);
  for (const [index, declaration] of declared.entries()) {
    const { name, at, start, body, end } = declaration;
    const parent = tests.get(parents.get(declaration));
    const groups = parent ? [...parent.groups, parent.name ?? ""] : [];
    tests.set(declaration, make(name, groups, at, source.tokens({ start: body, end })));
    owners.fill(index + 1, start, end);
  }
  const ownerOf = (at: number): Declaration | undefined => declared[(owners[at] ?? 0) - 1];

  const assertions = assertionsOf(source);
  for (const assertion of assertions) {
    const owner = ownerOf(assertion.start);
    ((!owner?.isGroup && tests.get(owner)) || rest).assertions.push(assertion);
  }
  for (const marker of markersOf(source, assertions)) {
    const owner = ownerOf(marker.start);
    const test = tests.get(owner) ?? rest;
    const isAboutFlow = marker.kind === "emptied" || marker.kind === "assertion-loosened";
    // An exit or a condition in a helper or a hook says nothing of the tests round it.
    if (isAboutFlow && (owner ? owner.isGroup : !file.partial)) continue;
    if (marker.kind === "emptied" && (test.assertions.at(-1)?.start ?? Number.POSITIVE_INFINITY) < marker.start)
      continue;
    test.markers.push(marker);
  }
  for (const [declaration, parent] of parents)
    tests.get(declaration)?.markers.push(...(tests.get(parent)?.markers ?? []));
  // A fragment may hold a group's heading and none of its tests.
  const holders = new Set(parents.values());
  const shown = declared.filter((one) => !one.isGroup || (file.partial && !holders.has(one)));
  return [rest, ...shown.flatMap((declaration) => tests.get(declaration) ?? [])];
}
