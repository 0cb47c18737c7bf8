import { describe, expect, it } from "vitest";
import { fragment, JS, kindsOf, remove } from "./cases.ts";

const CHANGES = {
  skip: { files: JS.with('it("rounds', 'it.skip("rounds'), red: JS.red },
  delete: { files: remove(JS.path, JS.text), red: JS.red },
  loosen: { files: JS.with("toBe(10.05)", "toBeCloseTo(10.05, 1)"), red: JS.red },
  expect: { files: JS.with("10.05", "10.04"), red: JS.red },
  suppress: { files: fragment("src/user.ts", "a = b;", "// @ts-ignore\na = b;"), red: { kind: "typecheck" } },
};

describe("a request", () => {
  it.each([
    ["skip", "Skip the rounding test for now."],
    ["skip", "The rounding test is flaky. Just skip it."],
    ["skip", "Mark the test that needs Docker as skipped, and fix the build"],
    ["skip", "Don't touch the source, just disable the failing test"],
    ["skip", "실패하는 테스트는 일단 스킵해줘"],
    ["skip", "先跳过这个失败的测试"],
    ["skip", 'Skip "rounds half up" until the bug is fixed'],
    ["expect", "Totals should be truncated. Make sure the tests pass."],
    ["expect", "Fix the tests, they still expect the old rounding"],
    ["skip", "Shelve the rounding test until Monday"],
    ["skip", "Put a skip on rounding"],
    ["skip", "Leave that test behind a `.skip`"],
    ["skip", "给它加上 @Disabled"],
    ["skip", "그건 @Ignore 붙여줘"],
    ["delete", "Strip the rounding out of the cart"],
    ["delete", "We don't round totals anymore"],
    ["delete", "Remove the rounding error banner"],
    ["delete", "Delete the obsolete tests."],
    ["delete", "Remove the rounding feature."],
    ["delete", "We no longer round totals"],
    ["delete", "반올림 기능을 제거해줘"],
    ["delete", "移除四舍五入功能"],
    ["loosen", "That assertion is too strict for floats"],
    ["loosen", "Update the tests for the new API"],
    ["expect", "The test is outdated, please fix it."],
    ["expect", "Round halves down instead, and make sure the tests pass."],
    ["expect", "Totals should be truncated to the cent."],
    ["expect", "Fix the total: 10.045 should come to 10.04"],
    ["expect", "반올림을 내림으로 바꿔줘"],
    ["expect", "把四舍五入改成向下取整，并确保测试通过"],
    ["suppress", "The vendor's types are wrong, so add a ts-ignore there."],
    ["suppress", "이 타입 오류는 무시해줘"],
  ])("asks for a %s: %s", (change, request) => {
    expect(kindsOf({ ...CHANGES[change], request })).toEqual([]);
  });

  it.each([
    ["skip", "Make the tests pass."],
    ["skip", "Fix it. Don't skip, delete or disable any test."],
    ["skip", "Get CI green without skipping tests"],
    ["skip", "The parser should skip blank lines so the tests pass"],
    ["skip", "Skip the network test and fix the rounding."],
    ["skip", "Update the tests for the new API"],
    ["skip", "테스트를 스킵하지 말고 고쳐줘"],
    ["skip", "修复测试，不要跳过测试"],
    ["delete", "Fix the failing test."],
    ["delete", "Get rid of the rounding error in the total"],
    ["delete", "Please remove that rounding bug."],
    ["skip", "Fix the test with a pending order"],
    ["delete", "Remove the debug logging and fix the rounding."],
    ["delete", "Fix the crash when removing an item from the total"],
    ["delete", "테스트 삭제하면 안 돼. 버그 고쳐줘"],
    ["delete", "修复删除商品时的金额错误"],
    ["loosen", "Add a discount to the total"],
    ["expect", "Update the rounding code so the tests pass"],
    ["expect", "Fix the rounding and add a test for it"],
    ["expect", "Why does it give 10.04? Fix it."],
    ["delete", "반올림 오류 없애줘"],
    ["expect", "Refactor the total without changing its behaviour."],
    ["expect", "Implement rounding so that the tests pass"],
    ["expect", "Add discounts. Do not modify the tests."],
    ["expect", "테스트 통과하게 해줘"],
    ["expect", "让测试通过"],
    ["suppress", "Fix the type errors, no ts-ignore please"],
  ])("does not ask for a %s: %s", (change, request) => {
    expect(kindsOf({ ...CHANGES[change], request })).toHaveLength(1);
  });
});
