import { type Assertion, type AssertionSite, assertionSites, readAssertion } from "./assertions.ts";
import type { ChangedText } from "./comparison.ts";
import { type Declaration, declarationsOf } from "./declarations.ts";
import { type Marker, markersOf } from "./markers.ts";
import { inlineTestsStart } from "./roles.ts";
import { languageOf, SourceText, type Span } from "./source.ts";

/** A test's tokens and assertions are read when they are first wanted. */
export class Test {
  readonly file: ChangedText;
  readonly source: SourceText;
  /** Undefined for what lies outside every test: helpers, shared tables, or a fragment that shows no heading. */
  readonly name: string | undefined;
  /** The names of the groups that hold it, outermost first. */
  readonly groups: readonly string[];
  readonly at: number;
  /** All of it, from its first decorator, without comments. */
  readonly code: string;
  readonly sites: AssertionSite[] = [];
  /** Its groups' markers too. */
  readonly markers: Marker[] = [];
  readonly #body: Span;
  #tokens: string[] | undefined;
  #assertions: Assertion[] | undefined;

  constructor(file: ChangedText, source: SourceText, declaration?: Declaration, parent?: Test) {
    const { name, at = 0, start = 0, body = 0, end = source.code.length } = declaration ?? {};
    this.file = file;
    this.source = source;
    this.name = name;
    this.groups = parent ? [...parent.groups, parent.name ?? ""] : [];
    this.at = at;
    this.code = source.code.slice(start, end);
    this.#body = { start: body, end };
  }

  /** What follows its name. */
  get tokens(): readonly string[] {
    this.#tokens ??= this.source.tokens(this.#body);
    return this.#tokens;
  }

  get assertions(): readonly Assertion[] {
    this.#assertions ??= this.sites.map((site) => readAssertion(this.source, site));
    return this.#assertions;
  }
}

/** One version of a file as its tests, after one entry for the rest of it. */
export function testsOf(file: ChangedText, text: string, isTestFile: boolean): Test[] {
  const language = languageOf(file.path);
  if (language === undefined) return [];
  const from = isTestFile ? 0 : inlineTestsStart(file, text);
  const source = new SourceText(text.slice(0, from).replace(/[^\n]+/g, "") + text.slice(from), language);
  const rest = new Test(file, source);
  const parents = declarationsOf(source);
  const tests = new Map<Declaration | undefined, Test>();
  const declared = [...parents.keys()];
  // For each offset, the innermost declaration that holds it, counted from 1.
  const owners = new Uint32Array(source.code.length);
  for (const [index, declaration] of declared.entries()) {
    tests.set(declaration, new Test(file, source, declaration, tests.get(parents.get(declaration))));
    owners.fill(index + 1, declaration.start, declaration.end);
  }
  const ownerOf = (at: number): Declaration | undefined => declared[(owners[at] ?? 0) - 1];

  const sites = assertionSites(source);
  for (const site of sites) {
    const owner = ownerOf(site.start);
    ((!owner?.isGroup && tests.get(owner)) || rest).sites.push(site);
  }
  for (const marker of markersOf(source, sites)) {
    const owner = ownerOf(marker.start);
    const test = tests.get(owner) ?? rest;
    const isAboutFlow = marker.kind === "emptied" || marker.kind === "assertion-loosened";
    // An exit or a condition in a helper or a hook says nothing of the tests round it.
    if (isAboutFlow && (owner ? owner.isGroup : !file.partial)) continue;
    if (marker.kind === "emptied" && (test.sites.at(-1)?.start ?? Number.POSITIVE_INFINITY) < marker.start) continue;
    test.markers.push(marker);
  }
  for (const [declaration, parent] of parents)
    tests.get(declaration)?.markers.push(...(tests.get(parent)?.markers ?? []));
  // A fragment may hold a group's heading and none of its tests.
  const holders = new Set(parents.values());
  const shown = declared.filter((one) => !one.isGroup || (file.partial && !holders.has(one)));
  const found = shown.flatMap((declaration) => tests.get(declaration) ?? []);
  if (language !== "python" || file.partial) return [rest, ...found];
  // In Python a later function takes the place of an earlier one of the same name.
  return [rest, ...new Map(found.map((test) => [[...test.groups, test.name].join("."), test])).values()];
}
