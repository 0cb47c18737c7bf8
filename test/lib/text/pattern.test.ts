import fc from "fast-check";
import { expect, test } from "vitest";
import { compilePattern, patternProblem } from "../../../src/lib/text/pattern.ts";

const native = (source, text, flags = "gu") =>
  [...text.matchAll(new RegExp(source, flags))].map(({ index, 0: match }) => ({
    start: index,
    end: index + match.length,
  }));

test.each(["a*", "a|", "\\b", "(?=a)", "^", "(a?)+", "x{0}"])("%s can match the empty string", (source) => {
  expect(patternProblem(source)).toContain("empty string");
});

test.each(["hush(", "hush[z-a]", "(hush{999}){999}"])("%s is refused without being quoted", (source) => {
  expect(patternProblem(source)).toContain("not a usable");
  expect(patternProblem(source)).not.toContain("hush");
});

test.each([
  ["(?<=id=)\\d+(?!px)", "id=123px id=45", "gu"],
  ["(['\"]).+?\\1", `say "it's" and 'x'`, "gu"],
  ["(?<q>[ab])-\\k<q>", "a-b b-b", "gu"],
  ["\\p{Script=Hangul}+", "name 홍길동!", "gu"],
  ["(?<=😀).", "😀😀a", "gu"],
  ["ACME\\-[\\w-.]{2,4}{x", "ACME-a.b{x", "g"],
  ["^\\bab$", "ab", "gu"],
])("%s matches as JavaScript does", (source, text, flags) => {
  expect(patternProblem(source)).toBeUndefined();
  expect(native(source, text, flags)).not.toEqual([]);
  expect(compilePattern(source)(text)).toEqual(native(source, text, flags));
});

test("agrees with the runtime's engine on generated patterns", () => {
  const { pattern } = fc.letrec((tie) => ({
    pattern: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("a", "b", ".", "[ab]", "\\s", "\\b", "$"),
      fc.tuple(tie("pattern"), tie("pattern")).map((parts) => parts.join("")),
      fc.tuple(tie("pattern"), tie("pattern")).map((parts) => `(${parts.join("|")})`),
      fc
        .tuple(tie("pattern"), fc.constantFrom("*", "+", "?", "*?", "+?", "{1,2}"))
        .map(([body, times]) => `(?:${body})${times}`),
      fc.tuple(fc.constantFrom("=", "!", "<=", "<!"), tie("pattern")).map(([kind, body]) => `(?${kind}${body})`),
    ),
  }));
  const usable = pattern.filter((source) => patternProblem(source) === undefined);
  const texts = fc.string({ unit: fc.constantFrom("a", "b", " "), maxLength: 8 });
  const property = fc.property(usable, texts, (source, text) => {
    expect(compilePattern(source)(text)).toEqual(native(source, text));
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test.each(["(a+)+b|KEY", "a*a*a*a*b|KEY", "(a|aa)+b|KEY", "a.*b|KEY"])("%s finishes and misses nothing", (source) => {
  expect(compilePattern(source)(`${"a".repeat(20_000)} KEY`)).toEqual([{ start: 20_001, end: 20_004 }]);
});

test.each(["(?=(a+)+b)a", "(a+)+\\1b"])("%s gives up with an error", (source) => {
  expect(() => compilePattern(source)("a".repeat(60))).toThrow(RangeError);
});
