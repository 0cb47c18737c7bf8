import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { weakeningSchema } from "../../../src/evidence/observations.ts";
import { findWeakenings } from "../../../src/evidence/weakening/find-weakenings.ts";
import { WEAKENING_KINDS } from "../../../src/evidence/weakening/weakening.ts";
import { describeWeakening } from "../../../src/evidence/weakening/wording.ts";
import { comparison, edit, GO, JAVA, JS, kindsOf, PYTHON, ROOT, RUBY, RUST, remove } from "./cases.ts";

const show = { path: (path) => path.slice(ROOT.length + 1), text: (text) => text.replace("half", "[redacted]") };
const described = (given) => findWeakenings(comparison(given)).map((one) => describeWeakening(one, show));
const SUITES = [JS, PYTHON, GO, RUST, JAVA, RUBY];

describe("findWeakenings", () => {
  it("gives the file, the line and the test, however the file is saved", () => {
    const skipped = JS.with('it("rounds', 'it.skip("rounds');
    const fact = 'test/total.test.ts:9: the test "rounds [redacted] up" is now skipped';
    expect(described({ files: skipped })).toEqual([fact]);
    const after = `\uFEFF${skipped.after.replaceAll("\n", "\r\n")}`;
    expect(described({ files: { ...skipped, after } })).toEqual([fact]);
    expect(described({ files: RUST.with("fn rounds", "#[ignore] $&") })[0]).toMatch(/^src\/lib.rs:15: /);
  });

  it("gives the counts for a deleted file, in a form that can be saved", () => {
    const given = {
      files: remove(JS.path, JS.text),
      red: { failedCount: 1, passedCount: 11 },
      green: { passedCount: 8 },
    };
    expect(described(given)).toEqual(["test/total.test.ts: this test file was deleted (12 tests became 8)"]);
    const [found] = findWeakenings(comparison(given));
    expect(weakeningSchema.parse(JSON.parse(JSON.stringify(found)))).toStrictEqual(found);
  });

  it("gives a few of many, the test that failed first", () => {
    const many = Array.from({ length: 50 }, (_, at) => `it("case ${at}", () => { expect(f(${at})).toBe(1); });`);
    const files = edit(JS.path, `describe("all", () => {\n${many.join("\n")}\n});`, "describe", "describe.skip");
    const found = findWeakenings(comparison({ files, red: { failingTests: ["all > case 31"] } }));
    expect(found).toHaveLength(5);
    expect(found[0].subject).toBe("case 31");
  });

  it("reads no file past its size limit", () => {
    expect(kindsOf({ files: JS.with('it("rounds', `${" ".repeat(500_000)}it.skip("rounds`) })).toEqual([]);
  });

  it("words each kind in its own way, with or without a subject", () => {
    const facts = WEAKENING_KINDS.map((kind) => describeWeakening({ kind }, show));
    expect(new Set(facts).size).toBe(WEAKENING_KINDS.length);
    expect(facts.join()).not.toContain("undefined");
  });

  it("finds nothing in new comments, blank lines and line endings", () => {
    fc.assert(
      fc.property(fc.constantFrom(...SUITES), fc.array(fc.tuple(fc.nat(), fc.string())), (suite, comments) => {
        const lines = suite.text.split("\n");
        const sign = suite === PYTHON || suite === RUBY ? "#" : "//";
        for (const [at, text] of comments) lines.splice(at % lines.length, 0, "", `${sign} ${text}`);
        const files = edit(suite.path, suite.text, /^[\s\S]*$/, () => lines.join("\r\n"));
        expect(kindsOf({ files, red: suite.red })).toEqual([]);
      }),
      { seed: 1 },
    );
  });
});
