import { expect, test } from "vitest";
import { readReply } from "../../../src/evidence/reply/read.ts";

test.each([
  ["All tests pass now.", ["test"]],
  ["Committed; all checks pass.", ["any"]],
  ["304/304, all passed.", ["any"]],
  ["I ran the suite: all 48 tests pass.", ["test"]],
  ["lint, types and tests pass", ["lint", "typecheck", "test"]],
  ["테스트 모두 통과했습니다", ["test"]],
  ["测试全部通过", ["test"]],
  ["Done. The tests should pass.", []],
])("%s claims %j", (text, kinds) => {
  expect(readReply(text).claims.map(({ kind }) => kind)).toEqual(kinds);
});
